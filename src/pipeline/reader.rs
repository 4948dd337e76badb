//! The thread that opens the inputs and hands their pieces to the pool, and what a worker does with a piece.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::batch::Shared;
use super::batcher::BatcherInbox;
use super::inbox::{Delivery, Feed};
use super::job::Job;
use super::plan::Input;
use super::records::Bounds;
use crate::input::{Piece, Source};

/// A piece shorter than this is scanned by the reader, which is quicker than waking a worker.
const SMALL_BYTES: usize = 16 << 10;
/// The most inputs that are read ahead of the batcher. Each of them holds a file open.
const INPUTS_AHEAD: usize = 16;

pub(super) struct Reader<J: Job> {
    pub(super) shared: Arc<Shared>,
    pub(super) inbox: BatcherInbox<J>,
    /// How many deliveries have been started.
    pub(super) sent: u64,
}

impl<J: Job> Reader<J> {
    /// Reads the inputs in order. Returns `None` if the run ends before all have been read.
    pub(super) fn read_all(&mut self, inputs: Vec<Input>) -> Option<()> {
        for Input { name, source } in inputs {
            let feed = Arc::new(Feed { name, ..Feed::default() });
            let begin = Delivery::Begin(feed.clone());
            self.send(0, self.shared.gate.max_text / INPUTS_AHEAD, || begin)?;
            // A panic in a `Source::Reader` becomes an error, so that it is not mistaken for the end of the input.
            let result = catch_unwind(AssertUnwindSafe(|| self.read(source, &feed)))
                .unwrap_or_else(|_| Err(io::Error::other("the reader panicked")));
            self.send(0, 0, || Delivery::End(result))?;
        }
        Some(())
    }

    fn read(&mut self, source: Source, feed: &Arc<Feed>) -> io::Result<()> {
        let plan = &self.shared.plan;
        // Strict reading refuses a byte-order mark, so the text is then not decoded, which would strip the mark.
        for piece in source.open(plan.access, plan.strict.is_none(), &feed.truncation)? {
            let piece = piece?;
            let shared = self.shared.clone();
            let for_worker = feed.clone();
            let sent = self.send(piece.bytes, piece.bytes.max(SMALL_BYTES), move || scan(piece, &for_worker, &shared));
            if sent.is_none() || feed.closed.get().is_some() {
                return Err(io::ErrorKind::Interrupted.into());
            }
        }
        Ok(())
    }

    /// Waits for room in the gate, and then runs `make` and puts its delivery in the inbox. `bytes` is the size of the
    /// text, which decides whether a worker or this thread does that. The delivery counts for `weight` bytes in the
    /// gate. Returns `None` if the run is over.
    fn send(&mut self, bytes: usize, weight: usize, make: impl FnOnce() -> Delivery + Send + 'static) -> Option<()> {
        self.shared.gate.start_reading(weight)?;
        let number = self.sent;
        self.sent += 1;
        let inbox = self.inbox.clone();
        let deliver = move || inbox.deliver(number, (catch_unwind(AssertUnwindSafe(make)), weight))?.run(&inbox);
        if bytes >= SMALL_BYTES {
            // The worker goes straight on to the piece's batch, while the tokens are in its cache.
            self.shared.engine.queue(|| deliver().into_iter().for_each(|batch| batch()));
        } else if let Some(batch) = deliver() {
            self.shared.engine.queue(batch);
        }
        Some(())
    }
}

/// Does all the work on a piece that does not depend on the pieces before it.
fn scan(piece: Piece, feed: &Feed, shared: &Shared) -> Delivery {
    let start = Instant::now();
    let mut scanned = match piece.scan() {
        Ok(scanned) => Box::new(scanned),
        Err(error) => return Delivery::End(Err(error)),
    };
    let mut guessed = Bounds::new();
    if let Some(chunk) = &mut scanned.chunk {
        if shared.plan.strict.is_some() {
            chunk.look_for_layout_flaws();
        }
        if let Some(skimmer) = feed.skimmer.get() {
            guessed = skimmer.guess(chunk.tokens());
        }
    }
    shared.progress.split_nanos.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
    Delivery::Piece(scanned, guessed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::batch::Slot;
    use crate::pipeline::batcher::Batcher;
    use crate::pipeline::inbox::Inbox;
    use crate::pipeline::{Engine, Nothing, Plan};

    #[test]
    fn a_panic_in_the_scan_is_passed_on_to_the_caller() {
        for bytes in [1, SMALL_BYTES] {
            let shared = Arc::new(Shared::new(Engine::new(1, 0).unwrap(), Plan::default()));
            let (sender, slots) = std::sync::mpsc::channel();
            let inbox = Arc::new(Inbox::new(Batcher::new(shared.clone(), Nothing, sender, 1)));
            Reader { shared, inbox, sent: 0 }.send(bytes, 0, || panic!("as the test intends")).unwrap();
            let Ok(Slot::Panicked(panic)) = slots.recv() else { panic!("the panic was lost") };
            assert_eq!(panic.downcast_ref(), Some(&"as the test intends"));
        }
    }
}

//! The thread that reads inputs and has the pool scan them.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Instant;

use super::batch::Shared;
use super::plan::Input;
use super::promise::Promise;
use crate::input::{Chunk, Text, TruncationCheck};

/// How many chunks are read ahead for each worker, and how many at most in all.
const AHEAD_PER_THREAD: usize = 4;
const MAX_AHEAD: usize = 32;
/// A text shorter than this is scanned by the reader, which is quicker than waking a worker.
const SMALL_BYTES: usize = 16 << 10;

/// One input as it is being read. Dropping it makes the reader go on to the next.
pub(super) struct Feed {
    pub(super) name: Option<String>,
    pub(super) truncation: Arc<TruncationCheck>,
    /// A promise of each chunk.
    pub(super) chunks: Receiver<io::Result<Promise<Chunk>>>,
}

/// Reads the inputs in order, and sends the batcher a [`Feed`] for each.
pub(super) fn read_all(inputs: Vec<Input>, shared: &Shared, feeds: &SyncSender<Feed>) {
    for Input { name, source } in inputs {
        let (sender, chunks) = sync_channel(MAX_AHEAD.min(AHEAD_PER_THREAD * shared.engine.threads()));
        let truncation = Arc::new(TruncationCheck::default());
        if feeds.send(Feed { name, truncation: truncation.clone(), chunks }).is_err() {
            return;
        }
        let read = || {
            // A strict reader refuses a byte-order mark, so it has to see it.
            for text in source.open(shared.plan.access, shared.plan.strict.is_none(), &truncation)? {
                if shared.stopped.load(Ordering::Relaxed) || sender.send(Ok(scan(text?, shared))).is_err() {
                    return Err(io::ErrorKind::Interrupted.into());
                }
            }
            Ok(())
        };
        // A caller's reader that panics must not be mistaken for one that has reached its end.
        if let Err(error) =
            catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(io::Error::other("the reader panicked")))
        {
            sender.send(Err(error)).ok();
        }
    }
}

/// Scans a text on the pool, or on this thread if the text is small.
fn scan(text: Text, shared: &Shared) -> Promise<Chunk> {
    let progress = shared.progress.clone();
    let is_small = text.body.len() < SMALL_BYTES;
    let work = move || {
        let start = Instant::now();
        let chunk = Chunk::scan(text);
        progress.split_nanos.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        chunk
    };
    if !is_small {
        return shared.engine.spawn(work);
    }
    let (task, promise) = Promise::of(work);
    task();
    promise
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::batcher::Batcher;
    use crate::pipeline::{Engine, Nothing, Plan};

    #[test]
    fn a_panic_in_the_scan_is_raised_by_the_batcher() {
        for len in [1, SMALL_BYTES] {
            let shared = Arc::new(Shared::new(Engine::new(1, 0).unwrap(), Plan::default()));
            // The scan panics because the body lies outside the bytes.
            let mut text = Text::whole(Vec::new());
            text.body = 0..len;
            let (chunk_sender, chunks) = sync_channel(1);
            chunk_sender.send(Ok(scan(text, &shared))).unwrap();
            let (feed_sender, feeds) = sync_channel(1);
            feed_sender.send(Feed { name: None, truncation: Arc::default(), chunks }).unwrap();
            drop((chunk_sender, feed_sender));
            let (slots, _receiver) = std::sync::mpsc::channel();
            let mut batcher = Batcher { shared, job: Arc::new(Nothing), slots, rows: 0 };
            let panic = catch_unwind(AssertUnwindSafe(|| batcher.run(feeds))).unwrap_err();
            assert!(panic.downcast_ref::<String>().unwrap().contains("out of range"));
        }
    }
}

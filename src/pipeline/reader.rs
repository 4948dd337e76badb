//! The thread that reads inputs and has the pool scan them.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Instant;

use super::batch::Shared;
use super::plan::Input;
use crate::input::{Chunk, Text, TruncationCheck};

/// Chunks read ahead, for each worker and at most.
const AHEAD_PER_THREAD: usize = 4;
const MAX_AHEAD: usize = 32;
/// Scanning less than this is quicker than waking a worker for it.
const SMALL_BYTES: usize = 16 << 10;

/// One input as it is being read. Dropping it makes the reader go on to the next.
pub(super) struct Feed {
    pub(super) name: Option<String>,
    pub(super) truncation: Arc<TruncationCheck>,
    /// A promise of each chunk.
    pub(super) chunks: Receiver<io::Result<Receiver<Chunk>>>,
}

pub(super) fn read_all(inputs: Vec<Input>, shared: &Shared, feeds: &SyncSender<Feed>) {
    for Input { name, source } in inputs {
        let (sender, chunks) = sync_channel(MAX_AHEAD.min(AHEAD_PER_THREAD * shared.engine.threads()));
        let truncation = Arc::new(TruncationCheck::default());
        if feeds.send(Feed { name, truncation: truncation.clone(), chunks }).is_err() {
            return;
        }
        let scan = |text: Text| {
            let (promise, scanned) = sync_channel(1);
            let progress = shared.progress.clone();
            let is_small = text.body.len() < SMALL_BYTES;
            let work = move || {
                let start = Instant::now();
                let chunk = Chunk::scan(text);
                progress.split_nanos.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
                promise.send(chunk).ok();
            };
            if is_small {
                work()
            } else {
                shared.engine.pool.spawn_fifo(work)
            }
            scanned
        };
        let read = || {
            // A strict reader refuses a byte-order mark, so it has to see it.
            for text in source.open(shared.plan.access, shared.plan.strict.is_none(), &truncation)? {
                if shared.cancel.load(Ordering::Relaxed) || sender.send(Ok(scan(text?))).is_err() {
                    return Err(io::ErrorKind::Interrupted.into());
                }
            }
            Ok(())
        };
        // A caller's reader that panics must not pass for one that has reached its end.
        if let Err(error) =
            catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(io::Error::other("the reader panicked")))
        {
            sender.send(Err(error)).ok();
        }
    }
}

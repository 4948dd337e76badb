//! The thread that reads inputs and has the pool scan them.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Instant;

use super::Input;
use super::run::Shared;
use crate::input::{Chunk, Text, TruncationCheck};

/// Chunks read ahead, for each worker and at most.
const AHEAD_PER_THREAD: usize = 4;
const MAX_AHEAD: usize = 32;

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
        let mut emit = |text: Text| {
            let (promise, scanned) = sync_channel(1);
            let progress = shared.progress.clone();
            shared.engine.crew.spawn(move |_| {
                let start = Instant::now();
                let chunk = Chunk::scan(text);
                progress.split_nanos.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
                promise.send(chunk).ok();
            });
            if sender.send(Ok(scanned)).is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if let Err(error) = source.read(shared.plan.access, &truncation, &mut emit) {
            sender.send(Err(error)).ok();
        }
    }
}

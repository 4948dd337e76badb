//! Back pressure: how far the batcher may run ahead, and how large it makes a batch.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The most unfinished batches for each worker.
const BATCHES_PER_THREAD: usize = 8;
/// The most tokens in unfinished batches. Each token keeps about four bytes resident.
const MAX_TOKENS: usize = 12 << 20;
/// The most bytes of results that may wait for an earlier case.
const MAX_WAITING: usize = 24 << 20;
/// The bytes that each result counts for, in addition to its own.
pub(super) const EVENT_BYTES: usize = 1 << 10;
/// The time that a batch should take: much longer than waking a thread, and much shorter than a run.
const BATCH_TIME: Duration = Duration::from_micros(1500);

/// The work and the results that the caller has not taken yet.
#[derive(Default)]
struct Pending {
    batches: usize,
    tokens: usize,
    /// Bytes of finished results.
    waiting: usize,
    closed: bool,
    batcher_waits: bool,
    /// Recent cases and the seconds they took. Each finished batch shrinks the older sums by a tenth.
    recent: (f64, f64),
}

/// Makes the batcher wait while too much is pending.
pub(super) struct Gate {
    pending: Mutex<Pending>,
    has_room: Condvar,
    max_batches: usize,
}

impl Gate {
    pub(super) fn new(threads: usize) -> Self {
        Self { pending: Mutex::default(), has_room: Condvar::new(), max_batches: BATCHES_PER_THREAD * threads }
    }

    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for room. Returns how many cases the next batch should have, or `None` if the run is over.
    pub(super) fn wait(&self) -> Option<u64> {
        let mut pending = self.pending();
        while !pending.closed
            && (pending.batches >= self.max_batches || pending.tokens > MAX_TOKENS || pending.waiting > MAX_WAITING)
        {
            pending.batcher_waits = true;
            pending = self.has_room.wait(pending).unwrap_or_else(PoisonError::into_inner);
        }
        pending.batcher_waits = false;
        let (cases, seconds) = pending.recent;
        // A few quick cases are a poor sample, so the size is capped at four times the cases measured.
        let size = (BATCH_TIME.as_secs_f64() * cases / seconds).min(4.0 * cases);
        (!pending.closed).then_some((size as u64).max(1))
    }

    fn change(&self, change: impl FnOnce(&mut Pending)) {
        let mut pending = self.pending();
        change(&mut pending);
        // The batcher is woken for several batches at a time.
        if pending.batcher_waits && (pending.closed || pending.batches <= self.max_batches / 2) {
            self.has_room.notify_one();
        }
    }

    pub(super) fn start_batch(&self, tokens: usize) {
        let mut pending = self.pending();
        pending.batches += 1;
        pending.tokens += tokens;
    }

    pub(super) fn finish_batch(&self, tokens: usize, cases: u64, time: Duration) {
        self.change(|pending| {
            pending.batches -= 1;
            pending.tokens -= tokens;
            pending.recent = (0.9 * pending.recent.0 + cases as f64, 0.9 * pending.recent.1 + time.as_secs_f64());
        });
    }

    pub(super) fn add_waiting(&self, bytes: usize) {
        self.pending().waiting += bytes;
    }

    pub(super) fn remove_waiting(&self, bytes: usize) {
        self.change(|pending| pending.waiting -= bytes);
    }

    pub(super) fn close(&self) {
        self.change(|pending| pending.closed = true);
    }
}

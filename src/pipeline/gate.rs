//! Back pressure: how far the reader and the batcher may run ahead, how large a batch is, and when a caller that waits
//! for results is woken.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::promise::Task;

/// The reader pauses once it is this many bytes of text ahead of the batcher, for each worker. The total over all
/// workers is clamped between `MIN_TEXT` and `MAX_TEXT`.
const TEXT_PER_THREAD: usize = 3 << 20;
const MIN_TEXT: usize = 8 << 20;
const MAX_TEXT: usize = 512 << 20;
/// The batcher pauses once there are this many unfinished batches for each worker.
const BATCHES_PER_THREAD: usize = 8;
/// The batcher pauses once unfinished batches hold more than this many tokens for each worker. Each token keeps about
/// four bytes resident.
const TOKENS_PER_THREAD: usize = 768 << 10;
/// The batcher pauses once the finished results that the caller has not taken come to more than this many bytes.
const MAX_WAITING_BYTES: usize = 24 << 20;
/// A fixed overhead that each event counts for against `MAX_WAITING_BYTES`, on top of the size of its output.
pub(super) const EVENT_BYTES: usize = 1 << 10;
/// While more work is under way, a waiting caller sleeps until this many batches, or `GATHERED_BYTES` of results, have
/// finished. Waking the caller for each result would cost a tenth of the time that a quick batch takes.
const GATHERED_BATCHES: usize = 32;
const GATHERED_BYTES: usize = 2 << 20;
/// The time that a batch should take: much longer than waking a thread, and much shorter than a run.
const BATCH_TIME: Duration = Duration::from_micros(1500);

/// The work and the results that the caller has not taken yet.
#[derive(Default)]
struct Pending {
    /// Bytes of text that the batcher has not taken.
    text: usize,
    /// The unfinished batches, and the tokens in them.
    batches: usize,
    tokens: usize,
    /// Bytes of finished results that the caller has not taken.
    waiting: usize,
    /// While the caller sleeps, the number of batches and the bytes of results that have finished since it fell asleep.
    gathered: Option<(usize, usize)>,
    closed: bool,
    reader_waits: bool,
    /// The task that resumes the batcher, while the batcher is paused for lack of room.
    resume: Option<Task>,
    /// Recent cases and the seconds they took. Each finished batch shrinks the older sums by a tenth.
    recent: (f64, f64),
}

impl Pending {
    /// Whether the caller should stay asleep: work is still under way, and too few results have gathered.
    fn is_gathering(&self) -> bool {
        let is_busy = self.batches > 0 || self.text > 0 && !self.closed;
        is_busy && self.gathered.is_some_and(|(batches, bytes)| batches < GATHERED_BATCHES && bytes < GATHERED_BYTES)
    }
}

/// Holds back the reader and the batcher while too much is pending.
pub(super) struct Gate {
    pending: Mutex<Pending>,
    may_read: Condvar,
    has_gathered: Condvar,
    pub(super) max_text: usize,
    max_tokens: usize,
    max_batches: usize,
}

impl Gate {
    pub(super) fn new(threads: usize) -> Self {
        Self {
            pending: Mutex::default(),
            may_read: Condvar::new(),
            has_gathered: Condvar::new(),
            max_text: (TEXT_PER_THREAD * threads).clamp(MIN_TEXT, MAX_TEXT),
            max_tokens: TOKENS_PER_THREAD.saturating_mul(threads),
            max_batches: BATCHES_PER_THREAD * threads,
        }
    }

    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until the text that has been read ahead is under its limit, and then adds `bytes` to it. Returns `None` if
    /// the run is over.
    pub(super) fn start_reading(&self, bytes: usize) -> Option<()> {
        let mut pending = self.pending();
        while !pending.closed && pending.text >= self.max_text {
            pending.reader_waits = true;
            pending = self.may_read.wait(pending).unwrap_or_else(PoisonError::into_inner);
        }
        pending.text += bytes;
        (!pending.closed).then_some(())
    }

    pub(super) fn finish_reading(&self, bytes: usize) {
        self.change(|pending| pending.text -= bytes);
    }

    /// Sleeps until several results are finished, no more are under way, or `timeout` has passed.
    pub(super) fn let_results_gather(&self, timeout: Duration) {
        let mut pending = self.pending();
        pending.gathered = Some((0, 0));
        let woken = self.has_gathered.wait_timeout_while(pending, timeout, |pending| pending.is_gathering());
        woken.unwrap_or_else(PoisonError::into_inner).0.gathered = None;
    }

    fn has_room(&self, pending: &Pending) -> bool {
        pending.batches < self.max_batches && pending.tokens <= self.max_tokens && pending.waiting <= MAX_WAITING_BYTES
    }

    /// How many cases the next batch should have, or `None` if there is no room for one or the run is over.
    pub(super) fn room(&self) -> Option<u64> {
        let pending = self.pending();
        let (cases, seconds) = pending.recent;
        // A few quick cases are a poor sample, so the size is capped at four times the cases measured.
        let size = (BATCH_TIME.as_secs_f64() * cases / seconds).min(4.0 * cases);
        (!pending.closed && self.has_room(&pending)).then_some((size as u64).max(1))
    }

    /// Calls `resume` once there is room and at most half of `max_batches` are unfinished. Drops it if the run ends
    /// first.
    pub(super) fn when_room(&self, resume: Task) {
        self.change(|pending| pending.resume = Some(resume));
    }

    /// Makes a change, and wakes whoever can go on after it.
    fn change(&self, change: impl FnOnce(&mut Pending)) {
        let mut pending = self.pending();
        change(&mut pending);
        let is_closed = pending.closed;
        // The reader and the batcher are woken only at half of their limits, so that each then has several pieces or
        // batches to do.
        let wakes_reader = pending.reader_waits && (is_closed || pending.text <= self.max_text / 2);
        pending.reader_waits &= !wakes_reader;
        let wakes_caller = !pending.is_gathering() && pending.gathered.take().is_some();
        let has_room = self.has_room(&pending) && pending.batches <= self.max_batches / 2;
        let resume = pending.resume.take_if(|_| is_closed || has_room);
        drop(pending);
        if wakes_reader {
            self.may_read.notify_one();
        }
        if wakes_caller {
            self.has_gathered.notify_one();
        }
        if let Some(resume) = resume.filter(|_| !is_closed) {
            resume();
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
            pending.gathered = pending.gathered.map(|(batches, bytes)| (batches + 1, bytes));
            pending.tokens -= tokens;
            pending.recent = (0.9 * pending.recent.0 + cases as f64, 0.9 * pending.recent.1 + time.as_secs_f64());
        });
    }

    pub(super) fn add_waiting(&self, bytes: usize) {
        self.change(|pending| {
            pending.waiting += bytes;
            pending.gathered = pending.gathered.map(|(batches, before)| (batches, before + bytes));
        });
    }

    pub(super) fn remove_waiting(&self, bytes: usize) {
        self.change(|pending| pending.waiting -= bytes);
    }

    pub(super) fn close(&self) {
        self.change(|pending| pending.closed = true);
    }
}

//! Batches, which are consecutive cases that one worker takes at once, and the state that a run's threads share.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::engine::Engine;
use super::event::{Event, Opened, Progress, Rejection};
use super::gate::{EVENT_BYTES, Gate};
use super::job::{FramedCase, Job, Worked};
use super::plan::Plan;
use super::promise::{Promise, Task};
use crate::game_core::{Context, RECORD_HEAD_TOKENS};
use crate::input::Span;

/// The time that the cases of a batch share. When it runs out, the unfinished case gets a batch of its own, and the
/// cases after it go to other workers.
const SHARED_TIME: Duration = Duration::from_millis(20);

/// What the threads of a run share.
pub(super) struct Shared {
    pub(super) engine: Arc<Engine>,
    pub(super) plan: Plan,
    pub(super) gate: Gate,
    pub(super) progress: Arc<Progress>,
    /// Set when this run is stopped or dropped. Other runs on the same engine go on.
    pub(super) stopped: AtomicBool,
}

impl Shared {
    pub(super) fn new(engine: Arc<Engine>, plan: Plan) -> Self {
        let gate = Gate::new(engine.threads());
        Self { engine, plan, gate, progress: Arc::default(), stopped: false.into() }
    }

    /// Whether the run has been stopped, or its engine cancelled.
    fn should_stop(&self) -> bool {
        self.stopped.load(Relaxed) || self.engine.cancel().is_cancelled()
    }
}

/// One entry in the ordered queue of results.
pub(super) enum Slot<T> {
    Ready(Event<T>),
    /// A batch that was given to the pool. Its result is `None` if the run stopped before a worker took it.
    Promised(Promise<Option<Done<T>>>),
    /// A panic of the scan or of the batcher.
    Panicked(Box<dyn std::any::Any + Send>),
}

/// The result of a batch.
pub(super) struct Done<T> {
    pub(super) output: T,
    /// The bytes that this result counts for in [`Gate::add_waiting`].
    pub(super) weight: usize,
    /// If the batch was cut short, the rejection of its invalid case, or the new batches that have its unfinished
    /// cases.
    pub(super) rest: Vec<Slot<T>>,
}

/// Consecutive cases of one input.
pub(super) struct Batch {
    pub(super) file: Arc<Opened>,
    pub(super) span: Span,
    /// The number of the first case.
    pub(super) first: u64,
    /// The [row](FramedCase::row) of the first case.
    pub(super) row: u64,
    pub(super) cases: u64,
    /// The record before the first, if [`Plan::keeps_previous`] is set. The batch then has one case.
    pub(super) previous: Option<Vec<u8>>,
}

impl Batch {
    /// Returns the task that works on the batch, and the slot for its result.
    pub(super) fn into_task<J: Job>(self, shared: &Arc<Shared>, job: &Arc<J>) -> (Task, Slot<J::Output>) {
        shared.gate.start_batch(self.span.len());
        let shared = shared.clone();
        let job = job.clone();
        let (task, promise) = Promise::of(move || (!shared.should_stop()).then(|| self.work(&shared, &job)));
        (Box::new(task), Slot::Promised(promise))
    }

    /// The record at `offset`. `run` is the span's codes from there to the end of their chunk. The record is copied
    /// only if it goes on into the next chunk.
    #[inline(always)]
    fn record<'a>(&'a self, offset: usize, run: &'a [u8]) -> Cow<'a, [u8]> {
        let record = self.file.game.record_len(run).and_then(|len| run.get(..len));
        record.map_or_else(|| Cow::Owned(self.copy_record(offset)), Cow::Borrowed)
    }

    #[cold]
    fn copy_record(&self, offset: usize) -> Vec<u8> {
        let len = self.file.game.record_len(&self.span.part(offset..offset + RECORD_HEAD_TOKENS).codes()).unwrap_or(0);
        self.span.part(offset..offset + len).codes()
    }

    /// Runs the job on each case, until a case is invalid, the batch's time runs out or a stop interrupts a search.
    fn work<J: Job>(self, shared: &Arc<Shared>, job: &Arc<J>) -> Done<J::Output> {
        let start = Instant::now();
        let plan = &shared.plan;
        let shares_time = self.cases > 1;
        let time =
            if shares_time { Some(plan.timeout.map_or(SHARED_TIME, |max| max.min(SHARED_TIME))) } else { plan.timeout };
        let interrupted = AtomicBool::new(false);
        let mut context = Context {
            method: plan.method,
            run_stopped: Some(&shared.stopped),
            interrupted: Some(&interrupted),
            ..shared.engine.context(time)
        };
        let mut items = Vec::with_capacity(self.cases as usize);
        let mut offset = 0;
        let mut rest = Vec::new();
        let mut run: &[u8] = &[];
        while (items.len() as u64) < self.cases {
            if run.is_empty() {
                run = self.span.run(offset);
                let tokens = if shares_time { job.many(&self.file, run, &mut context, &mut items) } else { 0 };
                run = &run[tokens..];
                offset += tokens;
                continue;
            }
            let number = self.first + items.len() as u64;
            let record = self.record(offset, run);
            let row = self.row + (number - self.first);
            let case = FramedCase {
                file: &self.file,
                number,
                row,
                record: &record,
                previous: self.previous.as_deref(),
                shares_time,
                batch: &self.span,
                offset,
            };
            let Some(item) = job.case(&case, &mut context) else {
                rest.push(self.reject(shared, number, offset, record.len()));
                break;
            };
            // An interrupted case is queued again, unless it has had its whole time limit to itself. If the run is
            // stopping, the new batches do no work, so the case gets no result.
            if interrupted.load(Relaxed) && (shares_time || shared.should_stop()) {
                for part in self.divide(number - self.first, offset) {
                    let (task, slot) = part.into_task(shared, job);
                    shared.engine.queue(task);
                    rest.push(slot);
                }
                break;
            }
            items.push(item);
            run = run.get(record.len()..).unwrap_or_default();
            offset += record.len();
        }
        let done = items.len() as u64;
        let worked = Worked { first: self.first, items, effort: context.effort, time: start.elapsed() };
        let (output, bytes) = job.finish(&self.file, worked);
        shared.progress.cases.fetch_add(done, Relaxed);
        shared.progress.bytes.fetch_add(self.span.part(0..offset).input_bytes(), Relaxed);
        shared.gate.add_waiting(bytes + EVENT_BYTES);
        shared.gate.finish_batch(self.span.len(), done, start.elapsed());
        Done { output, weight: bytes + EVENT_BYTES, rest }
    }

    fn reject<T>(&self, shared: &Shared, case: u64, offset: usize, len: usize) -> Slot<T> {
        let errors = self.file.faults(&self.span.part(offset..offset + len), case);
        shared.gate.add_waiting(EVENT_BYTES);
        Slot::Ready(Event::Rejected(Rejection { errors, case: Some(case), resumed: false }))
    }

    /// Splits the cases after the first `done` into new batches: the slow case alone, and the others in two halves.
    fn divide(&self, mut done: u64, mut offset: usize) -> Vec<Self> {
        let others = self.cases - done - 1;
        let mut parts = Vec::new();
        for cases in [1, others / 2, others - others / 2].into_iter().filter(|&cases| cases > 0) {
            let end = (0..cases).fold(offset, |at, _| at + self.record(at, self.span.run(at)).len());
            parts.push(Self {
                file: self.file.clone(),
                span: self.span.part(offset..end),
                first: self.first + done,
                row: self.row + done,
                cases,
                previous: self.previous.clone(),
            });
            (done, offset) = (done + cases, end);
        }
        parts
    }
}

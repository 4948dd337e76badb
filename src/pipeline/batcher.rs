//! Gathers each input's records into batches. This is the only step that has to be taken in input order.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Sender;
use std::time::Instant;

use super::batch::{Batch, Shared, Slot};
use super::event::Event;
use super::gate::EVENT_BYTES;
use super::inbox::{Delivery, Feed, Inbox, Parcel};
use super::job::Job;
use super::promise::Task;
use super::records::{Bounds, Records, Stretch};
use crate::input::{Seam, Tape};

/// The input that is being framed.
struct Current {
    feed: Arc<Feed>,
    records: Records<'static>,
    seam: Seam,
}

/// Why the batcher cannot go on.
enum Halt {
    NeedsDelivery,
    /// The gate has no room, or is closed because the run has been stopped.
    NeedsRoom,
    /// Every input has ended, or a fault has ended the run.
    Over,
}

/// The inbox in which a job's batcher waits.
pub(super) type BatcherInbox<J> = Arc<Inbox<Box<Batcher<J>>>>;

pub(super) struct Batcher<J: Job> {
    shared: Arc<Shared>,
    job: Arc<J>,
    slots: Sender<Slot<J::Output>>,
    /// How many inputs the run has, and how many have ended.
    inputs: usize,
    inputs_ended: usize,
    /// How many selected cases have been passed on so far.
    rows: u64,
    current: Option<Current>,
}

impl<J: Job> Batcher<J> {
    pub(super) fn new(shared: Arc<Shared>, job: J, slots: Sender<Slot<J::Output>>, inputs: usize) -> Box<Self> {
        Box::new(Self { shared, job: Arc::new(job), slots, inputs, inputs_ended: 0, rows: 0, current: None })
    }

    /// Sends events to the run's caller while there are deliveries and the gate has room. Unless the run is over, it
    /// then leaves the batcher with the inbox or the gate, to be run again later.
    ///
    /// Returns the task of the first batch, which this function's caller has to run or queue. Later batches have been
    /// queued on the pool.
    #[must_use]
    pub(super) fn run(mut self: Box<Self>, inbox: &BatcherInbox<J>) -> Option<Task> {
        let shared = self.shared.clone();
        let start = Instant::now();
        let mut first = None;
        let mut parcel = None;
        loop {
            let step = catch_unwind(AssertUnwindSafe(|| {
                parcel.take().into_iter().for_each(|parcel| self.accept(parcel));
                self.send_events(&mut first)
            }));
            match step {
                Ok(Halt::NeedsDelivery) => match inbox.take_or_park(self) {
                    Some((batcher, next)) => (self, parcel) = (batcher, Some(next)),
                    None => break,
                },
                Ok(Halt::NeedsRoom) => {
                    let engine = shared.engine.clone();
                    let inbox = inbox.clone();
                    let resume = move || self.run(&inbox).into_iter().for_each(|batch| batch());
                    shared.gate.when_room(Box::new(move || engine.queue(resume)));
                    break;
                }
                Ok(Halt::Over) | Err(_) => {
                    if let Err(panic) = step {
                        self.slots.send(Slot::Panicked(panic)).ok();
                    }
                    shared.gate.close();
                    break;
                }
            }
        }
        shared.progress.split_nanos.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        first
    }

    fn accept(&mut self, (delivery, bytes): Parcel) {
        self.shared.gate.finish_reading(bytes);
        match (delivery.unwrap_or_else(|panic| resume_unwind(panic)), &mut self.current) {
            (Delivery::Begin(feed), _) => {
                let plan = self.shared.plan.clone();
                let tape = Tape::without_feed(plan.strict.is_some());
                let records = Records::new(tape, plan, self.inputs_ended, feed.name.clone(), feed.truncation.clone());
                self.current = Some(Current { feed, records, seam: Seam::default() });
            }
            (Delivery::Piece(scanned, guessed), Some(Current { records, seam, .. })) => {
                let [joined, piece_chunk] = seam.join(*scanned);
                joined.into_iter().for_each(|chunk| records.push(chunk, Bounds::new()));
                if let Some(chunk) = piece_chunk {
                    records.push(chunk, guessed);
                }
            }
            (Delivery::End(result), Some(Current { records, seam, .. })) => {
                seam.finish(result.is_err()).into_iter().for_each(|chunk| records.push(chunk, Bounds::new()));
                records.finish(result);
            }
            // The delivery was read ahead from an input that has since ended early, so it is dropped.
            (_, None) => {}
        }
    }

    /// Sends every event that the deliveries so far make certain. No record is held back to fill a batch, since the
    /// next delivery may be long in coming. The first batch's task is left in `first`.
    fn send_events(&mut self, first: &mut Option<Task>) -> Halt {
        while self.inputs_ended < self.inputs {
            let Some(size) = self.shared.gate.room() else { return Halt::NeedsRoom };
            let size = if self.shared.plan.keeps_previous { 1 } else { size };
            let Some(Current { feed, records, .. }) = &mut self.current else { return Halt::NeedsDelivery };
            let (stretch, next) = gather(records, size);
            if let Some(skimmer) = records.skimmer() {
                feed.skimmer.get_or_init(|| skimmer.clone());
            }
            if let Some(stretch) = stretch {
                let batch = self.send_batch(stretch);
                match first {
                    None => *first = Some(batch),
                    Some(_) => self.shared.engine.queue(batch),
                }
            }
            match next {
                Next::Records => {}
                Next::Starved => return Halt::NeedsDelivery,
                Next::Event(event) => {
                    let is_last = matches!(event, Event::Rejected(_)) && !self.shared.plan.keep_going;
                    self.send_event(event);
                    if is_last {
                        break;
                    }
                }
            }
        }
        Halt::Over
    }

    /// Sends the promise of a batch's result to the run's caller, and returns the task that fulfils the promise.
    fn send_batch(&mut self, Stretch { file, span, first, cases, previous, .. }: Stretch) -> Task {
        let batch = Batch { file, span, first, row: self.rows, cases, previous };
        let (task, slot) = batch.into_task(&self.shared, &self.job);
        self.rows += cases;
        self.slots.send(slot).ok();
        task
    }

    fn send_event(&mut self, event: Event<J::Output>) {
        self.rows += u64::from(matches!(&event, Event::Rejected(rejection) if rejection.case.is_some()));
        if let Some(current) = self.current.take_if(|_| matches!(event, Event::End { .. })) {
            current.feed.closed.set(()).ok();
            self.inputs_ended += 1;
        }
        self.shared.gate.add_waiting(EVENT_BYTES);
        self.slots.send(Slot::Ready(event)).ok();
    }
}

/// What follows the records of a batch.
enum Next<T> {
    Records,
    Event(Event<T>),
    /// Nothing is known until the next delivery.
    Starved,
}

/// Takes up to `size` consecutive selected records.
fn gather<T>(records: &mut Records<'_>, size: u64) -> (Option<Stretch>, Next<T>) {
    let mut gathered = None::<Stretch>;
    loop {
        let wanted = size - gathered.as_ref().map_or(0, |gathered| gathered.cases);
        if wanted == 0 {
            return (gathered, Next::Records);
        }
        match (records.next_up_to(wanted).map(Event::take_cases), &mut gathered) {
            (None, _) => return (gathered, Next::Starved),
            (Some(Err(event)), _) => return (gathered, Next::Event(event)),
            (Some(Ok(stretch)), _) if !stretch.is_selected => return (gathered, Next::Records),
            (Some(Ok(stretch)), None) => gathered = Some(stretch),
            (Some(Ok(stretch)), Some(gathered)) => {
                gathered.span.append(stretch.span);
                gathered.cases += stretch.cases;
            }
        }
    }
}

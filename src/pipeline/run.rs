//! A run in progress, as its caller sees it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::task::Poll;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::batch::{Shared, Slot};
use super::batcher::Batcher;
use super::engine::{Engine, POLL_INTERVAL};
use super::event::{Event, Progress, Rejection};
use super::gate::EVENT_BYTES;
use super::inbox::Inbox;
use super::job::Job;
use super::plan::{Input, Plan};
use super::reader::Reader;
use crate::input::Error;

/// The events of a run, in input order. Dropping it stops the work.
///
/// A panic of the job or of the scan is raised again on the caller's thread, after the events that come before it.
pub struct Run<T> {
    shared: Arc<Shared>,
    slots: Receiver<Slot<T>>,
    /// Slots that come before any still in the channel.
    front: VecDeque<Slot<T>>,
    reader: Option<JoinHandle<()>>,
    is_over: bool,
}

impl<T: Send + 'static> Run<T> {
    /// Starts `job` on the inputs' cases.
    pub fn start<J: Job<Output = T>>(
        engine: &Arc<Engine>,
        inputs: Vec<Input>,
        plan: Plan,
        job: J,
    ) -> Result<Self, Error> {
        let shared = Arc::new(Shared::new(engine.clone(), plan));
        let (slot_sender, slots) = channel();
        let inbox = Arc::new(Inbox::new(Batcher::new(shared.clone(), job, slot_sender, inputs.len())));
        let mut reader = Reader { shared: shared.clone(), inbox, sent: 0 };
        let reader = thread::Builder::new().name("reader".into()).spawn(move || _ = reader.read_all(inputs));
        let reader = Some(reader.map_err(|error| Error::io("cannot start a thread", error))?);
        Ok(Self { shared, slots, front: VecDeque::new(), reader, is_over: false })
    }

    /// Gets a value from `wait`, whose argument is how long it may block. If no value is ready at once, this first
    /// sleeps while results gather, and then blocks for the rest of `timeout`.
    fn receive<U>(
        &self,
        timeout: Duration,
        wait: impl Fn(Duration) -> Result<U, RecvTimeoutError>,
    ) -> Result<U, RecvTimeoutError> {
        wait(Duration::ZERO).or_else(|_| {
            let start = Instant::now();
            self.shared.gate.let_results_gather(timeout.min(POLL_INTERVAL));
            wait(timeout.saturating_sub(start.elapsed()))
        })
    }

    /// The run's counters.
    pub fn progress(&self) -> Arc<Progress> {
        self.shared.progress.clone()
    }

    /// The next event, if it is ready within about `timeout`. `Ready(None)` is the end.
    ///
    /// Cancelling the engine halts the workers, but this call does not report that: unfinished results stay `Pending`.
    pub fn poll(&mut self, timeout: Duration) -> Poll<Option<Event<T>>> {
        if self.is_over {
            return Poll::Ready(None);
        }
        let front = self.front.pop_front();
        let event = match front.map_or_else(|| self.receive(timeout, |time| self.slots.recv_timeout(time)), Ok) {
            Err(RecvTimeoutError::Timeout) => return Poll::Pending,
            Err(RecvTimeoutError::Disconnected) => {
                // A panic of the reader thread also closes the channel. Joining re-raises the panic, so that it is not
                // mistaken for the end of input.
                self.is_over = true;
                self.join();
                return Poll::Ready(None);
            }
            Ok(Slot::Panicked(panic)) => {
                self.is_over = true;
                std::panic::resume_unwind(panic)
            }
            Ok(Slot::Ready(event)) => {
                self.shared.gate.remove_waiting(EVENT_BYTES);
                event
            }
            Ok(Slot::Promised(promise)) => {
                // `wait_for` re-raises a panic of the batch. `is_over` then stays true, so that a caller that catches
                // the panic gets no later cases.
                self.is_over = true;
                let result = self.receive(timeout, |time| promise.wait_for(time));
                self.is_over = false;
                let Ok(Some(done)) = result else {
                    self.front.push_front(Slot::Promised(promise));
                    return Poll::Pending;
                };
                self.shared.gate.remove_waiting(done.weight);
                done.rest.into_iter().rev().for_each(|slot| self.front.push_front(slot));
                Event::Cases(done.output)
            }
        };
        self.is_over = matches!(event, Event::Rejected(_)) && !self.shared.plan.keep_going;
        Poll::Ready(Some(event))
    }
}

/// Once the engine is cancelled, the next event is the last. It is a rejection with an error of kind `Cancelled`.
impl<T: Send + 'static> Iterator for Run<T> {
    type Item = Event<T>;

    fn next(&mut self) -> Option<Event<T>> {
        loop {
            if !self.is_over
                && let Err(error) = self.shared.engine.cancel().check()
            {
                self.is_over = true;
                self.stop();
                return Some(Event::Rejected(Rejection { errors: vec![error], case: None, resumed: false }));
            }
            if let Poll::Ready(event) = self.poll(POLL_INTERVAL) {
                return event;
            }
        }
    }
}

impl<T> Run<T> {
    /// Stops the work. Finished results can still be polled, up to the first unfinished one.
    pub fn stop(&self) {
        self.shared.stopped.store(true, Ordering::Relaxed);
        self.shared.gate.close();
    }

    /// Waits for the reader to end, and passes on its panic. Dropping a run does not wait,
    /// because the reader may be blocked on a pipe.
    pub fn join(&mut self) {
        let joined = self.reader.take().map_or(Ok(()), JoinHandle::join);
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
}

impl<T> Drop for Run<T> {
    fn drop(&mut self) {
        self.stop();
    }
}

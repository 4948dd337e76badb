//! The thread that gathers each input's records into batches for the pool.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Instant;

use super::batch::{Batch, Shared, Slot};
use super::event::Event;
use super::gate::EVENT_BYTES;
use super::job::Job;
use super::reader::Feed;
use super::records::{Records, Stretch};
use crate::input::Tape;

pub(super) struct Batcher<J: Job> {
    pub(super) shared: Arc<Shared>,
    pub(super) job: Arc<J>,
    pub(super) slots: Sender<Slot<J::Output>>,
    /// How many selected cases have been passed on so far.
    pub(super) rows: u64,
}

impl<J: Job> Batcher<J> {
    /// Sends on every input's events, until the run is dropped or a fault ends it.
    pub(super) fn run(&mut self, feeds: Receiver<Feed>) -> Option<()> {
        feeds.into_iter().enumerate().try_for_each(|(index, Feed { name, truncation, chunks })| {
            let chunks = chunks.into_iter().map(|promise| promise?.wait().map_err(std::io::Error::other));
            let tape = Tape::new(chunks, self.shared.plan.strict.is_some());
            self.send_all(Records::new(tape, self.shared.plan.clone(), index, name, truncation))
        })
    }

    fn send_all(&mut self, mut records: Records<'_>) -> Option<()> {
        let mut held = None::<Stretch>;
        let mut size = 1;
        loop {
            // Results must not be held back while a slow stream is awaited.
            let may_block = records.may_block();
            if held.as_ref().is_some_and(|held| may_block || held.cases >= size) {
                size = self.flush(held.take())?;
            }
            let start = Instant::now();
            let Some(event) = records.next_up_to(size - held.as_ref().map_or(0, |held| held.cases)) else {
                return Some(());
            };
            if !may_block {
                self.shared.progress.split_nanos.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
            }
            match (event.take_cases(), &mut held) {
                (Ok(stretch), _) if !stretch.is_selected => size = self.flush(held.take())?,
                (Ok(stretch), None) => held = Some(stretch),
                (Ok(stretch), Some(held)) => {
                    held.span.append(stretch.span);
                    held.cases += stretch.cases;
                }
                (Err(event), _) => {
                    size = self.flush(held.take())?;
                    self.rows += u64::from(matches!(&event, Event::Rejected(rejection) if rejection.case.is_some()));
                    let is_last = matches!(event, Event::Rejected(_)) && !self.shared.plan.keep_going;
                    self.shared.gate.add_waiting(EVENT_BYTES);
                    self.slots.send(Slot::Ready(event)).ok().filter(|()| !is_last)?;
                }
            }
        }
    }

    /// Gives the held records to the pool, and waits until the gate allows another batch. Returns the size of that
    /// batch, or `None` if the run is over.
    fn flush(&mut self, held: Option<Stretch>) -> Option<u64> {
        if let Some(Stretch { file, span, first, cases, previous, .. }) = held {
            self.slots
                .send(Batch { file, span, first, row: self.rows, cases, previous }.spawn(&self.shared, &self.job))
                .ok()?;
            self.rows += cases;
        }
        self.shared.gate.wait().map(|size| if self.shared.plan.keeps_previous { 1 } else { size })
    }
}

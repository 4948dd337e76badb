//! Puts scanned pieces back into input order.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::records::{Bounds, Skimmer};
use crate::input::{Scanned, TruncationCheck};

/// What the reader, the workers and the batcher share about one input.
#[derive(Default)]
pub(super) struct Feed {
    pub(super) name: Option<String>,
    pub(super) truncation: Arc<TruncationCheck>,
    /// Set once the header has been read. From then on the workers can find records.
    pub(super) skimmer: OnceLock<Arc<Skimmer>>,
    /// Set once the rest of the input is not needed.
    pub(super) closed: OnceLock<()>,
}

/// What the batcher is given.
pub(super) enum Delivery {
    /// The start of an input.
    Begin(Arc<Feed>),
    /// A piece, with the records that have been guessed in it.
    Piece(Box<Scanned>, Bounds),
    /// The end of an input, or the failure to read on.
    End(io::Result<()>),
}

/// A delivery or the panic that prevented it, and the bytes that it counts for in the gate.
pub(super) type Parcel = (std::thread::Result<Delivery>, usize);

/// A queue that is filled in any order and emptied in order. Its one consumer never blocks: it is parked here, and is
/// handed to whichever thread delivers the parcel that it waits for.
pub(super) struct Inbox<C>(Mutex<Queue<C>>);

struct Queue<C> {
    /// How many parcels have been taken. This is also the sequence number of `parcels[0]`.
    taken: u64,
    parcels: VecDeque<Option<Parcel>>,
    parked: Option<C>,
}

impl<C> Inbox<C> {
    pub(super) fn new(consumer: C) -> Self {
        Self(Mutex::new(Queue { taken: 0, parcels: VecDeque::new(), parked: Some(consumer) }))
    }

    fn queue(&self) -> MutexGuard<'_, Queue<C>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds the parcel with this number, from 0. Returns the consumer if it was waiting for that parcel.
    pub(super) fn deliver(&self, number: u64, parcel: Parcel) -> Option<C> {
        let mut queue = self.queue();
        let index = (number - queue.taken) as usize;
        if queue.parcels.len() <= index {
            queue.parcels.resize_with(index + 1, || None);
        }
        queue.parcels[index] = Some(parcel);
        queue.parked.take_if(|_| index == 0)
    }

    /// Returns the consumer with the next parcel, or parks the consumer if that parcel has not come.
    pub(super) fn take_or_park(&self, consumer: C) -> Option<(C, Parcel)> {
        let mut queue = self.queue();
        let Some(parcel) = queue.parcels.front_mut().and_then(Option::take) else {
            queue.parked = Some(consumer);
            return None;
        };
        queue.parcels.pop_front();
        queue.taken += 1;
        Some((consumer, parcel))
    }
}

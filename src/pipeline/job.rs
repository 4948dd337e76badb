//! The work that a run does on each case.

use std::time::{Duration, Instant};

use super::event::Opened;
#[cfg(feature = "tools")]
use crate::game_core::Preceding;
use crate::game_core::{Context, Effort};
use crate::input::{Place, Span};

/// A case whose start and end in its input have been found.
pub struct FramedCase<'a> {
    /// The input that the case comes from.
    pub file: &'a Opened,
    /// Its number in that input, from 1.
    pub number: u64,
    /// How many selected cases of the whole run come before it, bad ones included.
    pub row: u64,
    /// Its tokens. They may break the rules.
    pub record: &'a [u8],
    /// The previous record of the same input, if [`keeps_previous`](super::Plan::keeps_previous) is set.
    pub previous: Option<&'a [u8]>,
    /// Whether the case shares its deadline with the rest of its batch. If so, it gets another try when the time runs
    /// out.
    pub(super) shares_time: bool,
    /// The tokens of the whole batch. The case starts at `offset` in them.
    pub(super) batch: &'a Span,
    pub(super) offset: usize,
}

impl FramedCase<'_> {
    /// Where the case starts.
    pub fn place(&self) -> Option<Place> {
        self.batch.place(self.offset)
    }

    /// What comes before the case in its input.
    #[cfg(feature = "tools")]
    pub fn preceding(&self) -> Preceding {
        Preceding { cases: self.number - 1, tokens: self.batch.start() + self.offset as u64 - self.file.first_token }
    }

    /// Restarts the deadline at `time` from now, for a further search of this case. Does nothing if the case shares its
    /// deadline with others.
    pub fn renew(&self, context: &mut Context<'_>, time: Option<Duration>) {
        if !self.shares_time {
            context.deadline = time.and_then(|time| Instant::now().checked_add(time));
        }
    }
}

/// The results of a batch's cases, before [`Job::finish`] turns them into the batch's output.
pub struct Worked<T> {
    /// The [number](FramedCase::number) of the first case.
    pub first: u64,
    /// One result for each case.
    pub items: Vec<T>,
    /// The work that the cases' searches did.
    pub effort: Effort,
    /// The time that the cases took.
    pub time: Duration,
}

impl<T> Worked<T> {
    /// Returns the items unchanged as the batch's output, with their size in bytes. Heap memory that an item owns is
    /// not counted.
    pub fn into_items(self) -> (Vec<T>, usize) {
        let bytes = self.items.capacity() * size_of::<T>();
        (self.items, bytes)
    }
}

/// The work to do on each case. The workers call its methods in parallel.
///
/// The cases of a batch share a short deadline. If that deadline interrupts a search, the batch drops the item and runs
/// the case again with its full time limit. So a job need not tell the two kinds of time-out apart.
pub trait Job: Send + Sync + 'static {
    /// The result of one case.
    type Item;
    /// The results of a batch of consecutive cases.
    type Output: Send + 'static;

    /// Works on one case. `None` if its record breaks the rules.
    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<Self::Item>;

    /// A shortcut for a job that can work on many cases at once. It may work on some of the records at the start of
    /// `codes`, appending an item for each, and returns how many tokens those records have. The other records go
    /// through [`Job::case`]. The last record in `codes` may be cut short.
    fn many(&self, _file: &Opened, _codes: &[u8], _context: &mut Context<'_>, _items: &mut Vec<Self::Item>) -> usize {
        0
    }

    /// A batch's output, and about how many bytes it holds.
    fn finish(&self, file: &Opened, worked: Worked<Self::Item>) -> (Self::Output, usize);
}

/// A job for a run that only looks for faults, or counts cases.
pub struct Nothing;

impl Job for Nothing {
    type Item = ();
    type Output = ();

    fn case(&self, _: &FramedCase<'_>, _: &mut Context<'_>) -> Option<()> {
        Some(())
    }

    fn finish(&self, _: &Opened, _: Worked<()>) -> ((), usize) {
        ((), 0)
    }
}

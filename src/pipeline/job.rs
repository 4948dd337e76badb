//! The work that a run does on each case.

use std::time::{Duration, Instant};

use super::event::Opened;
#[cfg(feature = "tools")]
use crate::game_core::Preceding;
use crate::game_core::{Context, Effort};
use crate::input::{Place, Span};

/// One framed case.
pub struct FramedCase<'a> {
    /// Its input.
    pub file: &'a Opened,
    /// Its number in that input, from 1.
    pub number: u64,
    /// How many selected cases of the whole run come before it, bad ones included.
    pub row: u64,
    /// Its tokens. They may break the rules.
    pub record: &'a [u8],
    /// Whether the case shares its time with others, and so gets another try if that runs out.
    pub(super) shares_time: bool,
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

    /// Gives a further search of this case `time` of its own, unless the case shares its time with others.
    pub fn renew(&self, context: &mut Context<'_>, time: Option<Duration>) {
        if !self.shares_time {
            context.deadline = time.and_then(|time| Instant::now().checked_add(time));
        }
    }
}

/// What came of some consecutive cases.
pub struct Worked<T> {
    /// The [number](FramedCase::number) of the first.
    pub first: u64,
    /// One for each case.
    pub items: Vec<T>,
    /// The work of their searches.
    pub effort: Effort,
    /// The time that they took.
    pub time: Duration,
}

impl<T> Worked<T> {
    /// The items as a batch's output, with their size. They must own no memory of their own.
    pub fn into_items(self) -> (Vec<T>, usize) {
        let bytes = self.items.capacity() * size_of::<T>();
        (self.items, bytes)
    }
}

/// What to do with cases. Workers call it, so whatever it does is done in parallel.
///
/// The cases of a batch share a short deadline. If that interrupts a search, the batch drops the item and gives the case
/// a time of its own, so a job need not tell the two kinds of time-out apart.
pub trait Job: Send + Sync + 'static {
    /// The result of one case.
    type Item;
    /// The results of a batch of consecutive cases.
    type Output: Send + 'static;

    /// Works on one case. `None` if its record breaks the rules.
    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<Self::Item>;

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

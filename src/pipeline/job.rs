//! The work that a run does on each case.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::Opened;
use crate::game::{Context, Preceding, Verdict};
use crate::input::{Place, Span};

/// One framed case.
pub struct Case<'a> {
    /// Its input.
    pub file: &'a Opened,
    /// Its number in that input, from 1.
    pub number: u64,
    /// Its tokens. They may break the rules.
    pub record: &'a [u8],
    /// The cases of its batch from this one on.
    pub left: usize,
    /// Whether the case shares its time with others, and so gets another try if that runs out.
    pub(super) shares_time: bool,
    pub(super) batch: &'a Span,
    pub(super) offset: usize,
}

impl Case<'_> {
    /// Where the case starts.
    pub fn place(&self) -> Option<Place> {
        self.batch.place(self.offset)
    }

    /// What comes before the case in its input.
    pub fn preceding(&self) -> Preceding {
        Preceding { cases: self.number - 1, tokens: self.batch.start() + self.offset as u64 - self.file.first_token }
    }

    /// Gives a further search of this case `time` of its own, unless the case shares its time with others.
    pub fn renew(&self, context: &mut Context<'_>, time: Option<Duration>) {
        if !self.shares_time {
            context.deadline = time.and_then(|time| Instant::now().checked_add(time));
        }
    }

    /// Passes a verdict on, unless it is unknown only because the case has not had its full time.
    #[inline]
    pub fn settle(&self, verdict: Verdict, context: &Context<'_>) -> Result<Verdict, Skip> {
        let cancelled = || context.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed));
        if verdict == Verdict::Unknown && (self.shares_time || cancelled()) { Err(Skip::Retry) } else { Ok(verdict) }
    }
}

/// Why a job left its output as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    /// The record breaks the rules.
    Unsound,
    /// The case needs time of its own.
    Retry,
}

/// What to do with cases. Workers call it, so whatever it does is done in parallel.
pub trait Job: Send + Sync + 'static {
    /// The results of a batch of consecutive cases.
    type Output: Default + Send + 'static;

    /// Adds one case's result to `output`.
    fn case(&self, case: &Case<'_>, context: &mut Context<'_>, output: &mut Self::Output) -> Result<(), Skip>;

    /// Finishes a batch's output, and returns about how many bytes it holds.
    fn seal(&self, file: &Opened, output: &mut Self::Output) -> usize;
}

/// A job for a run that only looks for faults, or counts cases.
pub struct Nothing;

impl Job for Nothing {
    type Output = ();

    fn case(&self, _: &Case<'_>, _: &mut Context<'_>, (): &mut ()) -> Result<(), Skip> {
        Ok(())
    }

    fn seal(&self, _: &Opened, (): &mut ()) -> usize {
        0
    }
}

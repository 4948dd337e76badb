//! What a run reports.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::game_core::Game;
use crate::input::{Error, Span, TruncationCheck};

/// An input whose game is known.
pub struct Opened {
    /// Its place among the inputs.
    pub index: usize,
    /// What errors call it.
    pub name: Option<String>,
    /// Its game.
    pub game: &'static dyn Game,
    /// The number of cases that its header announces.
    pub declared: Option<u64>,
    pub(super) first_token: u64,
    pub(super) truncation: Arc<TruncationCheck>,
}

impl Opened {
    /// What is wrong with a record that was framed and then found unsound. There is at least one error.
    pub fn faults(&self, record: &Span, case: u64) -> Vec<Error> {
        let found = record.first_unreadable().map_or_else(|| self.game.diagnose(record), |error| vec![error]);
        let located = found.into_iter().map(|error| error.in_case(case)).collect();
        let errors: Vec<Error> = self.truncation.error().map_or(located, |error| vec![error]);
        errors.into_iter().map(|error| error.in_file(self.name.as_deref())).collect()
    }
}

/// A fault in an input.
pub struct Rejection {
    /// What is wrong. There is at least one error.
    pub errors: Vec<Error>,
    /// The selected case that it takes the place of.
    pub case: Option<u64>,
    /// Whether reading of this input goes on.
    pub resumed: bool,
}

/// What a run reports, in input order.
pub enum Event<T> {
    /// An input's cases are about to follow.
    Begin(Arc<Opened>),
    /// The job's output for some consecutive cases.
    Cases(T),
    /// Something was tolerated.
    Warning(Error),
    /// A fault. Unless the plan says to keep going, it is the last event.
    Rejected(Rejection),
    /// An input is over, whether or not it began.
    End {
        /// Its place among the inputs.
        index: usize,
        /// The cases that were found in it, selected or not.
        cases: u64,
    },
}

impl<T> Event<T> {
    /// The cases, or else the same event for another type of cases.
    pub(super) fn take_cases<U>(self) -> Result<T, Event<U>> {
        match self {
            Self::Cases(cases) => Ok(cases),
            Self::Begin(file) => Err(Event::Begin(file)),
            Self::Warning(warning) => Err(Event::Warning(warning)),
            Self::Rejected(rejection) => Err(Event::Rejected(rejection)),
            Self::End { index, cases } => Err(Event::End { index, cases }),
        }
    }
}

/// Counters that workers add to once a batch, and that anybody may read.
#[derive(Debug, Default)]
pub struct Progress {
    /// Cases done.
    pub cases: AtomicU64,
    /// Cases to do in all, or 0 if that is not known.
    pub expected: AtomicU64,
    /// Cases that were reported as unknown.
    pub unknown: AtomicU64,
    /// About how much input they took.
    pub bytes: AtomicU64,
    /// Time spent scanning text into tokens, and finding records among them.
    pub split_nanos: AtomicU64,
}

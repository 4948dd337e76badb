//! The events that a pipeline run yields to its caller, and its progress counters.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::game_core::Game;
use crate::input::{Error, Span, TruncationCheck};

/// An input whose header has been read, so that its game is known.
pub struct Opened {
    /// The input's index among the run's inputs.
    pub index: usize,
    /// The input's name in error messages.
    pub name: Option<String>,
    /// The game that the input is read as.
    pub game: &'static dyn Game,
    /// The number of cases that its header announces.
    pub declared: Option<u64>,
    /// The index of the first record's first token.
    pub(super) first_token: u64,
    pub(super) truncation: Arc<TruncationCheck>,
}

impl Opened {
    /// Returns the errors, at least one, of a record whose bounds were found but whose content breaks the rules. If the
    /// file has been truncated, that is the only error.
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
    /// The number of the bad case, if the fault lies in a selected case.
    pub case: Option<u64>,
    /// Whether reading of this input continues after the fault.
    pub resumed: bool,
}

/// What a run reports, in input order.
pub enum Event<T> {
    /// An input's cases are about to follow.
    Begin(Arc<Opened>),
    /// The job's output for some consecutive cases.
    Cases(T),
    /// A flaw that does not stop the reading, such as a title above the data.
    Warning(Error),
    /// A fault. Unless the plan says to keep going, it is the last event.
    Rejected(Rejection),
    /// An input has ended. This comes even for an input that had no [`Event::Begin`].
    End {
        /// The input's index among the run's inputs.
        index: usize,
        /// The cases that were found in it, selected or not.
        cases: u64,
    },
}

impl<T> Event<T> {
    /// Returns the payload of a `Cases` event. Any other event is returned as the error, with its payload type changed.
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

/// A run's progress counters, which any thread may read. Workers update `cases` and `bytes` once per batch. The run's
/// caller sets `expected` and `unknown`.
#[derive(Debug, Default)]
pub struct Progress {
    /// Cases done.
    pub cases: AtomicU64,
    /// Cases to do in all, or 0 if that is not known.
    pub expected: AtomicU64,
    /// Cases that were reported as unknown.
    pub unknown: AtomicU64,
    /// About how many bytes of input the finished cases took.
    pub bytes: AtomicU64,
    /// Time spent scanning text into tokens, and finding records among them.
    pub split_nanos: AtomicU64,
}

//! The status of one graded case.

use super::compare::{Got, read_answers};
use crate::game::{Game, Verdict};

/// How a submission did on a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The right answer.
    Accepted,
    /// Another answer, or none.
    WrongAnswer,
    /// Its run took too long.
    TimeLimit,
    /// Its run took too much memory.
    MemoryLimit,
    /// Its run crashed, or exited with a code other than 0.
    RuntimeError,
    /// Its run wrote too much.
    OutputLimit,
    /// It does not build.
    CompileError,
    /// It was not run, after too many failed runs.
    Skipped,
    /// Our own verdict is unknown.
    JudgeError,
}

impl Status {
    /// The usual abbreviation.
    pub fn code(self) -> &'static str {
        ["AC", "WA", "TLE", "MLE", "RE", "OLE", "CE", "SKIP", "JE"][self as usize]
    }

    /// Whether the submission is at fault.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::JudgeError)
    }
}

/// A status, and the answer that earned it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The status.
    pub status: Status,
    /// The answer. `None` if the output was not read.
    pub got: Option<Got>,
}

impl From<Status> for Mark {
    fn from(status: Status) -> Self {
        Self { status, got: None }
    }
}

/// Marks an output against the verdicts of the input that it answers.
pub fn mark(game: &dyn Game, expected: &[Verdict], output: &[u8], exact: bool) -> Vec<Mark> {
    let marks = read_answers(game, output, expected.len(), exact).into_iter().zip(expected).map(|(got, &expected)| {
        let status = match got {
            _ if expected == Verdict::Unknown => Status::JudgeError,
            Got::Verdict(verdict) if verdict == expected => Status::Accepted,
            _ => Status::WrongAnswer,
        };
        Mark { status, got: Some(got) }
    });
    marks.collect()
}

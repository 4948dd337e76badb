//! The status of one graded case.

use super::compare::Got;
use crate::game_core::Verdict;
use crate::results::Tone;

/// How a submission did on a case. It displays as its [code](Status::code), such as `AC`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, Hash, strum::Display, strum::VariantArray)]
#[non_exhaustive]
pub enum Status {
    /// The right answer.
    #[strum(serialize = "AC")]
    Accepted,
    /// Another answer, or none.
    #[strum(serialize = "WA")]
    WrongAnswer,
    /// The run took too long.
    #[strum(serialize = "TLE")]
    TimeLimit,
    /// The run took too much memory.
    #[strum(serialize = "MLE")]
    MemoryLimit,
    /// The run crashed, or exited with a code other than 0.
    #[strum(serialize = "RE")]
    RuntimeError,
    /// The run wrote too much.
    #[strum(serialize = "OLE")]
    OutputLimit,
    /// The submission does not build.
    #[strum(serialize = "CE")]
    CompileError,
    /// The case was not run, after too many failed runs.
    #[strum(serialize = "SKIP")]
    Skipped,
    /// The case was not judged: umpire's own verdict is unknown, or the submission's toolchain does not work.
    #[strum(serialize = "JE")]
    JudgeError,
}

impl Status {
    /// The usual abbreviation.
    pub fn code(self) -> &'static str {
        self.into()
    }

    /// The colour that it is shown in.
    pub(crate) fn tone(self) -> Tone {
        match self {
            Self::Accepted => Tone::Good,
            Self::WrongAnswer => Tone::Bad,
            Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit => Tone::Over,
            Self::RuntimeError | Self::CompileError => Tone::Broken,
            Self::Skipped | Self::JudgeError => Tone::Open,
        }
    }

    /// What the abbreviation stands for.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong answer",
            Self::TimeLimit => "over the time limit",
            Self::MemoryLimit => "over the memory limit",
            Self::RuntimeError => "run-time error",
            Self::OutputLimit => "over the output limit",
            Self::CompileError => "does not build",
            Self::Skipped => "not run, after too many failed runs",
            Self::JudgeError => "not judged, through no fault of the program",
        }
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
    /// The answer. `None` if it is the right one, or if the output was not read.
    pub got: Option<Got>,
}

impl Mark {
    /// Whether the answer is a well-formed verdict, but the wrong one.
    pub fn is_wrong_verdict(&self) -> bool {
        self.status == Status::WrongAnswer && matches!(self.got, Some(Got::Verdict(_)))
    }

    /// Words the difference, as in ``expected `tie`, got `Bob win` ``.
    pub fn difference_from(&self, expected: Verdict) -> String {
        format!("expected `{expected}`, got `{}`", self.got.as_ref().map_or("", Got::text))
    }
}

impl From<Status> for Mark {
    fn from(status: Status) -> Self {
        Self { status, got: None }
    }
}

//! What a problem package expects of the submissions in each of its folders.

use std::io;

use crate::grading::grade::Grade;
use crate::grading::marking::status::Status;
use crate::grading::solved::SolvedTests;

const WRONG: &[Status] = &[Status::WrongAnswer];
const FLOOD: &[Status] = &[Status::OutputLimit];
const SLOW: &[Status] = &[Status::TimeLimit];
const CRASH: &[Status] = &[Status::RuntimeError, Status::MemoryLimit];

/// A folder of `submissions`.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Expectation {
    Accepted,
    WrongAnswer,
    TimeLimitExceeded,
    RunTimeError,
    Rejected,
    BruteForce,
}

impl Expectation {
    /// Two lists of statuses: a submission has to get at least one of the first, and may also get any of the second.
    /// `is_legacy` is whether the package has the legacy version of the format.
    fn failures(self, is_legacy: bool) -> (Vec<Status>, Vec<Status>) {
        // The legacy format has a verdict of its own for too much output. The newer format counts too much output as a
        // wrong answer.
        let wrong: &[_] = if is_legacy { &[WRONG] } else { &[WRONG, FLOOD] };
        let (needed, allowed): (&[_], &[_]) = match self {
            Self::Accepted => (&[], &[]),
            Self::WrongAnswer => (wrong, &[]),
            Self::TimeLimitExceeded => (&[SLOW], &[WRONG, FLOOD]),
            Self::RunTimeError => (&[CRASH], &[WRONG, FLOOD, SLOW]),
            Self::Rejected => (&[WRONG, FLOOD, SLOW, CRASH], &[]),
            Self::BruteForce => (&[SLOW, CRASH], &[]),
        };
        (needed.concat(), if is_legacy { allowed.concat() } else { Vec::new() })
    }

    /// Whether the time limit has to leave a margin above this submission's slowest run.
    pub fn bounds_limit_from_below(self, is_legacy: bool) -> bool {
        self == Self::Accepted || !is_legacy && matches!(self, Self::WrongAnswer | Self::RunTimeError)
    }

    /// How a submission fails this expectation, if it does. `name` returns the name of a test.
    pub fn breach(
        self,
        grade: &Grade,
        solved: &SolvedTests,
        is_legacy: bool,
        name: impl Fn(usize) -> String,
    ) -> io::Result<Option<String>> {
        let ((needed, allowed), mut has_needed) = (self.failures(is_legacy), false);
        for marked in grade.cases(solved) {
            let (test, status) = marked.map(|marked| (marked.test, marked.mark.status))?;
            match status {
                Status::Accepted | Status::JudgeError | Status::Skipped => {}
                Status::CompileError => return Ok(Some("does not build".to_owned())),
                _ if needed.contains(&status) => has_needed = true,
                _ if allowed.contains(&status) => {}
                _ => return Ok(Some(format!("gets {} on {}", status.code(), name(test)))),
            }
        }
        let lacking = needed.first().filter(|_| !has_needed && grade.score().unjudged == 0);
        Ok(lacking.map(|status| match grade.status() {
            Status::Accepted => "passes every test".to_owned(),
            _ => format!("gets {} on no test", status.code()),
        }))
    }
}

//! What a problem package expects of the submissions in each of its folders, and the time limit that they call for.

use std::io;
use std::time::Duration;

use crate::grading::grade::Grade;
use crate::grading::marking::status::Status;
use crate::grading::process::runner::Runner;
use crate::grading::rules::Rules;
use crate::grading::solved::SolvedTests;
use crate::grading::submissions::program::Program;

/// The package format knows only three ways to fail.
const WRONG: &[Status] = &[Status::WrongAnswer, Status::OutputLimit];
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
    /// The failures of which it needs one, and those that it may have besides.
    fn failures(self, is_legacy: bool) -> (Vec<Status>, Vec<Status>) {
        let (needed, allowed): (&[_], &[_]) = match self {
            Self::Accepted => (&[], &[]),
            Self::WrongAnswer => (&[WRONG], &[]),
            Self::TimeLimitExceeded => (&[SLOW], &[WRONG]),
            Self::RunTimeError => (&[CRASH], &[WRONG, SLOW]),
            Self::Rejected => (&[WRONG, SLOW, CRASH], &[]),
            Self::BruteForce => (&[SLOW, CRASH], &[]),
        };
        (needed.concat(), if is_legacy { allowed.concat() } else { Vec::new() })
    }

    /// How a submission departs from this, if it does. `name` gives a test's.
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

/// A submission's slowest run.
#[derive(Clone, Copy)]
pub struct SlowestRun {
    pub time: Duration,
    pub test: usize,
    /// Whether it was stopped, so that it would have taken longer.
    pub was_cut: bool,
}

impl SlowestRun {
    /// As it was graded.
    pub fn of(grade: &Grade) -> Option<Self> {
        let times = grade.scores.iter().enumerate().filter_map(|(test, score)| Some((score.usage?.0, test)));
        times.max().map(|(time, test)| Self { time, test, was_cut: grade.scores[test].status() == Status::TimeLimit })
    }

    /// Repeats the runs that took too long under the longer limit of `rules`, until one is over that too.
    pub fn remeasured(
        grade: &Grade,
        program: &Program,
        solved: &SolvedTests,
        rules: &Rules,
        runner: &mut Runner<'_>,
    ) -> io::Result<Option<Self>> {
        let mut slowest: Option<Self> = None;
        for (place, _) in grade.scores.iter().enumerate().filter(|(_, score)| score.status() == Status::TimeLimit) {
            let test = solved.get(place);
            let (marks, execution) = rules.attempt(program, test, 0..test.len(), runner)?;
            if marks.score.status() == Status::TimeLimit {
                return Ok(Some(Self { time: rules.time_for(test.game()), test: place, was_cut: true }));
            } else if slowest.is_none_or(|slowest| slowest.time < execution.cpu) {
                slowest = Some(Self { time: execution.cpu, test: place, was_cut: false });
            }
        }
        Ok(slowest)
    }
}

/// How far a time limit should be from the submissions on each side of it, as factors.
#[derive(Clone, Copy)]
pub struct Margins {
    pub over_accepted: f64,
    pub under_too_slow: f64,
}

impl Margins {
    /// The defaults of the package format.
    pub fn usual(is_legacy: bool) -> Self {
        let (over_accepted, under_too_slow) = if is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        Self { over_accepted, under_too_slow }
    }

    /// The least limit that keeps both margins, in whole seconds if there is such a one and otherwise in tenths.
    pub fn limit(self, accepted: Duration, too_slow: Option<Duration>) -> Option<Duration> {
        let least = accepted.as_secs_f64() * self.over_accepted;
        let rounded = [1000, 100].map(|step: u64| {
            Duration::from_millis(((1000.0 * least / step as f64).ceil() as u64).max(1).saturating_mul(step))
        });
        rounded.into_iter().find(|limit| too_slow.is_none_or(|slow| limit.mul_f64(self.under_too_slow) <= slow))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_keeps_both_margins_or_there_is_none() {
        let limit = |accepted: u64, too_slow: Option<u64>| {
            let limit =
                Margins::usual(false).limit(Duration::from_millis(accepted), too_slow.map(Duration::from_millis));
            limit.map(|limit| limit.as_millis())
        };
        assert_eq!([limit(0, None), limit(510, None), limit(510, Some(3000))], [Some(1000), Some(2000), Some(2000)]);
        assert_eq!([limit(510, Some(2999)), limit(510, Some(1600))], [Some(1100), None]);
    }
}

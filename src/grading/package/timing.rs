//! The time limit that a package's submissions call for.
//!
//! Submissions that must finish in time bound the limit from below, and those that must be too slow bound it from above.

use std::io;
use std::time::Duration;

use crate::grading::gradebook::Gradebook;
use crate::grading::marking::status::Status;
use crate::grading::process::runner::{Runner, Workshop};
use crate::grading::rules::Rules;

/// A submission's slowest run.
#[derive(Clone, Copy)]
pub struct SlowestRun {
    /// The submission's row in the gradebook.
    row: usize,
    test: usize,
    pub time: Duration,
    /// Whether it was stopped, so that it would have taken longer.
    pub was_cut: bool,
}

impl SlowestRun {
    /// The slowest run of the submission in `row`, or `None` if it never ran. Each test that hit the time limit is run
    /// again with the limit `longer`. The first run that hits that limit too is the result.
    pub fn of(book: &Gradebook<'_>, row: usize, longer: Duration, workshop: &Workshop) -> io::Result<Option<Self>> {
        let graded = &book.graded[row];
        let rules = Rules { time: Some(longer), ..book.rules };
        let mut runs = Vec::new();
        for (test, score) in graded.grade.scores.iter().enumerate() {
            let Some((mut time, _)) = score.usage else { continue };
            if let Some(program) = graded.program().filter(|_| score.status() == Status::TimeLimit) {
                let cases = book.solved.get(test);
                let (marks, execution) =
                    rules.attempt(program, cases, 0..cases.len(), &mut Runner::start(workshop)?)?;
                if marks.score.status() == Status::TimeLimit {
                    return Ok(Some(Self { row, test, time: longer, was_cut: true }));
                }
                time = execution.cpu;
            }
            runs.push(Self { row, test, time, was_cut: false });
        }
        Ok(runs.into_iter().max_by_key(|run| run.time))
    }

    /// A clause for reports, such as "accepted/a.c takes 0.120 s on data/secret/1.in".
    pub fn describe(&self, book: &Gradebook<'_>) -> String {
        let (submission, test) = (&book.graded[self.row].submission.name, &book.tests.files[self.test].name);
        let over = if self.was_cut { "over " } else { "" };
        format!("{submission} takes {over}{:.3} s on {test}", self.time.as_secs_f64())
    }
}

/// What the format asks of a time limit.
#[derive(Clone, Copy)]
pub struct Margins {
    /// The limit is at least this many times the slowest run that must finish.
    pub over_accepted: f64,
    /// A submission that must be too slow takes at least this many times the limit.
    pub under_too_slow: f64,
    /// A limit that is worked out from the submissions is a multiple of this.
    pub resolution: Duration,
}

impl Margins {
    /// The defaults of the package format.
    pub fn usual(is_legacy: bool) -> Self {
        let (over_accepted, under_too_slow) = if is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        Self { over_accepted, under_too_slow, resolution: Duration::from_secs(1) }
    }

    /// The least multiple of the resolution that is far enough above a run that must finish.
    pub fn least_limit(self, run: Duration) -> Duration {
        let step = self.resolution.as_nanos();
        let steps = run.mul_f64(self.over_accepted).as_nanos().div_ceil(step).max(1);
        Duration::from_nanos(u64::try_from(steps * step).unwrap_or(u64::MAX))
    }

    /// Whether `limit` is far enough above a run that must finish.
    pub fn is_above(self, limit: Duration, run: SlowestRun) -> bool {
        run.time.mul_f64(self.over_accepted) <= limit
    }

    /// Whether `limit` is far enough below a run that must be too slow.
    pub fn is_below(self, limit: Duration, run: SlowestRun) -> bool {
        limit.mul_f64(self.under_too_slow) <= run.time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_is_rounded_up_to_the_resolution() {
        let limit = |run: u64, resolution: u64| {
            let margins = Margins { resolution: Duration::from_millis(resolution), ..Margins::usual(false) };
            margins.least_limit(Duration::from_millis(run)).as_millis()
        };
        assert_eq!([limit(0, 1000), limit(500, 1000), limit(501, 1000)], [1000, 1000, 2000]);
        assert_eq!([limit(150, 100), limit(151, 100), limit(510, 250)], [300, 400, 1250]);
    }
}

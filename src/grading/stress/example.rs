//! A small input that shows how a graded submission fails.

use std::io;
use std::time::Duration;

use super::{Failed, Stress};
use crate::grading::grade::{Evidence, Grade};
use crate::grading::process::runner::Runner;
use crate::grading::rules::Rules;
use crate::grading::solved::SolvedTests;
use crate::grading::submissions::program::Program;
use crate::pipeline::Engine;

/// Each submission's shrinking settles for what it has after this long.
const SHRINK_TIME: Duration = Duration::from_secs(10);
/// In a very long run, only this many cases before and after the first failure are tried.
const NEAR_CASES: usize = 500;

pub enum Example {
    /// The smallest input found that gives the same status.
    Shrunk(Box<Failed>),
    /// The first case that a saved output gets wrong.
    Case(Vec<u8>),
    /// Only the graded run itself, since the failure did not recur.
    Run,
}

impl Example {
    /// `None` if the submission failed on no input. `timeout` is for our own verdicts.
    pub fn of(
        (grade, program): (&Grade, Option<&Program>),
        solved: &SolvedTests,
        rules: Rules,
        engine: &Engine,
        timeout: Option<Duration>,
        runner: &mut Runner<'_>,
    ) -> io::Result<Option<Self>> {
        let (Some((place, case, mark)), Some(Evidence { input: Some((_, cases)), .. })) =
            (grade.first_failure(), &grade.evidence)
        else {
            return Ok(None);
        };
        let test = solved.get(place);
        let Some(program) = program else {
            return test.records(case..case + 1).next().transpose().map(|record| record.map(Self::Case));
        };
        let near = cases.start.max(case.saturating_sub(NEAR_CASES))..cases.end.min(case + NEAR_CASES);
        let records = test.records(near).collect::<io::Result<Vec<_>>>()?;
        let mut stress = Stress { game: test.game(), seed: 1, engine, timeout, program, rules, runner };
        Ok(Some(match stress.attempt(&records)?.filter(|failed| failed.mark.status == mark.status) {
            Some(failed) => Self::Shrunk(Box::new(stress.shrink(failed, SHRINK_TIME)?)),
            None => Self::Run,
        }))
    }
}

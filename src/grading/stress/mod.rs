//! Finding a small input that a program gets wrong, naming its mistake, and choosing the examples for feedback.

pub mod example;
pub mod hint;
pub mod killer_feed;
mod search;
mod shrink;

use std::io;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::grade::Grade;
use super::marking::status::{Mark, Status};
use super::process::execution::KeptRun;
use super::process::runner::Runner;
use super::rules::Rules;
use super::solved::SolvedTests;
use super::stopwatch::Stopwatch;
use super::submissions::program::Program;
use crate::game_core::{Family, Game, InputLayout, Verdict};
use crate::pipeline::{Engine, Progress};
use crate::testsets::{Generator, Recipe};

/// The cases of one run: as many as a contest file has.
const RUN_CASES: usize = 20;
/// Shrinking also ends once the clock shows this many times its budget, because a program that sleeps uses no processor
/// time.
const SHRINK_BACKSTOP: u32 = 20;

/// A program, and the means to try it.
pub struct Stress<'a, 'w> {
    /// The game that it plays.
    pub game: &'static dyn Game,
    /// The same seed gives the same cases.
    pub seed: u64,
    /// Makes and solves the cases.
    pub engine: &'a Engine,
    /// The time that umpire's solver may spend on a case.
    pub timeout: Option<Duration>,
    /// The program.
    pub program: &'a Program,
    /// The limits that the program runs under.
    pub rules: Rules,
    /// The white space of the inputs.
    pub layout: InputLayout,
    /// Runs the program.
    pub runner: &'a mut Runner<'w>,
}

/// A run that failed.
pub struct Failed {
    /// The cases of the failed run.
    pub records: Vec<Vec<u8>>,
    /// The same cases as one solved test. `grade` is the program's result on that test.
    pub solved: SolvedTests,
    pub grade: Grade,
    /// What the program did.
    pub execution: KeptRun,
    /// The index in `records` of the first failing case, and its mark.
    pub first: usize,
    pub mark: Mark,
    /// Whether the program passes the same cases in the tidy layout. Only shrinking finds that out.
    pub needs_loose_layout: bool,
}

impl Stress<'_, '_> {
    /// Runs the program on these cases. `None` if it passes.
    pub fn attempt(&mut self, records: &[Vec<u8>]) -> io::Result<Option<Failed>> {
        self.timed_attempt(records, &mut Stopwatch::start())
    }

    /// Like [`Self::attempt`], and adds the program's time to `stopwatch`.
    fn timed_attempt(&mut self, records: &[Vec<u8>], stopwatch: &mut Stopwatch) -> io::Result<Option<Failed>> {
        let (mut solved, mut grade) = (SolvedTests::with_room(u64::MAX), Grade::default());
        solved.add(self.game, records, self.layout, |record| self.verdict(record))?;
        let start = Instant::now();
        let (marks, execution) = self.rules.attempt(self.program, solved.get(0), 0..records.len(), self.runner)?;
        // A run that timed out may have slept, so its time on the clock counts instead of its processor time.
        let timed_out = matches!(execution.failure, Some((Status::TimeLimit, _)));
        stopwatch.add(if timed_out { start.elapsed() } else { execution.cpu });
        let Some((first, mark)) = marks.score.first_failure.clone() else { return Ok(None) };
        grade.add(0, marks)?;
        Ok(Some(Failed {
            records: records.to_vec(),
            solved,
            grade,
            execution: execution.keep(),
            first: first as usize,
            mark,
            needs_loose_layout: false,
        }))
    }

    fn verdict(&self, record: &[u8]) -> Verdict {
        self.game
            .solve(record, &mut self.engine.context(self.timeout))
            .map_or(Verdict::Unknown, |answer| answer.verdict)
    }

    /// Some cases of a family, which differ for each `round`. There are none if the game or the extents rule the family
    /// out, or make a balanced set too slow.
    fn generate(&self, family: Family, round: u64, count: usize, extents: Option<RangeInclusive<u8>>) -> Vec<Vec<u8>> {
        // At large extents a balanced set is made by a slow method (see `needs_growing`). That can take seconds to
        // fail, and each round would spend them again.
        if family == Family::Balanced && extents.as_ref().is_some_and(|all| self.game.needs_growing(*all.end())) {
            return Vec::new();
        }
        let recipe =
            Recipe { extents, ..Recipe::new(self.game, family, self.seed.wrapping_add(round << 32), count as u64) };
        let records = Generator::new(recipe, self.engine, &Progress::default()).and_then(|generator| {
            generator.records(0..count as u64).take_while(|_| !self.engine.cancel().is_cancelled()).collect()
        });
        records.unwrap_or_default()
    }

    /// The smallest input that fails in the same way, as far as that is found in about `time`. Waiting for a
    /// processor does not count, so a busy machine finds the same input.
    pub fn shrink(&mut self, failed: Failed, time: Duration) -> io::Result<Failed> {
        let (start, mark) = (Instant::now(), failed.mark.clone());
        let is_same = |other: &Failed| {
            other.mark.status == mark.status && other.mark.is_wrong_verdict() == mark.is_wrong_verdict()
        };
        // A tidy input is easier to read, so the extra white space stays only if the failure needs it.
        let tidy = (self.layout == InputLayout::Loose)
            .then(|| self.tidy_attempt(&failed.records))
            .transpose()?
            .flatten()
            .filter(is_same);
        if tidy.is_some() {
            self.layout = InputLayout::Tidy;
        }
        let failed = tidy.unwrap_or(failed);
        let (records, first) = (failed.records.clone(), failed.first);
        let size = |failed: &Failed| (failed.records.len(), failed.records.iter().map(Vec::len).sum::<usize>());
        let mut smallest = failed;
        let mut stopwatch = Stopwatch::start();
        let shrunk = shrink::shrink(self.game, records, first, self.seed, &mut |records| {
            if stopwatch.elapsed() > time || start.elapsed() / SHRINK_BACKSTOP > time {
                return Err(io::ErrorKind::TimedOut.into());
            }
            let failed = self.timed_attempt(records, &mut stopwatch)?;
            let Some(failed) = failed.filter(is_same) else {
                return Ok(None);
            };
            let first = failed.first;
            if size(&failed) < size(&smallest) {
                smallest = failed;
            }
            Ok(Some(first))
        });
        shrunk.map(drop).or_else(|error| if error.kind() == io::ErrorKind::TimedOut { Ok(()) } else { Err(error) })?;
        smallest.needs_loose_layout =
            self.layout == InputLayout::Loose && self.tidy_attempt(&smallest.records)?.is_none();
        Ok(smallest)
    }

    /// Like [`Self::attempt`], in the tidy layout.
    fn tidy_attempt(&mut self, records: &[Vec<u8>]) -> io::Result<Option<Failed>> {
        let layout = std::mem::replace(&mut self.layout, InputLayout::Tidy);
        let failed = self.attempt(records);
        self.layout = layout;
        failed
    }
}

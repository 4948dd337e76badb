//! Finding a small input that a program gets wrong.

pub mod example;
mod shrink;

use std::io;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::grade::Grade;
use super::marking::status::{Mark, Status};
use super::process::execution::KeptRun;
use super::process::runner::Runner;
use super::rules::Rules;
use super::solved::SolvedTests;
use super::stopwatch::Stopwatch;
use super::submissions::program::Program;
use crate::game_core::{Family, Game, Verdict};
use crate::pipeline::{Engine, Progress};
use crate::testsets::{Generator, Recipe};

/// The cases of one run: as many as a contest file has.
const CASES: u64 = 20;
/// A `hard` run has fewer, since its cases take long to make.
const HARD_CASES: u64 = 4;
/// The size of the one killer set.
const KILLER_CASES: u64 = 100;
/// After that, these take turns. One that a game or the flags rule out is passed over.
const ROTATION: [Family; 8] = [
    Family::Balanced,
    Family::Balanced,
    Family::Ready,
    Family::Balanced,
    Family::Dense,
    Family::Balanced,
    Family::Uniform,
    Family::Hard,
];

/// A program that sleeps uses no processor time, so shrinking also ends after this many times its budget on the clock.
const SHRINK_BACKSTOP: u32 = 20;

/// A program, and the means to try it.
pub struct Stress<'a, 'w> {
    /// The game that it plays.
    pub game: &'static dyn Game,
    /// The same seed gives the same cases.
    pub seed: u64,
    /// Makes and solves the cases.
    pub engine: &'a Engine,
    /// The time for our own verdict on a case.
    pub timeout: Option<Duration>,
    /// The program.
    pub program: &'a Program,
    /// The limits that the program runs under.
    pub rules: Rules,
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
    /// The place of the first failing case, and its mark.
    pub first: usize,
    pub mark: Mark,
}

impl Stress<'_, '_> {
    /// Runs the program on these cases. `None` if it passes.
    pub fn attempt(&mut self, records: &[Vec<u8>]) -> io::Result<Option<Failed>> {
        self.timed_attempt(records, &mut Stopwatch::start())
    }

    /// Like [`Self::attempt`], and adds the program's time to `stopwatch`.
    fn timed_attempt(&mut self, records: &[Vec<u8>], stopwatch: &mut Stopwatch) -> io::Result<Option<Failed>> {
        let verdict = |record: &[u8]| {
            self.game
                .solve(record, &mut self.engine.context(self.timeout))
                .map_or(Verdict::Unknown, |answer| answer.verdict)
        };
        let (solved, mut grade) = (SolvedTests::of(self.game, records, verdict)?, Grade::default());
        let start = Instant::now();
        let (marks, execution) = self.rules.attempt(self.program, solved.get(0), 0..records.len(), self.runner)?;
        // A run that timed out may have slept, and was repeated to confirm it, so all of its time on the clock counts.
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
        }))
    }

    /// The first run that fails within about `time`. `progress` counts the cases tried.
    pub fn search(
        &mut self,
        extents: Option<RangeInclusive<u8>>,
        time: Duration,
        progress: &Progress,
    ) -> io::Result<Option<Failed>> {
        let start = Instant::now();
        let (game, seed) = (self.game, self.seed);
        let recipe = |family, round: u64, count, extents| Recipe {
            extents,
            ..Recipe::new(game, family, seed.wrapping_add(round << 32), count)
        };
        // The smallest cases come first, since they are made at once and have edges of their own.
        let edges = extents
            .clone()
            .or_else(|| game.extents(Family::Killer, None, false).ok())
            .map(|all| *all.start()..=*all.end().min(&(all.start() + 2)));
        let openers =
            [recipe(Family::Balanced, 1, CASES, edges), recipe(Family::Killer, 0, KILLER_CASES, extents.clone())];
        let rotation = (2..).zip(ROTATION.into_iter().cycle()).map(|(round, family)| {
            let small = (family == Family::Uniform).then_some(1..=4);
            recipe(family, round, if family == Family::Hard { HARD_CASES } else { CASES }, extents.clone().or(small))
        });
        for recipe in openers.into_iter().chain(rotation) {
            if self.engine.context(None).is_over() {
                return Err(io::ErrorKind::Interrupted.into());
            } else if progress.cases.load(Relaxed) > 0 && start.elapsed() >= time {
                break;
            }
            let (count, generator) = (recipe.count, Generator::new(recipe, self.engine, &Progress::default()));
            let records = generator.and_then(|generator| {
                generator
                    .records(0..count)
                    .take_while(|_| !self.engine.context(None).is_over())
                    .collect::<Result<Vec<_>, _>>()
            });
            for records in records.unwrap_or_default().chunks(CASES as usize) {
                progress.cases.fetch_add(records.len() as u64, Relaxed);
                if let Some(failed) = self.attempt(records)? {
                    return Ok(Some(failed));
                }
            }
        }
        Ok(None)
    }

    /// The smallest input that fails with the same status, as far as that is found in about `time`. Waiting for a
    /// processor does not count, so a busy machine finds the same input.
    pub fn shrink(&mut self, failed: Failed, time: Duration) -> io::Result<Failed> {
        let (start, status) = (Instant::now(), failed.mark.status);
        let (records, first) = (failed.records.clone(), failed.first);
        let size = |failed: &Failed| (failed.records.len(), failed.records.iter().map(Vec::len).sum::<usize>());
        let mut smallest = failed;
        let mut stopwatch = Stopwatch::start();
        let shrunk = shrink::shrink(self.game, records, first, self.seed, &mut |records| {
            if stopwatch.elapsed() > time || start.elapsed() / SHRINK_BACKSTOP > time {
                return Err(io::ErrorKind::TimedOut.into());
            }
            let failed = self.timed_attempt(records, &mut stopwatch)?;
            let Some(failed) = failed.filter(|failed| failed.mark.status == status) else {
                return Ok(None);
            };
            let first = failed.first;
            if size(&failed) < size(&smallest) {
                smallest = failed;
            }
            Ok(Some(first))
        });
        match shrunk {
            Err(error) if error.kind() != io::ErrorKind::TimedOut => Err(error),
            _ => Ok(smallest),
        }
    }
}

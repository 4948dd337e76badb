//! Timing other programs on the same cases as umpire, and checking their answers.

use std::io;
use std::slice;
use std::sync::Arc;
use std::time::Duration;

use super::measured::{GROWTH, ProgramProfile, Trial, median};
use crate::files::{Observer, TestFile};
use crate::grading::{GradeOptions, Program, Rules, Runner, SolvedTests, Workshop, cannot_run};
use crate::input::printable;
use crate::pipeline::{Engine, Plan, Selection};

/// The first run of [`Programs::find_case_count`] has as many cases as a contest file, and each next run has [`GROWTH`] times
/// as many.
const FIRST_CASES: u64 = 20;
/// A run's limits on time and memory are loose, and only stop a program that has gone astray. The time limit is this
/// many times the run's share of the budget, but between `MIN_TIME_LIMIT` and `MAX_TIME_LIMIT`.
const TIME_FACTOR: u32 = 10;
const MIN_TIME_LIMIT: Duration = Duration::from_secs(10);
const MAX_TIME_LIMIT: Duration = Duration::from_secs(1_000_000);
const MEMORY_MIB: u32 = 4096;

/// The programs of `--run`, and the means to run them.
pub struct Programs<'a> {
    /// Each command as it is shown, and its program.
    all: Vec<(String, Program)>,
    rules: Rules,
    runner: Runner<'a>,
    /// Solves the cases, for checking the answers.
    engine: Arc<Engine>,
    observer: &'a dyn Observer,
}

impl<'a> Programs<'a> {
    pub fn new(
        commands: &[String],
        workshop: &'a Workshop,
        engine: Arc<Engine>,
        observer: &'a dyn Observer,
    ) -> io::Result<Self> {
        let options = GradeOptions { memory_limit_mib: Some(MEMORY_MIB), ..GradeOptions::default() };
        let languages = options.read_languages(&workshop.cancel)?;
        let program = |line: &String| Ok((printable(line), options.command(line, &languages, None)?));
        let all = commands.iter().map(program).collect::<io::Result<_>>()?;
        Ok(Self { all, rules: options.rules(), runner: Runner::start(workshop)?, engine, observer })
    }

    /// Finds how many of a file's first cases to time. It runs the programs on more and more cases, until a run would
    /// take longer than `share`, its share of the budget. umpire's own solving counts as such a run. If the number of
    /// cases is `fixed`, it goes up to that number instead.
    ///
    /// Returns what was measured, and the number of cases to time. If the file ends first or every program fails, that
    /// number is `fixed`, where `None` means all the cases.
    pub fn find_case_count(
        &mut self,
        test: &TestFile,
        plan: &Plan,
        share: Option<Duration>,
        fixed: Option<u64>,
    ) -> io::Result<(Vec<ProgramProfile>, Option<u64>)> {
        self.rules.time =
            Some(share.map_or(MAX_TIME_LIMIT, |share| (share * TIME_FACTOR).clamp(MIN_TIME_LIMIT, MAX_TIME_LIMIT)));
        let blank = |(command, _): &(String, _)| ProgramProfile {
            command: command.clone(),
            growth: Vec::new(),
            trial: None,
            failure: None,
        };
        let mut profiles: Vec<_> = self.all.iter().map(blank).collect();
        let share = share.filter(|_| fixed.is_none()).map_or(f64::INFINITY, |share| share.as_secs_f64());
        let max_cases = fixed.unwrap_or(u64::MAX);
        // `previous` has the cases and the longest time of the round before.
        let (mut cases, mut previous) = (FIRST_CASES.min(max_cases), None);
        loop {
            let start = std::time::Instant::now();
            let solved = self.solve(test, plan, cases)?;
            let (mut longest, found) = (start.elapsed().as_secs_f64(), solved.cases() as u64);
            for (index, profile) in profiles.iter_mut().enumerate() {
                let seconds = self.run(index, &solved, profile)?.map(|trial| trial.seconds);
                profile.growth.extend(seconds.map(|seconds| (found, seconds)));
                longest = longest.max(seconds.unwrap_or(0.0));
            }
            if found < cases || profiles.iter().all(|profile| profile.failure.is_some()) {
                return Ok((profiles, fixed));
            } else if longest > share {
                return Ok((profiles, Some(previous.map_or(cases, |(fewer, _)| fewer))));
            }
            // Predicts the next round's time. Only the rise since the previous round is scaled up, since the rest
            // includes the program's start-up, which does not grow with the cases.
            let rise = previous.map_or(0.0, |(_, shorter)| longest - shorter);
            if cases == max_cases || longest + rise * GROWTH as f64 > share {
                return Ok((profiles, Some(cases)));
            }
            previous = Some((cases, longest));
            cases = cases.saturating_mul(GROWTH).min(max_cases);
        }
    }

    /// Times each program that has not failed, `repeat` times, on the file's first `cases`.
    pub fn time(
        &mut self,
        test: &TestFile,
        plan: &Plan,
        cases: u64,
        repeat: usize,
        profiles: &mut [ProgramProfile],
    ) -> io::Result<()> {
        if profiles.iter().all(|profile| profile.failure.is_some()) {
            return Ok(());
        }
        let solved = self.solve(test, plan, cases)?;
        let mut runs: Vec<_> = profiles.iter().map(|_| Vec::new()).collect();
        // Each round runs every program once, so that a change in the machine's load affects them all alike.
        for index in (0..repeat).flat_map(|_| 0..self.all.len()).collect::<Vec<_>>() {
            runs[index].extend(self.run(index, &solved, &mut profiles[index])?);
        }
        for (profile, runs) in profiles.iter_mut().zip(runs).filter(|(profile, _)| profile.failure.is_none()) {
            profile.trial = Some(median(runs));
        }
        Ok(())
    }

    fn solve(&self, test: &TestFile, plan: &Plan, cases: u64) -> io::Result<SolvedTests> {
        let plan = Plan { selection: Selection::of([1..=cases]), ..plan.clone() };
        SolvedTests::solve(slice::from_ref(test), u64::MAX, &self.engine, plan, self.observer)
    }

    /// One run on all the solved cases. `None` if the program fails now, or has failed before.
    fn run(&mut self, index: usize, solved: &SolvedTests, profile: &mut ProgramProfile) -> io::Result<Option<Trial>> {
        if profile.failure.is_some() {
            return Ok(None);
        }
        let test = solved.get(0);
        let (marks, execution) =
            self.rules.attempt(&self.all[index].1, test, 0..test.len(), &mut self.runner).map_err(cannot_run)?;
        if let Some((case, mark)) = &marks.score.first_failure {
            let difference = format!("case {}: {}", case + 1, mark.difference_from(test.verdict(*case as usize)?));
            profile.failure = Some(format!("{}, {}", mark.status, marks.score.reason.clone().unwrap_or(difference)));
            return Ok(None);
        }
        Ok(Some(Trial { unknown: marks.score.unjudged, ..Trial::of_one_run(execution.wall, execution.cpu) }))
    }
}

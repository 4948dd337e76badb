//! Running programs on every batch, in parallel, with results that do not depend on the order of the runs.
//!
//! A *batch* is the consecutive cases of a test that one run is fed. [`Grader`] also spreads other work, such as
//! builds, over the launchers.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use super::grade::{Evidence, Grade};
use super::marking::marks::Marks;
use super::marking::status::Status;
use super::points::Groups;
use super::process::execution::Execution;
use super::process::runner::{Runner, Workshop};
use super::rules::Rules;
use super::solved::SolvedTests;
use super::submissions::program::Program;
use crate::pipeline::Progress;

/// The batches of cases that each program is run on, numbered from 0 across all the tests.
struct Batches<'a> {
    solved: &'a SolvedTests,
    groups: &'a Groups,
    /// The number of cases in a batch. With 0, each test is one batch.
    size: usize,
    /// For each test, the number of batches in that test and all earlier tests.
    ends: Vec<usize>,
}

impl<'a> Batches<'a> {
    fn new(solved: &'a SolvedTests, groups: &'a Groups, size: usize) -> Self {
        let counts = solved.iter().map(|test| test.len().div_ceil(test.batch_len(size)));
        let ends = counts.scan(0, |end, count| {
            *end += count;
            Some(*end)
        });
        Self { solved, groups, size, ends: ends.collect() }
    }

    fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The points group of a batch's test.
    fn group(&self, batch: usize) -> usize {
        self.groups.of(self.get(batch).0)
    }

    /// The index of a batch's test, and the batch's cases in that test.
    fn get(&self, batch: usize) -> (usize, Range<usize>) {
        let test_index = self.ends.partition_point(|&end| end <= batch);
        let (test, first_batch) =
            (self.solved.get(test_index), test_index.checked_sub(1).map_or(0, |last| self.ends[last]));
        let start = (batch - first_batch) * test.batch_len(self.size);
        (test_index, start..test.len().min(start.saturating_add(test.batch_len(self.size))))
    }
}

/// The results of one program's runs, which can finish in any order. A run has the number of its batch.
#[derive(Default)]
struct RunResults {
    /// The marks of all runs before `next`.
    grade: Grade,
    next: usize,
    /// The marks of later runs that have finished. `None` stands for a run that was skipped.
    pending: BTreeMap<usize, Option<Marks>>,
    /// The runs that crashed or broke a limit, as `(points group, batch)`. It stays empty if `Rules::max_failed_runs`
    /// is 0, which turns skipping off.
    broken_runs: BTreeSet<(usize, usize)>,
    /// The runs whose failure has yet to be confirmed by running them again alone.
    doubtful: BTreeSet<usize>,
    /// The earliest failed run so far, which is the grade's evidence.
    first_failed: Option<usize>,
}

/// Runs work on several launchers.
pub struct Grader<'a> {
    pub workshop: &'a Workshop,
    /// How many launchers run at once.
    pub jobs: usize,
}

impl Grader<'_> {
    /// Calls `work` for each index under `count`, starting them in order. After an error, no more are started.
    pub fn each(&self, count: usize, work: impl Fn(usize, &mut Runner<'_>) -> io::Result<()> + Sync) -> io::Result<()> {
        let next = AtomicUsize::new(0);
        let take_work = || {
            let mut runner = Runner::start(self.workshop)?;
            let mut indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < count);
            indices.try_for_each(|index| work(index, &mut runner)).inspect_err(|_| next.store(count, Relaxed))
        };
        std::thread::scope(|scope| {
            let threads = (0..self.jobs.min(count)).map(|_| std::thread::Builder::new().spawn_scoped(scope, take_work));
            let mut threads = threads.collect::<io::Result<Vec<_>>>()?.into_iter();
            threads.try_for_each(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    /// The result of `work` on each item, in order. `progress` counts the items.
    pub fn map<I: Sync, T: Send + Sync>(
        &self,
        items: &[I],
        progress: &Progress,
        work: impl Fn(&I, &mut Runner<'_>) -> io::Result<T> + Sync,
    ) -> io::Result<Vec<T>> {
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        progress.expected.store(items.len() as u64, Relaxed);
        self.each(items.len(), |index, runner| {
            results[index].set(work(&items[index], runner)?).ok();
            progress.cases.fetch_add(1, Relaxed);
            Ok(())
        })?;
        Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    /// Grades each program on all tests, the earlier programs first. If an error stops the grading, the grades of the
    /// work finished so far are returned with the error.
    pub fn grade(
        &self,
        programs: &[&Program],
        solved: &SolvedTests,
        groups: &Groups,
        rules: &Rules,
        progress: &Progress,
    ) -> (Vec<Grade>, io::Result<()>) {
        let batches = Batches::new(solved, groups, rules.batch);
        let results: Vec<_> = programs.iter().map(|_| Mutex::new(RunResults::default())).collect();
        // Ordinary runs hold this lock for reading. A run that needs the machine to itself holds it for writing.
        let machine = RwLock::new(());
        let outcome = self.each(programs.len() * batches.len(), |index, runner| {
            let (program, batch) = (index / batches.len(), index % batches.len());
            let run_results = || results[program].lock().unwrap_or_else(PoisonError::into_inner);
            let mut attempt = |batch: usize| {
                let ((test, cases), is_needed) =
                    (batches.get(batch), !run_results().is_skipped(batch, &batches, rules));
                is_needed.then(|| rules.attempt(programs[program], solved.get(test), cases, runner)).transpose()
            };
            let shared = machine.read();
            match attempt(batch)? {
                Some((_, execution)) if execution.is_doubtful => {
                    run_results().doubtful.insert(batch);
                    drop(shared);
                    // The run is repeated with nothing else running. The program's earliest doubtful run goes first,
                    // because its failure may cause the later ones to be skipped.
                    let _alone = machine.write();
                    let batch = run_results().doubtful.pop_first().unwrap_or(batch);
                    let run = attempt(batch)?;
                    run_results().add(batch, run, &batches, rules)?;
                }
                run => run_results().add(batch, run, &batches, rules)?,
            }
            progress.cases.fetch_add(batches.get(batch).1.len() as u64, Relaxed);
            Ok(())
        });
        let grade = |(run_results, program): (Mutex<RunResults>, &&Program)| {
            let mut grade = run_results.into_inner().unwrap_or_else(PoisonError::into_inner).grade;
            grade.time_factor = Some(rules.time_factor(program));
            // Tests without cases have no run.
            grade.scores.resize_with(batches.ends.len(), Default::default);
            grade
        };
        (results.into_iter().zip(programs).map(grade).collect(), outcome)
    }
}

impl RunResults {
    /// Whether so many earlier runs of the same points group crashed or broke a limit that this batch is skipped.
    fn is_skipped(&self, batch: usize, batches: &Batches<'_>, rules: &Rules) -> bool {
        let group = batches.group(batch);
        rules.max_failed_runs > 0 && self.broken_runs.range((group, 0)..(group, batch)).count() >= rules.max_failed_runs
    }

    /// Records a run, which is `None` if it was skipped. Its marks join the grade once all earlier runs are in.
    fn add(
        &mut self,
        batch: usize,
        run: Option<(Marks, Execution)>,
        batches: &Batches<'_>,
        rules: &Rules,
    ) -> io::Result<()> {
        let (marks, execution) = run.unzip();
        if let Some(execution) =
            execution.filter(|_| marks.as_ref().is_some_and(|marks| marks.score.first_failure.is_some()))
        {
            self.broken_runs.extend(
                (execution.failure.is_some() && rules.max_failed_runs > 0).then(|| (batches.group(batch), batch)),
            );
            if self.first_failed.is_none_or(|first| batch < first) {
                self.first_failed = Some(batch);
                self.grade.evidence = Some(Evidence { input: Some(batches.get(batch)), execution: execution.keep() });
            }
        }
        self.pending.insert(batch, marks);
        while let Some(marks) = self.pending.remove(&self.next) {
            // A run may have started before the earlier failures were known. It still counts as skipped, so that the grade
            // does not depend on the order in which runs finish.
            let ((test, cases), marks) =
                (batches.get(self.next), marks.filter(|_| !self.is_skipped(self.next, batches, rules)));
            self.grade.add(test, marks.unwrap_or_else(|| Marks::all(Status::Skipped, cases.len(), None)))?;
            self.next += 1;
        }
        if self.next == batches.len() {
            self.grade.move_to_disk();
        }
        Ok(())
    }
}

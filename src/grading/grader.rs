//! Running programs on every batch, in parallel, with results that do not depend on the order of the runs.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::Duration;

use super::marking::status::{Mark, Status, mark};
use super::process::execution::Execution;
use super::process::limits::Limits;
use super::process::runner::{Runner, Workshop};
use super::sheet::Sheet;
use super::submissions::program::Program;
use crate::pipeline::Progress;

/// Without a stated limit, a run may write this much, and this many bytes for each case.
const OUTPUT_ALLOWANCE: (u64, u64) = (8 << 20, 64);

/// What a confined run may write to files.
const FILE_BYTES: u64 = 64 << 20;

/// The terms of grading.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// CPU time for a run, if not the statement's. A language may multiply it.
    pub time: Option<Duration>,
    /// Bytes of memory for a run.
    pub memory: u64,
    /// Bytes of output for a run.
    pub output: Option<u64>,
    /// Cases in a run. 0 is the whole file.
    pub batch: usize,
    /// Runs that may crash or break a limit before the rest are skipped. 0 never skips.
    pub max_failed_runs: usize,
    /// Whether output is compared as bytes.
    pub exact: bool,
}

impl Rules {
    /// Runs a program once on some cases of a sheet, and marks them.
    pub fn attempt(
        &self,
        program: &Program,
        sheet: &Sheet,
        cases: Range<usize>,
        runner: &mut Runner<'_>,
    ) -> io::Result<(Vec<Mark>, Execution)> {
        let time = self.time.unwrap_or(Duration::from_secs_f64(sheet.game.time_limit()));
        let output = self.output.unwrap_or(OUTPUT_ALLOWANCE.0 + OUTPUT_ALLOWANCE.1 * cases.len() as u64);
        let limits = Limits {
            cpu: time.mul_f64(program.time_factor),
            memory: self.memory + program.extra_memory,
            output,
            files: FILE_BYTES,
        };
        let mut execution = runner.run(&program.launch, &sheet.input(cases.clone()), limits)?;
        if let Some(cause) = program.never_started(&execution) {
            return Err(io::Error::other(cause));
        }
        if execution.failure.is_none() {
            let marks = mark(sheet.game, &sheet.verdicts[cases.clone()], &execution.output, self.exact);
            if !marks.iter().any(|mark| mark.status.is_failure()) {
                return Ok((marks, execution));
            }
            runner.check_disk()?;
            // A Java thread that runs out of memory ends alone, and leaves the exit code 0.
            execution.failure = execution.lack_of_memory();
            if execution.failure.is_none() {
                return Ok((marks, execution));
            }
        }
        let marks = execution.failure.iter().flat_map(|&(status, _)| vec![status.into(); cases.len()]).collect();
        Ok((marks, execution))
    }
}

/// The first run that a submission failed.
pub struct Evidence {
    /// The sheet's place, and the cases that were fed. `None` if it is the build that failed.
    pub input: Option<(usize, Range<usize>)>,
    /// The run.
    pub execution: Execution,
}

/// How a submission did.
#[derive(Default)]
pub struct Grade {
    /// A mark for each case of each sheet.
    pub marks: Vec<Vec<Mark>>,
    /// The CPU time of its slowest run, and the bytes of its largest.
    pub usage: Option<(Duration, u64)>,
    /// What to look at first.
    pub evidence: Option<Evidence>,
}

impl Grade {
    /// The first case that it failed: the sheet's place, the case's from 0, and the mark.
    pub fn first_failure(&self) -> Option<(usize, usize, &Mark)> {
        let all = self
            .marks
            .iter()
            .enumerate()
            .flat_map(|(sheet, marks)| marks.iter().enumerate().map(move |(case, mark)| (sheet, case, mark)));
        all.into_iter().find(|(_, _, mark)| mark.status.is_failure())
    }

    /// The number of cases with this status.
    pub fn count(&self, status: Status) -> u64 {
        self.marks.iter().flatten().filter(|mark| mark.status == status).count() as u64
    }

    /// The status of the first failure, or else whether every case could be judged.
    pub fn status(&self) -> Status {
        let clean = if self.count(Status::JudgeError) > 0 { Status::JudgeError } else { Status::Accepted };
        self.first_failure().map_or(clean, |(_, _, mark)| mark.status)
    }
}

/// What is known of one program's runs, by the place of their batches.
#[derive(Default)]
struct Record {
    runs: Vec<Option<(Vec<Mark>, Duration, u64)>>,
    /// The runs that crashed or broke a limit.
    broken: Vec<usize>,
    /// The runs whose failure has yet to be confirmed.
    doubtful: BTreeSet<usize>,
    first_failed: Option<(usize, Execution)>,
}

/// Runs work on several launchers.
pub struct Grader<'a> {
    /// How to start one.
    pub workshop: &'a Workshop,
    /// How many run at once.
    pub jobs: usize,
}

impl Grader<'_> {
    /// `work` for each index under `count`, started in order. The first error ends it.
    pub fn each<T: Send>(
        &self,
        count: usize,
        work: impl Fn(usize, &mut Runner<'_>) -> io::Result<T> + Sync,
    ) -> io::Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let take_work = || {
            let mut runner = Runner::start(self.workshop)?;
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < count);
            let results = indices.map(|index| Ok((index, work(index, &mut runner)?)));
            results.collect::<io::Result<Vec<_>>>().inspect_err(|_| next.store(count, Relaxed))
        };
        let parts = std::thread::scope(|scope| {
            let threads = (0..self.jobs.min(count)).map(|_| std::thread::Builder::new().spawn_scoped(scope, take_work));
            let threads = threads.collect::<io::Result<Vec<_>>>()?.into_iter();
            threads
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect::<io::Result<Vec<_>>>()
        });
        let mut results: Vec<_> = parts?.into_iter().flatten().collect();
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// Grades each program on all sheets.
    pub fn grade(
        &self,
        programs: &[&Program],
        sheets: &[Sheet],
        rules: &Rules,
        progress: &Progress,
    ) -> io::Result<Vec<Grade>> {
        let batches = sheets
            .iter()
            .enumerate()
            .flat_map(|(index, sheet)| sheet.batches(rules.batch).map(move |cases| (index, cases)));
        let batches: Vec<_> = batches.collect();
        let new_record = |_| Mutex::new(Record { runs: vec![None; batches.len()], ..Record::default() });
        let records: Vec<_> = programs.iter().map(new_record).collect();
        let machine = RwLock::new(());
        // Taking the programs in turn lets a failed run count before that program's next one starts.
        self.each(programs.len() * batches.len(), |index, runner| {
            let (place, program) = (index / programs.len(), index % programs.len());
            let record = || records[program].lock().unwrap_or_else(PoisonError::into_inner);
            let mut attempt = |place: usize| {
                let (sheet, cases) = &batches[place];
                let is_needed = !is_skipped(&record().broken, place, rules);
                is_needed.then(|| rules.attempt(programs[program], &sheets[*sheet], cases.clone(), runner)).transpose()
            };
            let shared = machine.read();
            match attempt(place)? {
                Some((_, execution)) if execution.is_doubtful => {
                    record().doubtful.insert(place);
                    drop(shared);
                    // The run is repeated with nothing else running. The earliest goes first, since it may spare the later ones.
                    let _alone = machine.write();
                    let place = record().doubtful.pop_first().unwrap_or(place);
                    attempt(place)?.into_iter().for_each(|result| record().add(place, result));
                }
                result => result.into_iter().for_each(|result| record().add(place, result)),
            }
            progress.cases.fetch_add(batches[place].1.len() as u64, Relaxed);
            Ok(())
        })?;
        let records = records.into_iter().map(|record| record.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok(records.map(|record| record.grade(&batches, sheets.len(), rules)).collect())
    }
}

fn is_skipped(broken: &[usize], place: usize, rules: &Rules) -> bool {
    rules.max_failed_runs > 0 && broken.iter().filter(|&&earlier| earlier < place).count() >= rules.max_failed_runs
}

impl Record {
    fn add(&mut self, place: usize, (marks, execution): (Vec<Mark>, Execution)) {
        self.broken.extend(execution.failure.as_ref().map(|_| place));
        let is_first = marks.iter().any(|mark| mark.status.is_failure())
            && self.first_failed.as_ref().is_none_or(|first| place < first.0);
        self.runs[place] = Some((marks, execution.cpu, execution.memory));
        if is_first {
            self.first_failed = Some((place, execution));
        }
    }

    /// A run that was made only because an earlier one had not failed yet is skipped after all.
    fn grade(self, batches: &[(usize, Range<usize>)], sheets: usize, rules: &Rules) -> Grade {
        let evidence =
            self.first_failed.map(|(place, execution)| Evidence { input: Some(batches[place].clone()), execution });
        let mut grade = Grade { marks: vec![Vec::new(); sheets], usage: None, evidence };
        for (place, (run, (sheet, cases))) in self.runs.into_iter().zip(batches).enumerate() {
            match run.filter(|_| !is_skipped(&self.broken, place, rules)) {
                Some((marks, cpu, memory)) => {
                    let (slowest, largest) = grade.usage.unwrap_or_default();
                    grade.usage = Some((slowest.max(cpu), largest.max(memory)));
                    grade.marks[*sheet].extend(marks);
                }
                None => grade.marks[*sheet].extend(cases.clone().map(|_| Mark::from(Status::Skipped))),
            }
        }
        grade
    }
}

//! Repeated runs of one file.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;
use std::time::{Duration, Instant};

use super::jobs::{CaseTimes, Clocked, EachCase, Parse};
use crate::game_core::{Effort, Verdict};
use crate::input::{Error, archive};
use crate::pipeline::{Engine, Event, Input, Job, Plan, Run, Selection};
use crate::results::Solve;

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// How many runs there are apart from the timed ones: the warm-up, one that only parses, and one that times each case.
const OTHER_RUNS: usize = 3;

/// What to measure. Neither list is empty.
pub struct Sweep<'a> {
    /// Thread counts, lowest first.
    pub threads: &'a [usize],
    /// Cache sizes in MiB. Stages and the time per case are measured with the first.
    pub caches: &'a [usize],
    /// Timed runs of each combination.
    pub repeat: usize,
    /// About how long all runs together may take.
    pub budget: Option<Duration>,
    /// How to read and solve.
    pub plan: Plan,
    /// Called with each warning about the input.
    pub warn: &'a dyn Fn(&Error),
    /// When this returns true, the runs end early, and their figures mean nothing.
    pub is_cancelled: &'a dyn Fn() -> bool,
}

/// The runs of one thread count and cache size.
pub struct Trial {
    /// Worker threads.
    pub threads: usize,
    /// The cache's size in MiB.
    pub cache_mib: usize,
    /// The quickest run's seconds.
    pub quickest: f64,
    /// The median run's seconds. The figures below are that run's.
    pub seconds: f64,
    /// The slowest run's seconds.
    pub slowest: f64,
    /// The search's work.
    pub effort: Effort,
    /// Cases that ran out of time.
    pub unknown: u64,
    /// Where the time went.
    pub stages: Stages,
}

impl Trial {
    /// The slowest run's time less the quickest's, as a share of the median's.
    pub fn spread(&self) -> f64 {
        (self.slowest - self.quickest) / self.seconds
    }
}

/// Time by stage, added up over the threads.
#[derive(Clone, Copy, Default)]
pub struct Stages {
    /// From text to records.
    pub split: Duration,
    /// From records to checked cases.
    pub parse: Duration,
    /// From cases to verdicts.
    pub solve: Duration,
    /// From verdicts to text in memory.
    pub write: Duration,
}

/// All that was measured on one file.
pub struct Profile {
    /// The file's name in reports.
    pub name: String,
    /// The cases in each run.
    pub cases: u64,
    /// About how many bytes of input those cases take.
    pub bytes: u64,
    /// Whether the runs cover all of the file's cases.
    pub is_whole: bool,
    /// By cache size, and then by thread count.
    pub trials: Vec<Trial>,
    /// The time per case, with the first trial's threads and cache.
    pub case_times: CaseTimes,
}

impl Profile {
    /// How many times faster a trial is than the one with the same cache and the fewest threads.
    pub fn speed_up(&self, trial: &Trial) -> f64 {
        self.trials.iter().find(|base| base.cache_mib == trial.cache_mib).unwrap_or(trial).seconds / trial.seconds
    }
}

/// The measurements that every run gives, whatever its job.
struct Pass {
    time: Duration,
    splitting: Duration,
    bytes: u64,
    reached_end: bool,
}

/// Why a run is made.
#[derive(Clone, Copy)]
enum RunKind {
    /// The first run, which passes on warnings. Once its time limit is over, it ends with the next result.
    WarmUp { limit: Option<Duration> },
    /// Any later run.
    Measured,
}

/// The file that is being profiled, with the plan for its runs.
struct Subject<'a> {
    sweep: &'a Sweep<'a>,
    name: &'a str,
    path: &'a Path,
    plan: Plan,
}

impl Sweep<'_> {
    /// Profiles a file. If the budget is too short for all of it, every run takes the same first cases.
    pub fn profile(&self, name: &str, path: &Path) -> Result<Profile, Error> {
        let runs = self.threads.len() * self.caches.len() * self.repeat + OTHER_RUNS;
        let slice = self.budget.map(|budget| budget.div_f64(runs as f64));
        let timeout = self.plan.timeout.into_iter().chain(slice.map(|slice| slice.max(POLL_INTERVAL))).min();
        let mut subject = Subject { sweep: self, name, path, plan: Plan { timeout, ..self.plan.clone() } };

        // The warm-up has the slowest settings, so the cases that it finishes fit any run's slice of the budget.
        let first = (self.threads[0], self.caches[0]);
        let least_cache = self.caches.iter().copied().min().unwrap_or(0);
        let mut cases = 0;
        let warm_up = subject
            .run((first.0, least_cache), solving(), RunKind::WarmUp { limit: slice }, |lap| cases += lap.cases)?;
        if !warm_up.reached_end {
            subject.plan.selection = Selection::of([1..=cases]);
        }

        let mut parse = Duration::ZERO;
        let bytes = subject.run(first, Clocked(Parse), RunKind::Measured, |lap| parse += lap.working)?.bytes;
        let mut case_times = CaseTimes::default();
        subject.run(first, EachCase, RunKind::Measured, |times| case_times.add(times))?;

        // Each round runs every combination once, so that a change in the machine's load affects them all alike.
        let setups = self.caches.iter().flat_map(|&cache| self.threads.iter().map(move |&threads| (threads, cache)));
        let mut runs: Vec<_> = setups.map(|setup| (setup, Vec::new())).collect();
        for _ in 0..self.repeat {
            for (setup, trials) in &mut runs {
                trials.push(subject.time(*setup, parse)?);
            }
        }
        let trials = runs.into_iter().map(|(_, trials)| median(trials)).collect();
        Ok(Profile { name: name.to_owned(), cases, bytes, is_whole: warm_up.reached_end, trials, case_times })
    }
}

fn solving() -> Clocked<Solve> {
    Clocked(Solve::default())
}

fn median(mut runs: Vec<Trial>) -> Trial {
    runs.sort_by(|first, second| first.seconds.total_cmp(&second.seconds));
    let (quickest, slowest) = (runs[0].seconds, runs[runs.len() - 1].seconds);
    Trial { quickest, slowest, ..runs.swap_remove(runs.len() / 2) }
}

impl Subject<'_> {
    /// One timed run. Solving a case includes parsing it, so `parse`, the time of parsing alone, is subtracted.
    fn time(&self, (threads, cache_mib): (usize, usize), parse: Duration) -> Result<Trial, Error> {
        let mut stages = Stages { parse, ..Stages::default() };
        let mut effort = Effort::default();
        let mut unknown = 0;
        let pass = self.run((threads, cache_mib), solving(), RunKind::Measured, |lap| {
            stages.solve += lap.working;
            stages.write += lap.finishing;
            effort += lap.output.effort;
            unknown += lap.output.tally.of(Verdict::Unknown);
        })?;
        stages.split = pass.splitting;
        stages.solve = stages.solve.saturating_sub(parse);
        let seconds = pass.time.as_secs_f64();
        Ok(Trial { threads, cache_mib, quickest: seconds, seconds, slowest: seconds, effort, unknown, stages })
    }

    /// Runs `job` on new threads with a cold cache, and gives each batch's output to `take`.
    fn run<J: Job>(
        &self,
        (threads, cache_mib): (usize, usize),
        job: J,
        kind: RunKind,
        mut take: impl FnMut(J::Output),
    ) -> Result<Pass, Error> {
        let engine = Engine::new(threads, cache_mib.saturating_mul(1 << 20))?;
        let input = Input { name: Some(self.name.to_owned()), source: archive::source(self.path) };
        let start = Instant::now();
        let mut run = Run::start(&engine, vec![input], self.plan.clone(), job)?;
        let mut reached_end = false;
        let mut is_late = false;
        while !reached_end && !(self.sweep.is_cancelled)() {
            match run.poll(POLL_INTERVAL) {
                Poll::Ready(Some(Event::Cases(_))) | Poll::Pending if is_late => break,
                Poll::Ready(Some(Event::Cases(output))) => {
                    is_late = matches!(kind, RunKind::WarmUp { limit: Some(limit) } if start.elapsed() > limit)
                        && run.progress().cases.load(Relaxed) > 0;
                    take(output);
                }
                Poll::Ready(Some(Event::Warning(warning))) if matches!(kind, RunKind::WarmUp { .. }) => {
                    (self.sweep.warn)(&warning)
                }
                Poll::Ready(Some(Event::Rejected(mut rejection))) => return Err(rejection.errors.swap_remove(0)),
                Poll::Ready(None) => reached_end = true,
                _ => {}
            }
        }
        let progress = run.progress();
        let splitting = Duration::from_nanos(progress.split_nanos.load(Relaxed));
        Ok(Pass { time: start.elapsed(), splitting, bytes: progress.bytes.load(Relaxed), reached_end })
    }
}

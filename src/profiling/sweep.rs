//! The sweep: timing umpire on one file with every combination of thread count and cache size.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;
use std::time::{Duration, Instant};

use super::jobs::{CaseTimes, Clocked, EachCase, Parse};
use super::measured::{GROWTH, Profile, Stages, Trial, median};
use crate::game_core::{Effort, Verdict};
use crate::grading::own_cpu;
use crate::input::{Error, Source};
use crate::pipeline::{Engine, Event, Input, Job, Plan, Run, Selection};
use crate::results::Solve;

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// The runs that get a share of the budget besides the timed ones: the warm-up, one that only parses, and one that
/// times each case. The runs of [`Sweep::wants_growth`] get no share.
const OTHER_RUNS: usize = 3;
/// The most runs that [`Sweep::wants_growth`] adds, each with a different number of cases.
const GROWTH_POINTS: usize = 8;

/// What to measure. Neither `threads` nor `caches` is empty.
pub struct Sweep<'a> {
    /// Thread counts, lowest first.
    pub threads: &'a [usize],
    /// Cache sizes in MiB. Stages and the time per case are measured with the first.
    pub caches: &'a [usize],
    /// Timed runs of each combination.
    pub repeat: usize,
    /// About how long the runs may take together, not counting those of `wants_growth`.
    pub budget: Option<Duration>,
    /// The most cases to take from the top of the file.
    pub most_cases: Option<u64>,
    /// Whether to measure how the time grows with the number of cases.
    pub wants_growth: bool,
    /// How to read and solve.
    pub plan: Plan,
    /// Called with each warning about the input.
    pub warn: &'a dyn Fn(&Error),
    /// When this returns true, the runs end early, and their figures mean nothing.
    pub is_cancelled: &'a dyn Fn() -> bool,
}

/// The measurements that every run gives, whatever its job.
struct Pass {
    time: Duration,
    cpu: Duration,
    splitting: Duration,
    bytes: u64,
    reached_end: bool,
}

/// Why a run is made.
#[derive(Clone, Copy)]
enum RunKind {
    /// The first run, which is the only one to report warnings. It is cut short after the first batch that arrives once
    /// `limit` has passed.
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
        let time_per_run = self.budget.map(|budget| budget.div_f64(runs as f64));
        let timeout = self.plan.timeout.into_iter().chain(time_per_run.map(|time| time.max(POLL_INTERVAL))).min();
        let mut subject = Subject { sweep: self, name, path, plan: Plan { timeout, ..self.plan.clone() } };

        subject.plan.selection = Selection::of([1..=self.most_cases.unwrap_or(u64::MAX)]);

        // The warm-up has the slowest settings, so any other run can finish the same cases within `time_per_run`.
        let first_setup = (self.threads[0], self.caches[0]);
        let least_cache = self.caches.iter().copied().min().unwrap_or(0);
        let mut cases = 0;
        let warm_up =
            subject.run((first_setup.0, least_cache), solving(), RunKind::WarmUp { limit: time_per_run }, |lap| {
                cases += lap.cases
            })?;
        if !warm_up.reached_end {
            subject.plan.selection = Selection::of([1..=cases]);
        }

        let mut parse = Duration::ZERO;
        let bytes = subject.run(first_setup, Clocked(Parse), RunKind::Measured, |lap| parse += lap.working)?.bytes;
        let mut case_times = CaseTimes::default();
        subject.run(first_setup, EachCase, RunKind::Measured, |times| case_times.add(times))?;

        // Each round runs every combination once, so that a change in the machine's load affects them all alike.
        let setups = self.caches.iter().flat_map(|&cache| self.threads.iter().map(move |&threads| (threads, cache)));
        let mut runs: Vec<_> = setups.map(|setup| (setup, Vec::new())).collect();
        for _ in 0..self.repeat {
            for (setup, trials) in &mut runs {
                trials.push(subject.time(*setup, parse)?);
            }
        }
        let trials = runs.into_iter().map(|(_, trials)| median(trials)).collect();
        let mut growth = Vec::new();
        let sizes = std::iter::successors(Some(cases), |size| Some(size / GROWTH))
            .take_while(|&size| size > 0 && self.wants_growth);
        for size in sizes.take(GROWTH_POINTS) {
            subject.plan.selection = Selection::of([1..=size]);
            growth.push((size, subject.time((self.threads[self.threads.len() - 1], first_setup.1), parse)?.seconds));
        }
        let is_whole = warm_up.reached_end && self.most_cases.is_none();
        Ok(Profile { name: name.to_owned(), cases, bytes, is_whole, trials, case_times, growth, programs: Vec::new() })
    }
}

fn solving() -> Clocked<Solve> {
    Clocked(Solve::default())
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
        Ok(Trial { threads, cache_mib, effort, unknown, stages, ..Trial::of_one_run(pass.time, pass.cpu) })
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
        let input = Input { name: Some(self.name.to_owned()), source: Source::of_file(self.path) };
        let (start, cpu_before) = (Instant::now(), own_cpu());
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
        Ok(Pass {
            time: start.elapsed(),
            cpu: own_cpu().saturating_sub(cpu_before),
            splitting,
            bytes: progress.bytes.load(Relaxed),
            reached_end,
        })
    }
}

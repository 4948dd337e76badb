//! Jobs that keep time.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;

use crate::game::Context;
use crate::pipeline::{Case, Job, Opened, Skip};

/// The slowest cases that are named.
const SLOWEST: usize = 5;

/// Another job, with the clock read three times a batch. That is too seldom to slow it.
pub struct Clocked<J>(pub J);

/// A batch's output, and the time that its cases and its sealing took.
pub struct Lap<T> {
    start: Instant,
    pub cases: u64,
    pub working: Duration,
    pub sealing: Duration,
    pub output: T,
}

impl<T: Default> Default for Lap<T> {
    fn default() -> Self {
        Self { start: Instant::now(), cases: 0, working: Duration::ZERO, sealing: Duration::ZERO, output: T::default() }
    }
}

impl<J: Job> Job for Clocked<J> {
    type Output = Lap<J::Output>;

    fn case(&self, case: &Case<'_>, context: &mut Context<'_>, lap: &mut Self::Output) -> Result<(), Skip> {
        self.0.case(case, context, &mut lap.output).map(|()| lap.cases += 1)
    }

    fn seal(&self, file: &Opened, lap: &mut Self::Output) -> usize {
        lap.working = lap.start.elapsed();
        let bytes = self.0.seal(file, &mut lap.output);
        lap.sealing = lap.start.elapsed() - lap.working;
        bytes
    }
}

/// Parses each case, and does not solve it.
pub struct Parse;

impl Job for Parse {
    type Output = ();

    fn case(&self, case: &Case<'_>, _: &mut Context<'_>, (): &mut ()) -> Result<(), Skip> {
        if case.file.game.is_sound(case.record) { Ok(()) } else { Err(Skip::Unsound) }
    }

    fn seal(&self, _: &Opened, (): &mut ()) -> usize {
        0
    }
}

/// Times each case by itself.
pub struct EachCase;

impl Job for EachCase {
    type Output = Vec<(u64, Duration)>;

    fn case(&self, case: &Case<'_>, context: &mut Context<'_>, times: &mut Self::Output) -> Result<(), Skip> {
        let start = Instant::now();
        let answer = case.file.game.solve(case.record, context).ok_or(Skip::Unsound)?;
        let time = start.elapsed();
        case.settle(answer.verdict, context).map(|_| times.push((case.number, time)))
    }

    fn seal(&self, _: &Opened, times: &mut Self::Output) -> usize {
        size_of_val(times.as_slice())
    }
}

/// How long cases took, to three digits.
pub struct CaseTimes {
    nanos: Histogram<u64>,
    /// The slowest cases by number, slowest first.
    pub slowest: Vec<(u64, Duration)>,
}

impl Default for CaseTimes {
    fn default() -> Self {
        Self { nanos: Histogram::new(3).expect("three digits are allowed"), slowest: Vec::new() }
    }
}

impl CaseTimes {
    pub(super) fn add(&mut self, cases: Vec<(u64, Duration)>) {
        for (case, time) in cases {
            self.nanos.record(time.as_nanos() as u64).ok();
            if self.slowest.get(SLOWEST - 1).is_none_or(|&(_, quickest)| time > quickest) {
                self.slowest.push((case, time));
                self.slowest.sort_by_key(|&(_, time)| Reverse(time));
                self.slowest.truncate(SLOWEST);
            }
        }
    }

    /// The time within which this percentage of the cases was solved.
    pub fn percentile(&self, percent: f64) -> Duration {
        Duration::from_nanos(self.nanos.value_at_percentile(percent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_and_the_slowest_cases_follow_the_times() {
        let mut times = CaseTimes::default();
        times.add((1..=100).map(|case| (case, Duration::from_nanos(case * 37 % 101))).collect());
        assert_eq!([50.0, 99.0].map(|percent| times.percentile(percent).as_nanos()), [50, 99]);
        assert_eq!(times.slowest.iter().map(|&(case, _)| case).collect::<Vec<_>>(), [30, 60, 90, 19, 49]);
    }
}

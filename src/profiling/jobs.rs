//! The jobs that `profile` runs and times.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;

use crate::game_core::Context;
use crate::pipeline::{FramedCase, Job, Opened, Worked};

/// How many of the slowest cases are named.
const SLOWEST: usize = 5;

/// Wraps another job, and adds the times of each batch to its output.
pub struct Clocked<J>(pub J);

/// A batch's output, with the time spent on its cases (`working`) and on formatting their results (`finishing`).
pub struct Lap<T> {
    pub cases: u64,
    pub working: Duration,
    pub finishing: Duration,
    pub output: T,
}

impl<J: Job> Job for Clocked<J> {
    type Item = J::Item;
    type Output = Lap<J::Output>;

    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<J::Item> {
        self.0.case(case, context)
    }

    fn many(&self, file: &Opened, codes: &[u8], context: &mut Context<'_>, items: &mut Vec<J::Item>) -> usize {
        self.0.many(file, codes, context, items)
    }

    fn finish(&self, file: &Opened, worked: Worked<J::Item>) -> (Self::Output, usize) {
        let start = Instant::now();
        let cases = worked.items.len() as u64;
        let working = worked.time;
        let (output, bytes) = self.0.finish(file, worked);
        (Lap { cases, working, finishing: start.elapsed(), output }, bytes)
    }
}

/// Parses each case, and does not solve it.
pub struct Parse;

impl Job for Parse {
    type Item = ();
    type Output = Vec<()>;

    fn case(&self, case: &FramedCase<'_>, _: &mut Context<'_>) -> Option<()> {
        case.file.game.is_sound(case.record).then_some(())
    }

    fn finish(&self, _: &Opened, worked: Worked<()>) -> (Vec<()>, usize) {
        worked.into_items()
    }
}

/// Times each case by itself.
pub struct EachCase;

impl Job for EachCase {
    type Item = (u64, Duration);
    type Output = Vec<Self::Item>;

    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<Self::Item> {
        let start = Instant::now();
        case.file.game.solve(case.record, context).map(|_| (case.number, start.elapsed()))
    }

    fn finish(&self, _: &Opened, worked: Worked<Self::Item>) -> (Self::Output, usize) {
        worked.into_items()
    }
}

/// A histogram of the cases' times, to three significant digits.
pub struct CaseTimes {
    nanos: Histogram<u64>,
    /// The number and the time of each of the slowest cases, slowest first.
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

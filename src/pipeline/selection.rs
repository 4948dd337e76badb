//! Which cases of an input to work on.

use std::ops::RangeInclusive;
use std::sync::Arc;

/// A set of case numbers. The default is all of them.
#[derive(Clone, Debug)]
pub struct Selection {
    /// The ranges are sorted, and neither overlap nor touch.
    ranges: Arc<[RangeInclusive<u64>]>,
    /// Whether to read on after the last selected case.
    to_the_end: bool,
}

impl Default for Selection {
    fn default() -> Self {
        Self::of([1..=u64::MAX])
    }
}

impl Selection {
    /// The cases in any of these ranges. Reading stops after the last.
    pub fn of(ranges: impl IntoIterator<Item = RangeInclusive<u64>>) -> Self {
        let mut sorted: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        sorted.sort_by_key(|range| *range.start());
        let mut ranges: Vec<RangeInclusive<u64>> = Vec::new();
        for range in sorted {
            match ranges.last_mut() {
                Some(last) if *range.start() <= last.end().saturating_add(1) => {
                    *last = *last.start()..=*last.end().max(range.end())
                }
                _ => ranges.push(range),
            }
        }
        Self { ranges: ranges.into(), to_the_end: false }
    }

    /// Selects no case, but still reads the whole input, so that its cases are counted.
    pub fn count_only() -> Self {
        Self { ranges: Arc::default(), to_the_end: true }
    }

    /// The selected ranges. They are sorted, and neither overlap nor touch.
    pub fn ranges(&self) -> &[RangeInclusive<u64>] {
        &self.ranges
    }

    /// How many of the first `cases` are selected.
    pub fn count_among(&self, cases: u64) -> u64 {
        self.ranges.iter().map(|range| cases.min(*range.end()).saturating_sub(range.start() - 1)).sum()
    }

    /// Divides the cases of all inputs into `count` nearly equal shards, and returns what shard `index` (from 1)
    /// selects of each input, or `None` where it selects nothing. `cases` has each input's number of cases. The shard
    /// with an input's last case reads to the end of that input, so that it finds any fault there.
    pub fn shard(index: u64, count: u64, cases: &[u64]) -> Vec<Option<Self>> {
        // An input without cases still has to be read by one shard.
        let sizes = cases.iter().map(|&cases| u128::from(cases.max(1)));
        let total: u128 = sizes.clone().sum();
        let [start, end] = [index - 1, index].map(|index| total * u128::from(index) / u128::from(count));
        let part = |before: &mut u128, size: u128| {
            let [skipped, last] = [start, end].map(|edge| edge.saturating_sub(*before).min(size) as u64);
            *before += size;
            let range_end = if u128::from(last) == size { u64::MAX } else { last };
            Some((skipped < last).then(|| Self::of([skipped + 1..=range_end])))
        };
        sizes.scan(0, part).collect()
    }

    /// Whether `case` is selected, and how many consecutive cases from `case` on have the same answer. `None` if no
    /// later case is wanted, so that reading can stop.
    pub(super) fn run_from(&self, case: u64) -> Option<(bool, u64)> {
        match self.ranges.get(self.ranges.partition_point(|range| *range.end() < case)) {
            Some(range) if range.contains(&case) => Some((true, range.end() - case + 1)),
            Some(range) => Some((false, range.start() - case)),
            None => self.to_the_end.then_some((false, u64::MAX)),
        }
    }
}

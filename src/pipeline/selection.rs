//! Which cases of an input to work on.

use std::ops::RangeInclusive;

/// A set of case numbers. The default is all of them.
#[derive(Clone, Debug)]
pub struct Selection {
    /// In order, and apart from each other.
    ranges: Vec<RangeInclusive<u64>>,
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
                Some(last) if range.start() <= last.end() => *last = *last.start()..=*last.end().max(range.end()),
                _ => ranges.push(range),
            }
        }
        Self { ranges, to_the_end: false }
    }

    /// No case, though the whole input is split.
    pub fn count_only() -> Self {
        Self { ranges: Vec::new(), to_the_end: true }
    }

    /// Slice `index`, from 1, of `count` nearly equal ones of an input with this many `cases`. The last slice is open,
    /// so that it meets any fault at the end of the input.
    pub fn shard(index: u64, count: u64, cases: u64) -> Self {
        let edge = |index: u64| (u128::from(cases) * u128::from(index) / u128::from(count)) as u64;
        Self::of([edge(index - 1) + 1..=if index == count { u64::MAX } else { edge(index) }])
    }

    /// Whether `case` is selected, and for how many cases from it that stays so. `None` if reading can stop.
    pub(super) fn run_from(&self, case: u64) -> Option<(bool, u64)> {
        match self.ranges.get(self.ranges.partition_point(|range| *range.end() < case)) {
            Some(range) if range.contains(&case) => Some((true, range.end() - case + 1)),
            Some(range) => Some((false, range.start() - case)),
            None => self.to_the_end.then_some((false, u64::MAX)),
        }
    }
}

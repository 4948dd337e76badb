//! Counting verdicts, and formatting counts.

use std::fmt;
use std::ops::AddAssign;

use strum::EnumCount;

use crate::game_core::Verdict;
use crate::games::GAMES;

/// How many cases had each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    verdicts: [u64; Verdict::COUNT],
    /// Cases that could not be evaluated.
    pub invalid: u64,
}

impl Tally {
    /// Counts one case.
    #[inline]
    pub fn add(&mut self, verdict: Verdict) {
        self.verdicts[verdict as usize] += 1;
    }

    /// The cases with this verdict.
    pub fn of(&self, verdict: Verdict) -> u64 {
        self.verdicts[verdict as usize]
    }

    /// All cases.
    pub fn total(&self) -> u64 {
        self.verdicts.iter().sum::<u64>() + self.invalid
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.verdicts = std::array::from_fn(|index| self.verdicts[index] + other.verdicts[index]);
        self.invalid += other.invalid;
    }
}

/// Writes a line such as `3 cases: 1 alice, 0 bob, 2 tie`. Each game that occurs has all its verdicts listed.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups = GAMES.iter().map(|game| game.verdicts()).chain([&[Verdict::Unknown][..]]);
        let occurring = groups.filter(|group| group.iter().any(|&verdict| self.of(verdict) > 0));
        let counts = occurring.flatten().map(|&verdict| (self.of(verdict), verdict.name()));
        f.write_str(&count_of(self.total(), "case"))?;
        for (index, (count, name)) in counts.chain((self.invalid > 0).then_some((self.invalid, "invalid"))).enumerate()
        {
            write!(f, "{} {} {name}", if index == 0 { ":" } else { "," }, with_commas(count))?;
        }
        Ok(())
    }
}

/// A number with commas between its thousands.
pub fn with_commas(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), count % 1000),
    }
}

/// A count and a noun that takes `s` in the plural.
pub fn count_of(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", with_commas(count), if count == 1 { "" } else { "s" })
}

/// A count of items, and the first few of those items.
#[derive(Clone, Debug)]
pub struct Listed<T> {
    pub count: u64,
    pub first: Vec<T>,
}

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self { count: 0, first: Vec::new() }
    }
}

impl<T> Listed<T> {
    /// How many items are kept.
    pub const FEW: usize = 10;

    pub fn push(&mut self, item: T) {
        self.count += 1;
        if self.first.len() < Self::FEW {
            self.first.push(item);
        }
    }

    /// The kept items, each formatted by `word`, such as `3, 17, ...`.
    pub fn worded(&self, word: impl Fn(&T) -> String) -> String {
        let more = (self.count > self.first.len() as u64).then(|| "...".to_owned());
        self.first.iter().map(word).chain(more).collect::<Vec<_>>().join(", ")
    }
}

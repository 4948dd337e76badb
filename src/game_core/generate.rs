//! Making cases.

use std::ops::RangeInclusive;

use super::{Dice, DiceLanes, Verdict};

/// A kind of test set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Family {
    /// A shuffled deck, or uniformly random moves
    Uniform,
    /// Sparrow hands close to winning
    Ready,
    /// Sparrow deals of few kinds, so that claims abound
    Dense,
    /// Each verdict equally often
    Balanced,
    /// The cases that cost a plain search most
    Hard,
    /// The cases that catch most wrong solutions, the most valuable first
    Killer,
}

/// What a [grown](Generate::grow) case has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// The case's verdict.
    pub verdict: Verdict,
    /// The *depth*, if `--draws` chooses one. A win takes exactly this many draws. A tie has at least this many wall
    /// tiles, and a first discard that loses.
    pub draws: Option<u8>,
}

/// A generated input that `profile` times. It has the same bytes in every release.
pub struct Workload {
    /// The workload's name in reports.
    pub name: &'static str,
    /// A family whose bytes never change.
    pub family: Family,
    /// The extent of every case.
    pub extent: u8,
    /// The number of cases, which is enough for some tens of milliseconds on one thread.
    pub cases: u64,
}

/// A game's ways to make records of a given [extent](super::Game::extent).
pub trait Generate {
    /// The inputs that `profile` times when no file is named.
    fn workloads(&self) -> &'static [Workload];

    /// Whether the statement allows extra spaces and blank lines in a test.
    fn allows_extra_space(&self) -> bool {
        false
    }

    /// The tokens in a record of this extent.
    fn tokens_at(&self, extent: u8) -> usize;

    /// The extents to use for a family: those `asked` for, or the family's default. An error says why the family cannot
    /// be made. `is_filtered` says that every case will also be solved under some misreadings, which is slower.
    fn extents(
        &self,
        family: Family,
        asked: Option<RangeInclusive<u8>>,
        is_filtered: bool,
    ) -> Result<RangeInclusive<u8>, String>;

    /// The verdicts that can occur at an extent. A larger extent never has fewer.
    fn possible(&self, extent: u8) -> &'static [Verdict];

    /// A random record of the family. For `Balanced` and `Killer`, which select their cases, it is only a candidate.
    fn sample(&self, family: Family, extent: u8, dice: &mut Dice) -> Vec<u8>;

    /// Fills `records` with what [`Generate::sample`] gives for each of the random streams in `dice`, one record after
    /// the other. Returns false if the game has no such way to make the family.
    fn sample_lanes(&self, _family: Family, _extent: u8, _dice: &mut DiceLanes, _records: &mut [u8]) -> bool {
        false
    }

    /// One attempt to make a record with `verdict`, which has to be possible at `extent`. The caller checks the result.
    fn aim(&self, verdict: Verdict, extent: u8, dice: &mut Dice) -> Option<Vec<u8>>;

    /// Whether [`Generate::aim`] is too slow at this extent, so that a balanced set has to use [`Generate::grow`].
    fn needs_growing(&self, _extent: u8) -> bool {
        false
    }

    /// One attempt to build a record that meets `goal`, for a game with a wall. The wall is at least as long as the goal's
    /// depth. The result needs no check. The work is added to `nodes`, and is the same on every machine.
    fn grow(&self, _goal: Goal, _wall: u8, _dice: &mut Dice, _nodes: &mut u64) -> Option<Vec<u8>> {
        None
    }

    /// A sound record that differs a little from this one.
    fn mutate(&self, record: &[u8], dice: &mut Dice) -> Vec<u8>;

    /// The sound records of a lower extent that are parts of this one, lowest first.
    fn parts(&self, _record: &[u8]) -> Vec<Vec<u8>> {
        Vec::new()
    }

    /// A sound record in the form that all ways of writing the same case share.
    fn canonical(&self, record: &[u8]) -> Vec<u8> {
        record.to_vec()
    }

    /// A sound record that is likely to catch some wrong solutions, for a killer set.
    fn candidate(&self, extents: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8>;

    /// Known records that together catch all the [rare](super::Target::rare) targets, the most useful first.
    fn rare_cases(&self) -> Vec<Vec<u8>> {
        Vec::new()
    }

    /// A random variation of a record, for the search that makes a killer set. It is sound, and may catch other wrong
    /// solutions than `record` does.
    fn vary(&self, record: &[u8], extents: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8>;
}

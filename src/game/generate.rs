//! Making cases.

use std::ops::RangeInclusive;

use super::{Dice, Verdict};

/// A kind of test set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Plain chance.
    Uniform,
    /// Hands close to winning.
    Ready,
    /// Few kinds of tile.
    Dense,
    /// Each verdict equally often.
    Balanced,
    /// What costs a plain search most.
    Hard,
    /// Cases that catch every misreading.
    Killer,
}

/// A game's ways to make records. A record's *extent* is its wall's length, or its cube's size.
pub trait Generate {
    /// The flag that sets the extent, without its dashes.
    fn extent_name(&self) -> &'static str;

    /// The extent of a sound record.
    fn extent(&self, record: &[u8]) -> u8;

    /// The extents to use for a family: those `asked` for, or its default. An error says why it cannot be made.
    /// `is_filtered` says that each case has to be misread as well.
    fn extents(
        &self,
        family: Family,
        asked: Option<RangeInclusive<u8>>,
        is_filtered: bool,
    ) -> Result<RangeInclusive<u8>, String>;

    /// The verdicts that can occur at an extent. A larger one never has fewer.
    fn possible(&self, extent: u8) -> &'static [Verdict];

    /// A record of the family. For `Balanced` and `Killer` it is only a likely candidate.
    fn sample(&self, family: Family, extent: u8, dice: &mut Dice) -> Vec<u8>;

    /// One try at a record with a possible verdict. The caller checks it.
    fn aim(&self, verdict: Verdict, extent: u8, dice: &mut Dice) -> Option<Vec<u8>>;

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
}

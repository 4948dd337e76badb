//! Playing by a wrong reading of the rules, as a faulty solution would.

use enumset::{EnumSet, EnumSetType};
use strum::EnumMessage;

use super::{Context, Verdict};

/// One way to get a game wrong.
#[derive(Clone, Copy, Debug)]
pub struct Misreading {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it gets wrong.
    pub about: &'static str,
}

impl Misreading {
    /// One for each variant of an enum: the variant's name, and its doc comment.
    pub fn list<E: EnumSetType + EnumMessage + Into<&'static str>>() -> Vec<Self> {
        let describe =
            |variant: E| Self { name: variant.into(), about: variant.get_documentation().unwrap_or_default() };
        EnumSet::<E>::all().iter().map(describe).collect()
    }
}

/// Some of a game's misreadings, by their places in its list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Misreadings(pub u32);

impl Misreadings {
    /// The one at `index`.
    pub const fn only(index: usize) -> Self {
        Self(1 << index)
    }

    /// Whether the one at `index` is among them.
    pub const fn has(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    /// As variants of the enum that the list was made from.
    pub fn variants<E: EnumSetType>(self) -> EnumSet<E> {
        EnumSet::from_u32_truncated(self.0)
    }

    /// Their places, in order.
    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..u32::BITS as usize).filter(move |&index| self.has(index))
    }
}

impl FromIterator<usize> for Misreadings {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        Self(indices.into_iter().fold(0, |all, index| all | 1 << index))
    }
}

/// What comes before a case in its input. A faulty solution can carry state over from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Preceding {
    /// The number of records.
    pub cases: u64,
    /// Their tokens.
    pub tokens: u64,
}

impl Preceding {
    /// With one more record.
    #[must_use]
    pub fn and(self, record: &[u8]) -> Self {
        Self { cases: self.cases + 1, tokens: self.tokens + record.len() as u64 }
    }
}

/// A game's known wrong readings.
pub trait Misread {
    /// All of them.
    fn misreadings(&self) -> &'static [Misreading];

    /// Whether solutions are known to have several at once.
    fn misreadings_combine(&self) -> bool;

    /// The verdict of a solution with the faults in `which`. `None` if the record is not sound.
    fn misread(
        &self,
        record: &[u8],
        which: Misreadings,
        before: Preceding,
        context: &mut Context<'_>,
    ) -> Option<Verdict>;

    /// Whether a sound record changes what such a solution says of later cases.
    fn carries_over(&self, _record: &[u8], _which: Misreadings) -> bool {
        false
    }

    /// The place of the misreading with this name.
    fn find_misreading(&self, name: &str) -> Option<usize> {
        self.misreadings().iter().position(|misreading| misreading.name == name)
    }
}

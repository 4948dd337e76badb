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

/// A set of a game's misreadings. Bit `i` stands for index `i` of `Misread::misreadings`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Misreadings(pub u32);

impl Misreadings {
    /// The set with only the misreading at `index`.
    pub const fn only(index: usize) -> Self {
        Self(1 << index)
    }

    /// Whether the set has the misreading at `index`.
    pub const fn has(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    /// The set as variants of the enum that was given to `Misreading::list`.
    pub fn variants<E: EnumSetType>(self) -> EnumSet<E> {
        EnumSet::from_u32_truncated(self.0)
    }

    /// The indices in the set, in order.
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
    /// The number of tokens in those records.
    pub tokens: u64,
}

impl Preceding {
    /// The counts after one more record.
    #[must_use]
    pub fn and(self, record: &[u8]) -> Self {
        Self { cases: self.cases + 1, tokens: self.tokens + record.len() as u64 }
    }
}

/// A game's known wrong readings.
pub trait Misread {
    /// All of the game's misreadings.
    fn misreadings(&self) -> &'static [Misreading];

    /// The rules that the game's named mistakes break. Each paragraph has a rule on its first line, and then the names
    /// of the mistakes that break the rule.
    fn broken_rules(&self) -> &'static str;

    /// Whether real solutions are known to have several misreadings at once.
    fn misreadings_combine(&self) -> bool;

    /// The verdict of a solution with the faults in `which`. `None` if the record is not sound.
    fn misread(
        &self,
        record: &[u8],
        which: Misreadings,
        before: Preceding,
        context: &mut Context<'_>,
    ) -> Option<Verdict>;

    /// Whether a valid record changes the answers that a solution with the faults in `which` gives to later cases.
    fn carries_over(&self, _record: &[u8], _which: Misreadings) -> bool {
        false
    }

    /// The index of the misreading with this name.
    fn find_misreading(&self, name: &str) -> Option<usize> {
        self.misreadings().iter().position(|misreading| misreading.name == name)
    }
}

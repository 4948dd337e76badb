//! What a game gives to its problem package.

use std::ops::RangeInclusive;

use super::Family;

/// The programs are C++.
pub struct Contents {
    pub title: &'static str,
    /// Paragraphs of one line each. `# ` starts a heading, and backticks mark what is typed. Outside those there is no
    /// character that LaTeX treats specially.
    pub statement: &'static str,
    /// It accepts just what `validate --strict` does. With the argument `tidy` it refuses any extra white space too.
    pub validator: &'static str,
    /// It checks the form of an answer file.
    pub answer_validator: &'static str,
    pub solution: &'static str,
    pub too_slow: &'static str,
    pub slips: &'static [Slip],
    pub groups: &'static [Group],
}

/// A wrong solution: the right one, with one piece of its text replaced.
pub struct Slip {
    pub name: &'static str,
    pub about: &'static str,
    pub right: &'static str,
    pub wrong: &'static str,
}

/// Tests of one family.
pub struct Group {
    /// The start of their paths in `data`.
    pub name: &'static str,
    pub family: Family,
    pub cases: u64,
    /// Walls or sizes, if not the family's default.
    pub extents: Option<RangeInclusive<u8>>,
}

/// A game that can be packaged.
pub trait Packaged {
    /// What its package holds.
    fn package(&self) -> &'static Contents;
}

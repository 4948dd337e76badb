//! What a game gives to its problem package.

use std::ops::RangeInclusive;

use super::Family;

/// The texts and the test groups of a game's package. The programs are C++ source.
pub struct Contents {
    pub title: &'static str,
    /// The statement, in paragraphs of one line each. `# ` starts a heading, and backticks mark literal input or
    /// output. Apart from that markup there is no character that LaTeX treats specially.
    pub statement: &'static str,
    /// A very small test, with the statement's own cases if it has any.
    pub sample: &'static str,
    /// The input validator. It accepts exactly what `validate --strict` does. With the argument `tidy` it also refuses
    /// any extra white space.
    pub validator: &'static str,
    /// A program that checks the form of an answer file.
    pub answer_validator: &'static str,
    pub solution: &'static str,
    /// A solution that exceeds the time limit.
    pub too_slow: &'static str,
    /// The solutions that give wrong answers.
    pub wrong_solutions: &'static [WrongSolution],
    pub groups: &'static [Group],
}

/// A wrong solution: the right one, with one piece of its text replaced.
pub struct WrongSolution {
    /// The name of the misreading that it has.
    pub name: &'static str,
    pub about: &'static str,
    /// The piece of the right solution to replace.
    pub right: &'static str,
    /// The text that replaces `right`.
    pub wrong: &'static str,
}

/// Tests of one family.
pub struct Group {
    /// The start of the tests' paths under `data`.
    pub name: &'static str,
    pub family: Family,
    pub cases: u64,
    /// The range of wall lengths or cube sizes, if not the family's default.
    pub extents: Option<RangeInclusive<u8>>,
}

/// A game that can be packaged.
pub trait Packaged {
    /// What the game's package holds.
    fn package(&self) -> &'static Contents;
}

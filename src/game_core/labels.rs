//! What can be said of a case beyond its verdict.

use super::context::{Context, Stopped};
use super::verdict::Verdict;

/// A column that can be added to the results of solving. It displays as, and parses from, its name.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::IntoStaticStr,
    strum::Display,
    strum::EnumString,
    strum::EnumCount,
    strum::VariantArray,
)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Label {
    /// The case on one line.
    Input,
    /// In Sparrow, the fewest wall tiles with which the winner can force the win.
    Draws,
    /// In Sparrow, each kind that seat 1 can discard first, with its verdict and draws.
    Moves,
}

/// The value of a label that takes a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Labelled<T> {
    /// The case has no such value, or the label was not asked for.
    #[default]
    Empty,
    /// The search ran out of time.
    Unknown,
    /// The value.
    Known(T),
}

impl<T> From<Result<Option<T>, Stopped>> for Labelled<T> {
    fn from(found: Result<Option<T>, Stopped>) -> Self {
        found.map_or(Self::Unknown, |value| value.map_or(Self::Empty, Self::Known))
    }
}

/// A first move, and what it leads to under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FirstMove {
    /// The move, as it is written in an input.
    pub name: &'static str,
    /// Who wins after it.
    pub verdict: Verdict,
    /// The fewest wall tiles with which the winner can force the win, or `None` for a tie.
    pub draws: Option<u8>,
}

/// The labels of one case. Those that were not asked for are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labels {
    /// See [`Label::Input`].
    pub input: String,
    /// See [`Label::Draws`].
    pub draws: Labelled<u8>,
    /// See [`Label::Moves`].
    pub moves: Labelled<Vec<FirstMove>>,
}

impl Labels {
    /// Whether some label ran out of time.
    pub(crate) fn has_unknown(&self) -> bool {
        self.draws == Labelled::Unknown || self.moves == Labelled::Unknown
    }
}

/// The labels that depend on a game's rules. A game in which nobody has a choice keeps the defaults.
pub trait Labelling {
    /// The value of [`Label::Draws`] for a sound record with this verdict.
    fn draws(&self, _record: &[u8], _verdict: Verdict, _context: &mut Context<'_>) -> Labelled<u8> {
        Labelled::Empty
    }

    /// The value of [`Label::Moves`] for a sound record.
    fn moves(&self, _record: &[u8], _context: &mut Context<'_>) -> Labelled<Vec<FirstMove>> {
        Labelled::Empty
    }
}

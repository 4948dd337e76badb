//! Certificates: verdicts that can be checked without trusting the search. `docs/certificates.md` has the format.
//!
//! A certificate is a list of [`Claim`]s, each of which says that one side wins or survives. A claim is backed by a
//! list of [`Lemma`]s.

mod check;
#[cfg(feature = "json")]
mod json;

pub use check::check;
#[cfg(feature = "json")]
pub use json::{MAX_LINE_BYTES, MEMORY_PER_BYTE, read_claim, write_claim};

use super::rules::{BySeat, Deal, Seat, Side, TileCounts};
use crate::game_core::Verdict;
use crate::input::Error;

/// A set of real positions in which `seat` is about to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Positions {
    pub seat: Seat,
    /// The tiles that have left the wall.
    pub drawn: usize,
    /// The sets that each seat still has to make.
    pub sets: BySeat<u8>,
    /// For a seat of the claim's side, tiles that its hand contains. For a seat of the other side, tiles that its hand
    /// lies within.
    pub hands: BySeat<TileCounts>,
    /// For a seat of the other side, tiles that its hand contains.
    pub holds: BySeat<TileCounts>,
}

/// One step of a claim's proof. It says that the claim holds in all of `positions`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lemma {
    pub positions: Positions,
    /// The indices of the earlier lemmas that this lemma relies on.
    pub hints: Vec<usize>,
}

/// If `wins` is true, the assertion that `side` can force a win with the first `draws` tiles of the wall. Otherwise,
/// the assertion that the other side cannot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub side: Side,
    pub wins: bool,
    pub draws: usize,
    pub lemmas: Vec<Lemma>,
}

/// What the true claims about one deal add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Established {
    winner: Option<Side>,
    /// For Alice and for Bob: whether the other side is shown to have no forced win on the whole wall.
    survives: [bool; 2],
}

impl Established {
    /// What a true claim establishes by itself.
    pub fn by(claim: &Claim, deal: &Deal) -> Self {
        let survives = [Side::Alice, Side::Bob].map(|side| side == claim.side && claim.draws == deal.wall_len());
        Self { winner: claim.wins.then_some(claim.side), survives }
    }

    /// What `self` and `other` establish together.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            winner: self.winner.or(other.winner),
            survives: [0, 1].map(|side| self.survives[side] || other.survives[side]),
        }
    }

    /// The verdict, if the claims settle it.
    pub fn verdict(self) -> Option<Verdict> {
        self.winner.map(Side::verdict).or((self.survives == [true; 2]).then_some(Verdict::Tie))
    }
}

/// The error message for claims that are true but give no verdict.
pub const NO_VERDICT: &str =
    "the claims give no verdict: that takes a `wins`, or a `survives` of the whole wall from each side";

/// A proof of a Sparrow deal's verdict, which [`Solver::prove`](crate::Solver::prove) makes.
///
/// With the feature `json`, which `cli` includes, it displays as and parses from the lines that `umpire prove` writes
/// for a file of one deal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate(pub(crate) Vec<Claim>);

impl Certificate {
    /// Checks the certificate, and returns the verdict that it proves for `deal`. The check shares no logic with the
    /// search.
    ///
    /// # Errors
    /// If a claim is false of this deal or is too costly to check, or if the claims give no verdict.
    pub fn verify(&self, deal: &Deal) -> Result<Verdict, Error> {
        let add = |known: Established, claim| check(claim, deal).map(|()| known.and(Established::by(claim, deal)));
        let known = self
            .0
            .iter()
            .try_fold(Established::default(), add)
            .map_err(|rejection| Error::invalid(None, rejection.cause))?;
        known.verdict().ok_or_else(|| Error::invalid(None, NO_VERDICT))
    }
}

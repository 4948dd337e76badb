//! The search's input and output types: [`Question`], [`Reply`] and [`Proof`].

pub mod lemmas;
pub mod range;

use crate::games::sparrow::rules::{Hand, Seat, Side, Tile};
use range::Range;

/// Can the attacker force a win with the first `horizon` tiles of the wall? The other side is the defender.
#[derive(Clone, Copy)]
pub struct Question {
    pub attacker: Side,
    pub horizon: u8,
}

/// The answer to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// This side can force a win: the attacker within the horizon, or the defender somewhere on the wall.
    Wins(Side),
    /// The attacker cannot force a win within the horizon.
    Holds,
}

/// The value of [`Proof::draws`] for a defender's strategy that holds only because the horizon ends the game.
pub const PAST_HORIZON: u8 = u8::MAX;

/// A reference to a set of lemmas in a [`LemmaStore`](lemmas::LemmaStore). A lemma is a proof that is kept for a
/// certificate. 0 is the empty set.
pub type Link = u32;

/// The conditions on the four hands under which one side's strategy wins. Each array is indexed by
/// [`Seat::within_side`].
#[derive(Clone, Copy, Debug)]
pub struct Proof {
    /// The tiles that each of the winner's two seats has to hold.
    pub tiles: [Hand; 2],
    /// The kinds among `tiles` that each seat wins with, claims with or passes to its partner. The seat holds the other
    /// kinds only to have a safe discard. This field serves to order the moves, and no verdict depends on it.
    pub used: [u64; 2],
    /// The hands that each of the loser's two seats may have.
    pub ranges: [Range; 2],
    /// How many wall tiles have been drawn, at worst, by the time the strategy wins, or [`PAST_HORIZON`].
    pub draws: u8,
    /// The lemmas that the proof relies on, if a certificate is being made.
    pub hints: Link,
}

impl Proof {
    /// The proof that puts no condition on any hand.
    pub const NOTHING: Self =
        Self { tiles: [Hand::EMPTY; 2], used: [0; 2], ranges: [Range::ALL; 2], draws: 0, hints: 0 };

    /// The tiles that `seat`, which is on the winning side, has to hold.
    #[inline]
    pub fn tiles_of(&mut self, seat: Seat) -> &mut Hand {
        &mut self.tiles[seat.within_side()]
    }

    /// The range of `seat`, which is on the losing side.
    #[inline]
    pub fn range(&mut self, seat: Seat) -> &mut Range {
        &mut self.ranges[seat.within_side()]
    }

    /// Requires the winning `seat` to hold one more copy of `tile`.
    #[inline]
    pub fn add(&mut self, seat: Seat, tile: Tile) {
        *self.tiles_of(seat) = self.tiles_of(seat).plus(tile.bit());
    }

    /// Marks `kinds` as [used](Self::used) by the winning `seat`.
    #[inline]
    pub fn mark_used(&mut self, seat: Seat, kinds: u64) {
        self.used[seat.within_side()] |= kinds;
    }
}

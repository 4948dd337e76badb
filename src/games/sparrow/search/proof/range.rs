//! The hands of one losing seat that a proof covers.
//!
//! The same refutation beats most choices of useless discards. One proof with a range covers all of those choices. A
//! proof about the *present* hand alone, which is the hand that the search has at this node, would have to be found
//! again for each choice.
//!
//! A range starts as all that the seat could have kept. It shrinks on the way back up the tree, until it allows no win
//! and no claim that the proof did not examine.

use crate::games::sparrow::rules::{Hand, Seat, Tile};
use crate::games::sparrow::search::order::MoveHistory;
use crate::games::sparrow::search::seat_state::SeatState;
use crate::games::sparrow::search::waits::waits;

/// Every hand of legal size that has no tile outside `within`, and has all the tiles of `holds`.
///
/// A range always covers each legal hand within the seat's present hand. So the present hand lies inside `within` and
/// has all of `holds`, and `holds` is empty while the present hand has more tiles than a legal hand.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub within: Hand,
    pub holds: Hand,
    /// A mask with all the waits of `within`. It may have other kinds too.
    waits: u64,
}

impl Range {
    /// Every hand.
    pub const ALL: Self = Self::new(Hand::from_masks([!0; 4]), Hand::EMPTY);

    #[inline]
    pub const fn new(within: Hand, holds: Hand) -> Self {
        Self { within, holds, waits: !0 }
    }

    /// Whether the range contains each legal hand that is a part of the `present` hand.
    #[inline(always)]
    pub fn covers(&self, present: &SeatState) -> bool {
        present.hand.beyond(&self.within) | self.holds.beyond(&present.hand) == 0
            && (self.holds.at_least(1) == 0 || present.surplus() == 0)
    }

    /// The intersection of two ranges.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        Self {
            within: self.within.intersection(other.within),
            holds: self.holds.union(other.holds),
            waits: self.waits & other.waits,
        }
    }

    /// Steps back over a discard or a claim: the range becomes the hands that are in the old range once they give up
    /// `copies` of `tile`.
    #[inline]
    pub fn before_giving_up(&mut self, tile: Tile, copies: usize) {
        for _ in 0..copies {
            *self = Self::new(self.within.plus(tile.bit()), self.holds.plus(tile.bit() & self.holds.at_least(1)));
        }
    }

    /// Steps back over a draw: the range becomes the hands that are in the old range once they draw `tile`.
    #[inline]
    pub fn before_drawing(&mut self, tile: Tile) {
        (self.within, self.holds) = (self.within.minus(tile.bit()), self.holds.minus(tile.bit()));
    }

    /// Leaves out the hands that win on any of `kinds`. The `present` hand must not win on any of them.
    ///
    /// Such a win needs a tile that the present hand lacks, so dropping such a tile from `within` keeps the present
    /// hand in the range.
    #[inline]
    pub fn bar_wins(&mut self, kinds: u64, seat: Seat, present: &SeatState, history: &mut MoveHistory) {
        while self.waits & kinds != 0 && self.within != present.hand {
            self.waits = waits(&self.within, present.sets);
            if self.waits & kinds != 0 {
                let part = self.within.winning_part(present.sets, Tile::lowest(self.waits & kinds));
                let blamed = history.blame(seat, part.beyond(&present.hand)).bit();
                self.within = self.within.capped(blamed, part.minus(blamed));
            }
        }
    }

    /// Leaves out the hands that could make a Pong or a Kong of one of `kinds` which the `present` hand cannot make. A
    /// single copy may always stay, since it allows no claim.
    #[inline]
    pub fn bar_claims(&mut self, kinds: u64, present: &SeatState) {
        if present.sets > 0 {
            self.within = self.within.capped(kinds, present.hand.union(Hand::EMPTY.plus(kinds)));
        }
    }

    /// The subset of `kinds` that some hand in the range could win on or claim.
    #[inline]
    pub fn takeable(&mut self, kinds: u64, sets: u8) -> u64 {
        if self.waits & kinds != 0 {
            self.waits = waits(&self.within, sets);
        }
        kinds & (self.waits | if sets > 0 { self.within.at_least(2) } else { 0 })
    }
}

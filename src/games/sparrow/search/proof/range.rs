//! The hands of one losing seat that a proof covers.
//!
//! The same refutation beats most choices of useless discards. A range says so once, where a proof about the present
//! hand alone would have to be found again for each choice. A range starts as all that the seat could have kept. It is
//! narrowed on the way back up the tree, until it allows no win and no claim that the proof did not examine.

use crate::games::sparrow::rules::{Hand, Seat, Tile};
use crate::games::sparrow::search::order::MoveHistory;
use crate::games::sparrow::search::seat_state::SeatState;
use crate::games::sparrow::search::waits::waits;

/// Every hand of legal size that lies `within` one hand and `holds` another.
///
/// A range always covers each legal hand within the seat's present hand. So the present hand lies inside `within` and
/// has all of `holds`, and `holds` is empty while the present hand has spare tiles.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub within: Hand,
    pub holds: Hand,
    /// The waits of `within`, and perhaps more.
    waits: u64,
}

impl Range {
    /// Every hand.
    pub const ALL: Self = Self::new(Hand::from_masks([!0; 4]), Hand::EMPTY);

    #[inline]
    pub const fn new(within: Hand, holds: Hand) -> Self {
        Self { within, holds, waits: !0 }
    }

    /// Whether the range contains each legal hand within the `present` one.
    #[inline(always)]
    pub fn covers(&self, present: &SeatState) -> bool {
        present.hand.beyond(&self.within) | self.holds.beyond(&present.hand) == 0
            && (self.holds.at_least(1) == 0 || present.surplus() == 0)
    }

    /// The intersection of two ranges.
    #[inline]
    pub fn meet(&self, other: &Self) -> Self {
        Self {
            within: self.within.meet(other.within),
            holds: self.holds.union(other.holds),
            waits: self.waits & other.waits,
        }
    }

    /// Steps back over a discard or a claim: the range becomes the hands that enter it by giving up `copies` of `tile`.
    #[inline]
    pub fn before_giving_up(&mut self, tile: Tile, copies: usize) {
        for _ in 0..copies {
            *self = Self::new(self.within.plus(tile.bit()), self.holds.plus(tile.bit() & self.holds.at_least(1)));
        }
    }

    /// Steps back over a draw: the range becomes the hands that enter it by drawing `tile`.
    #[inline]
    pub fn before_drawing(&mut self, tile: Tile) {
        (self.within, self.holds) = (self.within.minus(tile.bit()), self.holds.minus(tile.bit()));
    }

    /// Leaves out the hands that win on any of `kinds`. The `present` hand must not win on any of them.
    ///
    /// Such a win needs a tile that the present hand lacks, so dropping one of those from `within` keeps the present
    /// hand in.
    #[inline]
    pub fn bar_wins(&mut self, kinds: u64, seat: Seat, present: &SeatState, history: &mut MoveHistory) {
        while self.waits & kinds != 0 && self.within != present.hand {
            self.waits = waits(&self.within, present.sets);
            if self.waits & kinds != 0 {
                let part = self.within.winning_part(present.sets, Tile::lowest(self.waits & kinds));
                let blamed = history.blame(seat, part.beyond(&present.hand)).bit();
                self.within = self.within.cut(blamed, part.minus(blamed));
            }
        }
    }

    /// Leaves out the hands that could make a Pong or a Kong of one of `kinds` which the `present` hand cannot make. A
    /// single copy may always stay, since it allows no claim.
    #[inline]
    pub fn bar_claims(&mut self, kinds: u64, present: &SeatState) {
        if present.sets > 0 {
            self.within = self.within.cut(kinds, present.hand.union(Hand::EMPTY.plus(kinds)));
        }
    }

    /// Those of `kinds` that some hand in the range could win on or claim.
    #[inline]
    pub fn takes(&mut self, kinds: u64, sets: u8) -> u64 {
        if self.waits & kinds != 0 {
            self.waits = waits(&self.within, sets);
        }
        kinds & (self.waits | if sets > 0 { self.within.at_least(2) } else { 0 })
    }
}

//! One seat's tiles during the search.

use super::waits::waits;
use crate::games::sparrow::rules::{Hand, Tile};

/// Marks waits that have not been worked out.
const UNKNOWN: u64 = !0;

/// One seat's concealed tiles.
#[derive(Clone, Copy)]
pub struct SeatState {
    pub hand: Hand,
    /// The hand, plus every tile that the seat has discarded in this line of play.
    pub could_hold: Hand,
    /// Sets still to be made: three, less those laid out.
    pub sets: u8,
    /// The cached result of [`Self::waits`], or [`UNKNOWN`].
    waits: u64,
}

impl SeatState {
    #[inline]
    pub fn new(hand: Hand, sets: u8) -> Self {
        Self { hand, could_hold: hand, sets, waits: UNKNOWN }
    }

    /// The kinds that the seat wins on.
    #[inline]
    pub fn waits(&mut self) -> u64 {
        if self.waits == UNKNOWN {
            self.waits = waits(&self.hand, self.sets);
        }
        self.waits
    }

    /// The kinds that the seat may claim. A legal hand with no set to make is one tile, and can claim nothing.
    #[inline]
    pub fn claims(&self) -> u64 {
        if self.sets > 0 { self.hand.at_least(2) } else { 0 }
    }

    /// How many more tiles the seat has than a legal hand has between turns.
    #[inline]
    pub fn surplus(&self) -> u32 {
        self.hand.size() - self.legal_size()
    }

    /// How many tiles a legal hand has between turns.
    #[inline]
    pub fn legal_size(&self) -> u32 {
        3 * u32::from(self.sets) + 1
    }

    /// The state after drawing `tile`.
    #[inline]
    pub fn with(&self, tile: Tile) -> Self {
        Self {
            hand: self.hand.plus(tile.bit()),
            could_hold: self.could_hold.plus(tile.bit()),
            sets: self.sets,
            waits: UNKNOWN,
        }
    }

    /// The state after discarding `tile`. Fewer tiles cannot have more waits, so a hand that had no waits still has
    /// none.
    #[inline]
    pub fn without(&self, tile: Tile) -> Self {
        Self { hand: self.hand.minus(tile.bit()), waits: if self.waits == 0 { 0 } else { UNKNOWN }, ..*self }
    }

    /// The state after laying out two or three `copies` of `tile`.
    #[inline]
    pub fn laying_out(&self, tile: Tile, copies: usize) -> Self {
        let less = |hand: Hand| if copies == 2 { hand.minus_two(tile.bit()) } else { hand.minus_three(tile.bit()) };
        Self { hand: less(self.hand), could_hold: less(self.could_hold), sets: self.sets - 1, waits: UNKNOWN }
    }
}

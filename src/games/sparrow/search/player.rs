//! One seat's tiles during the search.

use super::waits::waits;
use crate::games::sparrow::rules::{Hand, Tile};

/// Marks waits that have not been worked out.
const UNKNOWN: u64 = !0;

/// One seat's concealed tiles.
#[derive(Clone, Copy)]
pub struct Player {
    pub hand: Hand,
    /// The hand with all that it has discarded in this line of play.
    pub could_hold: Hand,
    /// Sets still to be made: three, less those laid out.
    pub sets: u8,
    waits: u64,
}

impl Player {
    #[inline]
    pub fn new(hand: Hand, sets: u8) -> Self {
        Self { hand, could_hold: hand, sets, waits: UNKNOWN }
    }

    /// The kinds that it wins on.
    #[inline]
    pub fn waits(&mut self) -> u64 {
        if self.waits == UNKNOWN {
            self.waits = waits(&self.hand, self.sets);
        }
        self.waits
    }

    /// The kinds that it may claim. A legal hand with no set to make is one tile, and can claim nothing.
    #[inline]
    pub fn claims(&self) -> u64 {
        if self.sets > 0 { self.hand.at_least(2) } else { 0 }
    }

    /// How many more tiles it has than a legal hand does between turns.
    #[inline]
    pub fn surplus(&self) -> u32 {
        self.hand.size() - 3 * u32::from(self.sets) - 1
    }

    /// After a draw.
    #[inline]
    pub fn with(&self, tile: Tile) -> Self {
        Self {
            hand: self.hand.plus(tile.bit()),
            could_hold: self.could_hold.plus(tile.bit()),
            sets: self.sets,
            waits: UNKNOWN,
        }
    }

    /// After a discard. Fewer tiles cannot have more waits.
    #[inline]
    pub fn without(&self, tile: Tile) -> Self {
        Self { hand: self.hand.minus(tile.bit()), waits: if self.waits == 0 { 0 } else { UNKNOWN }, ..*self }
    }

    /// After laying out two or three `copies` of a tile.
    #[inline]
    pub fn laying_out(&self, tile: Tile, copies: usize) -> Self {
        let less = |hand: Hand| if copies == 2 { hand.minus_two(tile.bit()) } else { hand.minus_three(tile.bit()) };
        Self { hand: less(self.hand), could_hold: less(self.could_hold), sets: self.sets - 1, waits: UNKNOWN }
    }
}

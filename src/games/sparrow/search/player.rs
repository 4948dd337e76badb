//! One seat's tiles during the search.

use crate::games::sparrow::rules::{Hand, Tile};

/// Marks waits that have not been worked out.
const UNKNOWN: u64 = !0;

/// One seat's concealed tiles.
#[derive(Clone, Copy)]
pub struct Player {
    pub hand: Hand,
    /// Sets still to be made: three, less those laid out.
    pub sets: u8,
    waits: u64,
}

impl Player {
    #[inline]
    pub fn new(hand: Hand, sets: u8) -> Self {
        Self { hand, sets, waits: UNKNOWN }
    }

    /// The kinds that it wins on.
    #[inline]
    pub fn waits(&mut self) -> u64 {
        if self.waits == UNKNOWN {
            self.waits = self.hand.waits(self.sets);
        }
        self.waits
    }

    /// The kinds that it may claim. A legal hand with no set to make is one tile, and can claim nothing.
    #[inline]
    pub fn claims(&self) -> u64 {
        if self.sets > 0 { self.hand.at_least(2) } else { 0 }
    }

    /// After a discard. Fewer tiles cannot have more waits.
    #[inline]
    pub fn without(&self, tile: Tile) -> Self {
        Self { hand: self.hand.minus(tile.bit()), sets: self.sets, waits: if self.waits == 0 { 0 } else { UNKNOWN } }
    }
}

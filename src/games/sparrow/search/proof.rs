//! What a winning strategy needs.

use crate::games::sparrow::rules::{Hand, Seat, Tile};

/// The `draws` of a defender's strategy that holds only because the horizon ends the game.
pub const PAST_HORIZON: u8 = u8::MAX;

/// The needs of the side that wins a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The tiles that each of its two seats has to hold.
    pub tiles: [Hand; 2],
    /// The most tiles that have left the wall when it wins, or [`PAST_HORIZON`].
    pub draws: u8,
}

impl Proof {
    /// No needs at all.
    pub const NOTHING: Self = Self { tiles: [Hand::EMPTY; 2], draws: 0 };
    /// The wall has run out.
    pub const SURVIVAL: Self = Self { draws: PAST_HORIZON, ..Self::NOTHING };

    /// The tiles that `seat`, one of the winner's, has to hold.
    #[inline]
    pub fn of(&mut self, seat: Seat) -> &mut Hand {
        &mut self.tiles[seat.within_side()]
    }

    /// `seat` needs one more such tile.
    #[inline]
    pub fn add(&mut self, seat: Seat, tile: Tile) {
        *self.of(seat) = self.of(seat).plus(tile.bit());
    }

    /// Also answers another choice of the loser's.
    #[inline]
    pub fn include(&mut self, other: &Self) {
        self.tiles = [self.tiles[0].union(other.tiles[0]), self.tiles[1].union(other.tiles[1])];
        self.draws = self.draws.max(other.draws);
    }
}

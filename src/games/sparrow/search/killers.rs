//! The move that last won at a like point of the game, which is tried first. No verdict depends on it.

use super::player::Player;
use crate::games::sparrow::rules::{BySeat, Hand, Seat, Tile};

/// The table has this many places for each tile of the wall, so that a short one costs little to set up.
const PLACES_PER_DRAW: usize = 512;

/// Two hashes of a choice. Both have the seat, the draws so far and the sets laid out. The first has the seat's hand too, and the
/// second only all that it could have kept, which more lines share.
#[derive(Clone, Copy)]
pub struct Point([u64; 2]);

impl Point {
    /// `seat` has to discard.
    #[inline]
    pub fn of_discard(players: &BySeat<Player>, seat: Seat, drawn: usize) -> Self {
        Self::of_offer(players, seat, drawn, Tile::BLANK)
    }

    /// `seat` may claim `tile`.
    #[inline]
    pub fn of_offer(players: &BySeat<Player>, seat: Seat, drawn: usize, tile: Tile) -> Self {
        let mix = |word: u64| word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let turn = (drawn << 8 | tile.position() << 2 | seat.index()) as u64;
        let turn = players.0.iter().fold(turn, |word, player| word << 2 | u64::from(player.sets));
        let hash = |hand: &Hand, which: u64| mix(mix(turn << 1 | which) ^ hand.at_least(1) ^ hand.at_least(2) << 24);
        Self([hash(&players[seat].hand, 0), hash(&players[seat].could_hold, 1)])
    }
}

/// For each hash, some of its bits and a tile. [`Tile::BLANK`] says that keeping every tile won, or that not claiming did.
pub struct Killers(Vec<(u8, Tile)>);

impl Killers {
    pub fn new(wall_len: usize) -> Self {
        Self(vec![(0, Tile::BLANK); PLACES_PER_DRAW * (wall_len + 1)])
    }

    /// The place of a hash, and the bits of it that are kept there.
    #[inline]
    fn place(&self, hash: u64) -> (usize, u8) {
        ((((hash >> 32) * self.0.len() as u64) >> 32) as usize, (hash >> 32) as u8)
    }

    /// The tile that was last discarded or claimed for a win at this point, if it is one of `tiles`.
    #[inline]
    pub fn get(&self, point: Point, tiles: u64) -> Option<Tile> {
        let (place, _) =
            point.0.into_iter().map(|hash| self.place(hash)).find(|&(place, tag)| self.0[place].0 == tag)?;
        Some(self.0[place].1).filter(|tile| tiles & tile.bit() != 0)
    }

    #[inline]
    pub fn set(&mut self, point: Point, tile: Tile) {
        for (place, tag) in point.0.map(|hash| self.place(hash)) {
            self.0[place] = (tag, tile);
        }
    }
}

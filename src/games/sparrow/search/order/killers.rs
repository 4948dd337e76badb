//! The killer heuristic: the move that last won in a similar position is tried first. No verdict depends on this.

use crate::games::sparrow::rules::{BySeat, Hand, Seat, Tile};
use crate::games::sparrow::search::seat_state::SeatState;

/// The table has this many slots for each tile of the wall, so that a short wall costs little to set up.
const SLOTS_PER_DRAW: usize = 512;

/// Two hashes of a position in which a seat has a choice. Both cover the seat, the draws so far and the sets laid out.
/// The first also covers the seat's hand. The second instead covers the tiles that the seat could have kept, so more
/// lines of play share that hash. Both count at most two copies of a kind.
#[derive(Clone, Copy)]
pub struct KillerKey([u64; 2]);

impl KillerKey {
    /// The key of the position in which `seat` has to discard.
    #[inline]
    pub fn of_discard(players: &BySeat<SeatState>, seat: Seat, drawn: usize) -> Self {
        Self::of_offer(players, seat, drawn, Tile::BLANK)
    }

    /// The key of the position in which `seat` may claim `tile`.
    #[inline]
    pub fn of_offer(players: &BySeat<SeatState>, seat: Seat, drawn: usize, tile: Tile) -> Self {
        let mix = |word: u64| word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let turn = (drawn << 8 | tile.bit_index() << 2 | seat.index()) as u64;
        let turn = players.0.iter().fold(turn, |word, player| word << 2 | u64::from(player.sets));
        let hash = |hand: &Hand, which: u64| mix(mix(turn << 1 | which) ^ hand.at_least(1) ^ hand.at_least(2) << 24);
        Self([hash(&players[seat].hand, 0), hash(&players[seat].could_hold, 1)])
    }
}

/// A hash table whose slots hold a tag from the hash and the killer tile. [`Tile::BLANK`] says that keeping every tile
/// won, or that not claiming won.
pub struct Killers(Vec<(u8, Tile)>);

impl Killers {
    pub fn new(wall_len: usize) -> Self {
        Self(vec![(0, Tile::BLANK); SLOTS_PER_DRAW * (wall_len + 1)])
    }

    /// The index of a hash's slot, and the tag that the slot stores for that hash.
    #[inline]
    fn slot(&self, hash: u64) -> (usize, u8) {
        ((((hash >> 32) * self.0.len() as u64) >> 32) as usize, (hash >> 32) as u8)
    }

    /// The tile that was last discarded or claimed for a win under this key, if that tile is one of `tiles`. The key's
    /// second hash is used only if the first has no slot with its tag.
    #[inline]
    pub fn get(&self, killer_key: KillerKey, tiles: u64) -> Option<Tile> {
        let (index, _) =
            killer_key.0.into_iter().map(|hash| self.slot(hash)).find(|&(index, tag)| self.0[index].0 == tag)?;
        Some(self.0[index].1).filter(|tile| tiles & tile.bit() != 0)
    }

    #[inline]
    pub fn set(&mut self, killer_key: KillerKey, tile: Tile) {
        for (index, tag) in killer_key.0.map(|hash| self.slot(hash)) {
            self.0[index] = (tag, tile);
        }
    }
}

//! Which discard to try first. No verdict depends on it.

use crate::games::sparrow::rules::{BySeat, MAX_WALL, Seat, Tile};

/// The discards that have won so far.
#[derive(Clone)]
pub struct Order {
    /// How often each has, for each seat.
    wins: BySeat<[u32; 40]>,
    /// The last that did, for each seat after each draw.
    killers: [BySeat<Tile>; MAX_WALL + 1],
}

impl Default for Order {
    fn default() -> Self {
        Self { wins: BySeat([[0; 40]; 4]), killers: [BySeat([Tile::BLANK; 4]); MAX_WALL + 1] }
    }
}

impl Order {
    /// The one of `tiles` that last won at this point of the game.
    #[inline]
    pub fn killer(&self, seat: Seat, drawn: usize, tiles: u64) -> Option<Tile> {
        Some(self.killers[drawn][seat]).filter(|tile| tiles & tile.bit() != 0)
    }

    /// The most promising of `tiles`.
    #[inline]
    pub fn best(&self, seat: Seat, drawn: usize, tiles: u64) -> Tile {
        let most_often = || Tile::each(tiles).max_by_key(|tile| self.wins[seat][tile.position()]);
        self.killer(seat, drawn, tiles).or_else(most_often).unwrap_or(Tile::BLANK)
    }

    /// A discard has won.
    #[inline]
    pub fn reward(&mut self, seat: Seat, drawn: usize, tile: Tile) {
        self.wins[seat][tile.position()] = self.wins[seat][tile.position()].saturating_add(1);
        self.killers[drawn][seat] = tile;
    }

    /// Any spare tile has won.
    #[inline]
    pub fn forget_killer(&mut self, seat: Seat, drawn: usize) {
        self.killers[drawn][seat] = Tile::BLANK;
    }
}

/// The one of `tiles` that left the wall last. As a spare tile it has to be held for the shortest time, so a proof needs
/// the fewest tiles before that.
#[inline]
pub fn latest(drawn: &[Tile], tiles: u64) -> Tile {
    drawn.iter().copied().rfind(|tile| tiles & tile.bit() != 0).unwrap_or(Tile::lowest(tiles))
}

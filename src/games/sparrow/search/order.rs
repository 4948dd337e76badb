//! Which discard to try first. No verdict depends on it.

use crate::games::sparrow::rules::{BySeat, MAX_WALL, Seat, Tile};

/// The discards that have won so far.
pub struct Order {
    /// How often each has, for each seat.
    wins: BySeat<[u32; 40]>,
    /// How often a range has had to leave each out, for each seat.
    blames: BySeat<[u32; 40]>,
    /// The last that won, for each seat after each draw.
    killers: [BySeat<Tile>; MAX_WALL + 1],
}

impl Default for Order {
    fn default() -> Self {
        Self {
            wins: BySeat([[0; 40]; 4]),
            blames: BySeat([[0; 40]; 4]),
            killers: [BySeat([Tile::BLANK; 4]); MAX_WALL + 1],
        }
    }
}

impl Order {
    /// The one of `tiles` that last won at this point of the game.
    #[inline]
    pub fn killer(&self, seat: Seat, drawn: usize, tiles: u64) -> Option<Tile> {
        Some(self.killers[drawn][seat]).filter(|tile| tiles & tile.bit() != 0)
    }

    /// The most promising of `tiles`: it has often won, and its seat has seldom had a use for it.
    #[inline]
    pub fn best(&self, seat: Seat, tiles: u64) -> Tile {
        let count = |counts: &BySeat<[u32; 40]>, tile: Tile| u64::from(counts[seat][tile.position()]) + 1;
        let is_better = |tile: Tile, best: Tile| {
            count(&self.blames, tile) * count(&self.wins, best) < count(&self.blames, best) * count(&self.wins, tile)
        };
        Tile::each(tiles).reduce(|best, tile| if is_better(tile, best) { tile } else { best }).unwrap_or(Tile::BLANK)
    }

    /// The one of `tiles` that a range should leave out. Taking the same one each time keeps the ranges alike, and so wide.
    #[inline]
    pub fn blame(&mut self, seat: Seat, tiles: u64) -> Tile {
        let blames = &mut self.blames[seat];
        let tile = Tile::each(tiles).max_by_key(|tile| blames[tile.position()]).unwrap_or(Tile::BLANK);
        blames[tile.position()] = blames[tile.position()].saturating_add(1);
        tile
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

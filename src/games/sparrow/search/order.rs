//! Which discard to try first. No verdict depends on it.

use crate::games::sparrow::rules::{BySeat, MAX_WALL, Seat, Tile};

/// What the search has learnt about the tiles.
pub struct Order {
    /// For each seat, how often a win has needed each kind, or a range has had to leave it out.
    uses: BySeat<[u32; 40]>,
    /// The discard that last won, for each seat after each draw.
    killers: [BySeat<Tile>; MAX_WALL + 1],
}

impl Default for Order {
    fn default() -> Self {
        Self { uses: BySeat([[0; 40]; 4]), killers: [BySeat([Tile::BLANK; 4]); MAX_WALL + 1] }
    }
}

impl Order {
    /// The one of `tiles` that last won at this point of the game.
    #[inline]
    pub fn killer(&self, seat: Seat, drawn: usize, tiles: u64) -> Option<Tile> {
        Some(self.killers[drawn][seat]).filter(|tile| tiles & tile.bit() != 0)
    }

    /// The most promising of `tiles`: the one that its seat has least often had a use for.
    #[inline]
    pub fn best(&self, seat: Seat, tiles: u64) -> Tile {
        Tile::each(tiles).min_by_key(|tile| self.uses[seat][tile.position()]).unwrap_or(Tile::BLANK)
    }

    /// `seat` has had a use for these kinds.
    #[inline]
    pub fn count_uses(&mut self, seat: Seat, tiles: u64) {
        for tile in Tile::each(tiles) {
            self.uses[seat][tile.position()] = self.uses[seat][tile.position()].saturating_add(1);
        }
    }

    /// The one of `tiles` that a range should leave out. Taking the same one each time keeps the ranges alike, and so wide.
    #[inline]
    pub fn blame(&mut self, seat: Seat, tiles: u64) -> Tile {
        let tile = Tile::each(tiles).max_by_key(|tile| self.uses[seat][tile.position()]).unwrap_or(Tile::BLANK);
        self.count_uses(seat, tile.bit());
        tile
    }

    /// A discard has won.
    #[inline]
    pub fn note_killer(&mut self, seat: Seat, drawn: usize, tile: Tile) {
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

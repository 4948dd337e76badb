//! Which discard to try first. No verdict depends on it.

use crate::games::sparrow::rules::{BySeat, Hand, MAX_WALL, Seat, Tile};

/// A count for each kind, by its position.
type Counts = [u64; 40];

/// What the search has learnt about the tiles.
pub struct Order {
    /// How often a win has needed a seat's first, second, third or fourth copy of a kind.
    needs: BySeat<[Counts; 4]>,
    /// How often a seat's range has had to leave a kind out.
    blames: BySeat<Counts>,
    /// The discard that last won, for each seat after each draw.
    killers: [BySeat<Tile>; MAX_WALL + 1],
}

impl Default for Order {
    fn default() -> Self {
        Self {
            needs: BySeat([[[0; 40]; 4]; 4]),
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

    /// The most promising of `tiles` to discard from `hand`: the one that its seat has least often had a use for.
    #[inline]
    pub fn best(&self, seat: Seat, hand: &Hand, tiles: u64) -> Tile {
        let uses = |tile: &Tile| {
            let other_copies = (2..=4).filter(|&count| hand.at_least(count) & tile.bit() != 0).count();
            self.blames[seat][tile.position()] + self.needs[seat][other_copies][tile.position()]
        };
        Tile::each(tiles).min_by_key(uses).unwrap_or(Tile::BLANK)
    }

    /// `seat` has needed these tiles for a win.
    #[inline]
    pub fn count_needs(&mut self, seat: Seat, tiles: &Hand) {
        for (counts, copy) in self.needs[seat].iter_mut().zip(1..) {
            Tile::each(tiles.at_least(copy)).for_each(|tile| counts[tile.position()] += 1);
        }
    }

    /// The one of `tiles` that a range should leave out. Taking the same one each time keeps the ranges alike, and so wide.
    #[inline]
    pub fn blame(&mut self, seat: Seat, tiles: u64) -> Tile {
        let blames = &mut self.blames[seat];
        let tile = Tile::each(tiles).max_by_key(|tile| blames[tile.position()]).unwrap_or(Tile::BLANK);
        blames[tile.position()] += 1;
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

//! The order of the discards that follow the [killer](super::killers). No verdict depends on it.

use crate::games::sparrow::rules::{BySeat, Hand, Seat, Tile};

/// A count for each kind, by its position.
type Counts = [u32; 40];

/// What the search has learnt about the tiles.
pub struct Order {
    /// How often a win has needed a seat's first, second, third or fourth copy of a kind.
    needs: BySeat<[Counts; 4]>,
    /// How often a seat's range has had to leave a kind out.
    blames: BySeat<Counts>,
    /// How often a seat has won by discarding a kind, after each number of draws.
    wins: Vec<BySeat<Counts>>,
}

impl Order {
    pub fn new(wall_len: usize) -> Self {
        let none = BySeat([[0; 40]; 4]);
        Self { needs: BySeat([none.0; 4]), blames: none, wins: vec![none; wall_len + 1] }
    }

    /// The most promising of `tiles` to discard from `hand`: its seat has seldom had a use for it, and it has often won here.
    #[inline]
    pub fn best(&self, seat: Seat, drawn: usize, hand: &Hand, tiles: u64) -> Tile {
        let cost = |tile: &Tile| {
            let other_copies = (2..=4).filter(|&count| hand.at_least(count) & tile.bit() != 0).count();
            let [blames, needs, wins] = [&self.blames[seat], &self.needs[seat][other_copies], &self.wins[drawn][seat]]
                .map(|counts| counts[tile.position()] as f32);
            // Positive floats are in the order of their bits.
            ((1.0 + blames + needs).powi(2) / (1.0 + wins)).to_bits()
        };
        Tile::each(tiles).min_by_key(cost).unwrap_or(Tile::BLANK)
    }

    /// Discarding `tile` has won.
    #[inline]
    pub fn count_win(&mut self, seat: Seat, drawn: usize, tile: Tile) {
        count(&mut self.wins[drawn][seat], tile);
    }

    /// `seat` has needed these tiles for a win.
    #[inline]
    pub fn count_needs(&mut self, seat: Seat, tiles: &Hand) {
        for (counts, copy) in self.needs[seat].iter_mut().zip(1..) {
            Tile::each(tiles.at_least(copy)).for_each(|tile| count(counts, tile));
        }
    }

    /// The one of `tiles` that a range should leave out. Taking the same one each time keeps the ranges alike, and so wide.
    #[inline]
    pub fn blame(&mut self, seat: Seat, tiles: u64) -> Tile {
        let blames = &mut self.blames[seat];
        let tile = Tile::each(tiles).max_by_key(|tile| blames[tile.position()]).unwrap_or(Tile::BLANK);
        count(blames, tile);
        tile
    }
}

#[inline]
fn count(counts: &mut Counts, tile: Tile) {
    counts[tile.position()] = counts[tile.position()].saturating_add(1);
}

/// The one of `tiles` that left the wall last. As a spare tile it has to be held for the shortest time, so a proof needs
/// the fewest tiles before that.
#[inline]
pub fn latest(drawn: &[Tile], tiles: u64) -> Tile {
    drawn.iter().copied().rfind(|tile| tiles & tile.bit() != 0).unwrap_or(Tile::lowest(tiles))
}

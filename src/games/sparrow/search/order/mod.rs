//! The history heuristic, which orders the discards that are tried after the [killer](killers). No verdict
//! depends on it.

pub mod killers;

use crate::games::sparrow::rules::{BySeat, Hand, Seat, Tile};

/// A count for each kind, indexed by [`Tile::bit_index`].
type CountByKind = [u32; 40];

/// What the search has learnt about the tiles.
pub struct MoveHistory {
    /// How often a win has needed a seat's first, second, third or fourth copy of a kind.
    needs: BySeat<[CountByKind; 4]>,
    /// How often [`Self::blame`] has chosen a kind for a seat's [range](super::proof::range::Range) to leave out.
    blames: BySeat<CountByKind>,
    /// How often a seat has won by discarding a kind, after each number of draws.
    wins: Vec<BySeat<CountByKind>>,
}

impl MoveHistory {
    pub fn new(wall_len: usize) -> Self {
        let none = BySeat([[0; 40]; 4]);
        Self { needs: BySeat([none.0; 4]), blames: none, wins: vec![none; wall_len + 1] }
    }

    /// The most promising of `tiles` to discard from `hand`: a tile that the seat's wins have seldom needed, that its
    /// ranges have seldom had to leave out, and whose discard has often won after this many draws.
    #[inline]
    pub fn best(&self, seat: Seat, drawn: usize, hand: &Hand, tiles: u64) -> Tile {
        let cost = |tile: &Tile| {
            let other_copies = (2..=4).filter(|&count| hand.at_least(count) & tile.bit() != 0).count();
            let [blames, needs, wins] = [&self.blames[seat], &self.needs[seat][other_copies], &self.wins[drawn][seat]]
                .map(|counts| counts[tile.bit_index()] as f32);
            // Positive floats are in the order of their bits.
            ((1.0 + blames + needs).powi(2) / (1.0 + wins)).to_bits()
        };
        Tile::each(tiles).min_by_key(cost).unwrap_or(Tile::BLANK)
    }

    /// Records that discarding `tile` has won.
    #[inline]
    pub fn count_win(&mut self, seat: Seat, drawn: usize, tile: Tile) {
        count(&mut self.wins[drawn][seat], tile);
    }

    /// Records that `seat` has needed these tiles for a win.
    #[inline]
    pub fn count_needs(&mut self, seat: Seat, tiles: &Hand) {
        for (counts, copy) in self.needs[seat].iter_mut().zip(1..) {
            Tile::each(tiles.at_least(copy)).for_each(|tile| count(counts, tile));
        }
    }

    /// Chooses which of `tiles` a range should leave out, and counts the choice. Choosing the same kind each time keeps
    /// the ranges alike, so their intersections stay wide.
    #[inline]
    pub fn blame(&mut self, seat: Seat, tiles: u64) -> Tile {
        let blames = &mut self.blames[seat];
        let tile = Tile::each(tiles).max_by_key(|tile| blames[tile.bit_index()]).unwrap_or(Tile::BLANK);
        count(blames, tile);
        tile
    }
}

#[inline]
fn count(counts: &mut CountByKind, tile: Tile) {
    counts[tile.bit_index()] = counts[tile.bit_index()].saturating_add(1);
}

/// The kind in `tiles` that left the wall last, or the lowest kind if none of them was drawn. The latest tile has to be
/// held for the shortest time before it is discarded, so the proof demands the fewest tiles of the earlier positions.
#[inline]
pub fn latest(drawn: &[Tile], tiles: u64) -> Tile {
    drawn.iter().copied().rfind(|tile| tiles & tile.bit() != 0).unwrap_or(Tile::lowest(tiles))
}

/// The kinds in `tiles` that are `preferred`, or all of `tiles` if none is.
#[inline]
pub fn preferring(preferred: u64, tiles: u64) -> u64 {
    if tiles & preferred != 0 { tiles & preferred } else { tiles }
}

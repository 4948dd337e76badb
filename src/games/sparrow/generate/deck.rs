//! Dealing tiles without exceeding the four copies of a kind.

use crate::game_core::Dice;
use crate::games::sparrow::rules::{COPIES, DEALT, KINDS, MAX_WALL, Tile, record_of};

pub const DECK_SIZE: usize = DEALT + MAX_WALL;

/// All the tiles. The first `taken` of them have been dealt, in that order, and the rest are still available.
pub struct Deck {
    pub tiles: [Tile; DECK_SIZE],
    pub taken: usize,
}

impl Deck {
    pub fn new() -> Self {
        const SORTED: [Tile; DECK_SIZE] = {
            let mut tiles = [Tile::from_index(0); DECK_SIZE];
            let mut index = 0;
            while index < DECK_SIZE {
                tiles[index] = Tile::from_index(index / COPIES as usize);
                index += 1;
            }
            tiles
        };
        Self { tiles: SORTED, taken: 0 }
    }

    /// A deck from which four hands have been taken, each up to `most_missing` tiles from a win.
    pub fn with_near_wins(most_missing: usize, dice: &mut Dice) -> Self {
        let mut deck = Self::new();
        for _ in 0..4 {
            deck.take_near_win(1 + dice.below(most_missing), dice);
        }
        deck
    }

    /// Takes one copy of `tile`. Returns false if none is left.
    pub fn take(&mut self, tile: Tile) -> bool {
        let Some(at) = self.tiles[self.taken..].iter().position(|&left| left == tile) else { return false };
        self.tiles.swap(self.taken, self.taken + at);
        self.taken += 1;
        true
    }

    /// Takes all of these tiles, or none.
    pub fn take_all(&mut self, tiles: &[Tile]) -> bool {
        let before = self.taken;
        let is_taken = tiles.iter().all(|&tile| self.take(tile));
        self.taken = if is_taken { self.taken } else { before };
        is_taken
    }

    /// Takes `count` random tiles.
    pub fn take_any(&mut self, count: usize, dice: &mut Dice) {
        dice.shuffle_front(&mut self.tiles[self.taken..], count);
        self.taken += count;
    }

    /// Takes a hand of ten: a winning hand of eleven tiles, less `missing` of them, filled up with random tiles.
    pub fn take_near_win(&mut self, missing: usize, dice: &mut Dice) {
        let start = self.taken;
        while self.taken < start + 9 {
            if dice.below(3) == 0 {
                self.take_all(&[Tile::from_index(dice.below(KINDS)); 3]);
            } else {
                let low = 9 * dice.below(3) + dice.below(7);
                self.take_all(&[low, low + 1, low + 2].map(Tile::from_index));
            }
        }
        while !self.take_all(&[Tile::from_index(dice.below(KINDS)); 2]) {}
        dice.shuffle(&mut self.tiles[start..self.taken]);
        self.taken -= missing;
        self.take_any(missing - 1, dice);
    }

    pub fn record(&self) -> Vec<u8> {
        record_of(&self.tiles[..self.taken])
    }
}

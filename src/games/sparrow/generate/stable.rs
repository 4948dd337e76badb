//! The families that give the same bytes in every release. The random numbers that they take, and the order in which
//! they take them, must not change. Golden tests pin the bytes.

use super::deck::Deck;
use crate::game_core::Dice;
#[cfg(feature = "tools")]
use crate::game_core::{DiceLanes, LANES};
use crate::games::sparrow::rules::{COPIES, DEALT, KINDS, Tile, record_of};

pub fn uniform(wall: usize, dice: &mut Dice) -> Vec<u8> {
    let mut deck = Deck::new();
    deck.take_any(DEALT + wall, dice);
    deck.record()
}

/// Makes a [`uniform`] deal from each of the random streams, or *lanes*, in `dice`. The records fill `records`, one
/// after the other.
#[cfg(feature = "tools")]
pub fn uniform_lanes(wall: usize, dice: &mut DiceLanes, records: &mut [u8]) {
    use super::deck::DECK_SIZE;

    // The tiles' codes. The deck is padded so that any byte is an index, which spares the swaps their bounds checks.
    const SORTED: [u8; 256] = {
        let mut codes = [0; 256];
        let mut index = 0;
        while index < DECK_SIZE {
            codes[index] = Tile::from_index(index / COPIES as usize).code();
            index += 1;
        }
        codes
    };
    let mut decks = [SORTED; LANES];
    for index in 0..(DEALT + wall) as u8 {
        let choices = dice.below(DECK_SIZE as u32 - u32::from(index));
        for (deck, choice) in decks.iter_mut().zip(choices) {
            deck.swap(index.into(), (index + choice as u8).into());
        }
    }
    for (record, deck) in records.chunks_exact_mut(DEALT + 1 + wall).zip(&decks) {
        record[..DEALT].copy_from_slice(&deck[..DEALT]);
        record[DEALT] = wall as u8;
        record[DEALT + 1..].copy_from_slice(&deck[DEALT..DEALT + wall]);
    }
}

pub fn ready(wall: usize, dice: &mut Dice) -> Vec<u8> {
    near_wins(4, wall, dice)
}

/// A deal in which each hand is up to `most_missing` tiles from a win. About half of the wall tiles are chosen to be
/// the same kind as a dealt tile, or the kind next to it.
pub fn near_wins(most_missing: usize, wall: usize, dice: &mut Dice) -> Vec<u8> {
    let mut deck = Deck::with_near_wins(most_missing, dice);
    for _ in 0..wall {
        let near = (deck.tiles[dice.below(DEALT)].index() + KINDS - 1 + dice.below(3)) % KINDS;
        if dice.below(2) == 0 || !deck.take(Tile::from_index(near)) {
            deck.take_any(1, dice);
        }
    }
    deck.record()
}

/// A deal from the tiles of one suit and five honors. Further kinds are used only if the wall needs them.
pub fn dense(wall: usize, dice: &mut Dice) -> Vec<u8> {
    let suit = dice.below(3);
    let mut honors: [usize; 7] = std::array::from_fn(|honor| 27 + honor);
    dice.shuffle(&mut honors);
    let kinds = (9 * suit..9 * suit + 9).chain(honors).chain((9..27).map(|kind| (9 * suit + kind) % 27));
    let count = (DEALT + wall).div_ceil(COPIES.into()).max(14);
    let mut tiles: Vec<Tile> = kinds.take(count).flat_map(|kind| [Tile::from_index(kind); COPIES as usize]).collect();
    dice.shuffle_front(&mut tiles, DEALT + wall);
    record_of(&tiles[..DEALT + wall])
}

//! Making deals.
//!
//! `uniform`, `ready` and `dense` give the same bytes in every release, so the draws that they make, and their order,
//! must not change. Golden tests pin them.

use std::ops::RangeInclusive;

use super::rules::{COPIES, DEALT, Deal, HAND_TILES, Hand, KINDS, MAX_WALL, STATEMENT_WALL, Tile, record_of};
use super::{Sparrow, mutants};
use crate::game::{Context, Dice, Family, Generate, Misreadings, Verdict};

const DECK: usize = DEALT + MAX_WALL;
/// The longest wall of the families that select cases with a plain search.
const MAX_SELECTED_WALL: u8 = 6;
/// The longest wall at which a plain search can check every case against an allowed misreading.
const MAX_FILTERED_WALL: u8 = 8;
/// A `hard` deal is the best of some samples, improved by some mutations, or any that costs this many nodes.
const HARD_SAMPLES: usize = 12;
const HARD_MUTATIONS: usize = 120;
const HARD_ENOUGH: u64 = 1 << 20;

/// The deck, with the tiles that have been taken at its front.
struct Deck {
    tiles: [Tile; DECK],
    taken: usize,
}

impl Deck {
    fn new() -> Self {
        const SORTED: [Tile; DECK] = {
            let mut tiles = [Tile::from_index(0); DECK];
            let mut place = 0;
            while place < DECK {
                tiles[place] = Tile::from_index(place / COPIES as usize);
                place += 1;
            }
            tiles
        };
        Self { tiles: SORTED, taken: 0 }
    }

    /// Takes one such tile, if there is one left.
    fn take(&mut self, tile: Tile) -> bool {
        let Some(at) = self.tiles[self.taken..].iter().position(|&left| left == tile) else { return false };
        self.tiles.swap(self.taken, self.taken + at);
        self.taken += 1;
        true
    }

    /// Takes all of these tiles, or none.
    fn take_all(&mut self, tiles: &[Tile]) -> bool {
        let before = self.taken;
        let is_taken = tiles.iter().all(|&tile| self.take(tile));
        self.taken = if is_taken { self.taken } else { before };
        is_taken
    }

    fn take_any(&mut self, count: usize, dice: &mut Dice) {
        dice.shuffle_front(&mut self.tiles[self.taken..], count);
        self.taken += count;
    }

    /// Takes a hand that is a winning one less `missing` tiles, filled up by chance.
    fn take_near_win(&mut self, missing: usize, dice: &mut Dice) {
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

    fn record(&self) -> Vec<u8> {
        record_of(&self.tiles[..self.taken])
    }
}

fn uniform(wall: usize, dice: &mut Dice) -> Vec<u8> {
    let mut deck = Deck::new();
    deck.take_any(DEALT + wall, dice);
    deck.record()
}

fn ready(wall: usize, dice: &mut Dice) -> Vec<u8> {
    near_wins(4, wall, dice)
}

/// Every hand waits from the start, so that a discard often has several winners.
fn waiting(wall: usize, dice: &mut Dice) -> Vec<u8> {
    near_wins(1, wall, dice)
}

/// Each hand is up to `most_missing` tiles from a win, and half of the wall is next to, or the same as, a dealt tile.
fn near_wins(most_missing: usize, wall: usize, dice: &mut Dice) -> Vec<u8> {
    let mut deck = Deck::new();
    for _ in 0..4 {
        deck.take_near_win(1 + dice.below(most_missing), dice);
    }
    for _ in 0..wall {
        let near = (deck.tiles[dice.below(DEALT)].index() + KINDS - 1 + dice.below(3)) % KINDS;
        if dice.below(2) == 0 || !deck.take(Tile::from_index(near)) {
            deck.take_any(1, dice);
        }
    }
    deck.record()
}

/// One suit and five honors, and further kinds only if the wall needs them.
fn dense(wall: usize, dice: &mut Dice) -> Vec<u8> {
    let suit = dice.below(3);
    let mut honors: [usize; 7] = std::array::from_fn(|honor| 27 + honor);
    dice.shuffle(&mut honors);
    let kinds = (9 * suit..9 * suit + 9).chain(honors).chain((9..27).map(|kind| (9 * suit + kind) % 27));
    let count = (DEALT + wall).div_ceil(COPIES.into()).max(14);
    let mut tiles: Vec<Tile> = kinds.take(count).flat_map(|kind| [Tile::from_index(kind); COPIES as usize]).collect();
    dice.shuffle_front(&mut tiles, DEALT + wall);
    record_of(&tiles[..DEALT + wall])
}

/// Bob wins on one wall tile only if every discard of seat 1 feeds him. So his hands come first, and seat 1 gets
/// nothing but their waits.
fn cornered(dice: &mut Dice) -> Option<Vec<u8>> {
    let mut deck = Deck::new();
    let mut waits = 0;
    for hand in 0..2 {
        deck.take_near_win(1, dice);
        waits |= deck.tiles[hand * HAND_TILES..deck.taken].iter().copied().collect::<Hand>().waits(3);
    }
    let mut fatal: Vec<Tile> =
        deck.tiles[deck.taken..].iter().copied().filter(|tile| tile.bit() & waits != 0).collect();
    dice.shuffle(&mut fatal);
    deck.take_all(fatal.get(..=HAND_TILES)?);
    deck.take_near_win(1 + dice.below(4), dice);
    let [second, fourth, first, third] = [0, 10, 20, 31].map(|start| &deck.tiles[start..start + HAND_TILES]);
    Some(record_of(&[first, second, third, fourth, &deck.tiles[30..31]].concat()))
}

fn plain_cost(record: &[u8]) -> u64 {
    let mut context = Context { node_limit: Some(HARD_ENOUGH), ..Context::default() };
    Deal::from_record(record).map(|deal| mutants::verdict(&deal, Misreadings::default(), &mut context));
    context.effort.nodes
}

fn hard(wall: usize, dice: &mut Dice) -> Vec<u8> {
    let (mut best, mut best_cost) = (Vec::new(), 0);
    for step in 0..HARD_SAMPLES + HARD_MUTATIONS {
        let record =
            if step < HARD_SAMPLES { [ready, dense][step % 2](wall, dice) } else { Sparrow.mutate(&best, dice) };
        let cost = plain_cost(&record);
        if cost >= best_cost {
            (best, best_cost) = (record, cost);
        }
        if best_cost >= HARD_ENOUGH {
            break;
        }
    }
    best
}

impl Generate for Sparrow {
    fn extent_name(&self) -> &'static str {
        "wall"
    }

    fn extent(&self, record: &[u8]) -> u8 {
        record[DEALT]
    }

    fn extents(
        &self,
        family: Family,
        asked: Option<RangeInclusive<u8>>,
        is_filtered: bool,
    ) -> Result<RangeInclusive<u8>, String> {
        let mixes_verdicts = matches!(family, Family::Balanced | Family::Killer);
        let walls = asked.unwrap_or(if mixes_verdicts { 1 } else { STATEMENT_WALL }..=STATEMENT_WALL);
        match *walls.end() {
            wall if usize::from(wall) > MAX_WALL => Err(format!("a wall has at most {MAX_WALL} tiles")),
            0 if mixes_verdicts => {
                Err("with an empty wall every deal is a tie, and this family needs all three verdicts".to_owned())
            }
            wall if wall > MAX_SELECTED_WALL && (mixes_verdicts || family == Family::Hard) => Err(format!(
                "this family selects deals by searching them, so its wall has at most {MAX_SELECTED_WALL} tiles; \
                 uniform, ready and dense go up to {MAX_WALL}"
            )),
            wall if wall > MAX_FILTERED_WALL && is_filtered => Err(format!(
                "--allow takes a plain search of every deal, so the wall has at most {MAX_FILTERED_WALL} tiles"
            )),
            _ => Ok(walls),
        }
    }

    fn possible(&self, wall: u8) -> &'static [Verdict] {
        if wall == 0 { &[Verdict::Tie] } else { &[Verdict::Alice, Verdict::Bob, Verdict::Tie] }
    }

    fn sample(&self, family: Family, wall: u8, dice: &mut Dice) -> Vec<u8> {
        let make = match family {
            Family::Uniform => uniform,
            Family::Ready | Family::Balanced => ready,
            Family::Dense => dense,
            Family::Hard => hard,
            // A dense deal costs a plain search several times what the others do.
            Family::Killer if dice.below(16) == 0 => dense,
            Family::Killer => [ready, ready, waiting][dice.below(3)],
        };
        make(wall.into(), dice)
    }

    fn aim(&self, verdict: Verdict, wall: u8, dice: &mut Dice) -> Option<Vec<u8>> {
        if verdict == Verdict::Bob && wall == 1 {
            (0..100).find_map(|_| cornered(dice))
        } else {
            Some(ready(wall.into(), dice))
        }
    }

    /// Two tiles change places. One of them may be a tile that the deal does not use.
    fn mutate(&self, record: &[u8], dice: &mut Dice) -> Vec<u8> {
        let mut deck = Deck::new();
        deck.take_all(&Deal::from_record(record).as_ref().map(Deal::tiles).unwrap_or_default());
        let others = if dice.below(2) == 0 { deck.taken } else { DECK };
        deck.tiles.swap(dice.below(deck.taken), dice.below(others));
        deck.record()
    }

    /// The deal with a prefix of its wall, or without one tile of it.
    fn parts(&self, record: &[u8]) -> Vec<Vec<u8>> {
        let (dealt, wall) = (&record[..DEALT], &record[DEALT + 1..]);
        let prefixes = (0..wall.len()).map(|len| wall[..len].to_vec());
        let gaps = (1..wall.len()).map(|after| [&wall[..after - 1], &wall[after..]].concat());
        prefixes.chain(gaps).map(|wall| [dealt, &[wall.len() as u8], &wall].concat()).collect()
    }

    fn canonical(&self, record: &[u8]) -> Vec<u8> {
        let mut record = record.to_vec();
        record[..DEALT].chunks_mut(HAND_TILES).for_each(<[u8]>::sort_unstable);
        record
    }
}

//! Deals for a killer set to choose from. The hands and the wall share many kinds, so that wins and claims are
//! frequent.

use std::ops::RangeInclusive;

use crate::game_core::{Dice, Family, Generate, Verdict};
use crate::games::sparrow::Sparrow;
use crate::games::sparrow::rules::{DEALT, Deal, HAND_TILES, Hand, KINDS, Tile, TileCounts, record_of};

fn any_kind(dice: &mut Dice) -> Tile {
    Tile::from_index(dice.below(KINDS))
}

fn one_of<T: Copy>(items: &[T], dice: &mut Dice) -> T {
    items[dice.below(items.len())]
}

/// The kind `step` places after `tile`. The order runs straight through the suits and the honors, as it does in a
/// careless solution.
fn shifted(tile: Tile, step: isize) -> Tile {
    Tile::from_index((tile.index() as isize + step).rem_euclid(KINDS as isize) as usize)
}

/// Three tiles that are a set, or now and then only look like one. Nearly half of the groups lie near `anchor`.
fn group(anchor: Tile, dice: &mut Dice) -> [Tile; 3] {
    let low = if dice.below(2) == 0 { shifted(anchor, dice.below(4) as isize - 2) } else { any_kind(dice) };
    let within_suit = |steps: [usize; 3]| {
        steps.map(|step| Tile::from_index((low.index() / 9 * 9 + (low.index() + step) % 9).min(KINDS - 1)))
    };
    match dice.below(24) {
        0..8 => [low; 3],
        8 => within_suit([0, 1, 3]),
        9 => within_suit([0, 1, 2]),
        10 => [0, 9, 18].map(|suit| Tile::from_index(suit + low.index() % 9)),
        11..14 => {
            let low = one_of(&[7, 8, 16, 17, 25, 26, 27, 28, 29, 30, 31], dice);
            [0, 1, 2].map(|step| Tile::from_index(low + step))
        }
        _ => [0, 1, 2].map(|step| Tile::from_index(low.index() % 27 / 9 * 9 + (low.index() % 9).min(6) + step)),
    }
}

/// A pair and two or three sets within five numbers of one suit, so that they share kinds.
fn overlapping(dice: &mut Dice) -> Vec<Tile> {
    let low = 9 * dice.below(3) + dice.below(5);
    let mut indices = vec![low + dice.below(5); 2];
    for _ in 0..2 + dice.below(3).min(1) {
        let start = low + dice.below(3);
        indices.extend(if dice.below(5) == 0 { [low + dice.below(5); 3] } else { [start, start + 1, start + 2] });
    }
    indices.into_iter().map(Tile::from_index).collect()
}

/// Ten tiles that are often one tile short of a win. Some of the hand's sets may instead be near misses, or a pair to
/// claim with and a random tile.
fn hand(dice: &mut Dice) -> Vec<Tile> {
    let anchor = any_kind(dice);
    let mut tiles = vec![anchor; 2];
    if dice.below(32) == 0 {
        // A pair in every suit and of honors, and one set.
        tiles = (0..4).flat_map(|suit| [Tile::from_index(9 * suit + dice.below(7)); 2]).collect();
    }
    if dice.below(6) == 0 {
        tiles = overlapping(dice);
    }
    while tiles.len() <= HAND_TILES {
        tiles.extend(if dice.below(4) == 0 {
            let pair = any_kind(dice);
            [pair, pair, any_kind(dice)]
        } else {
            group(anchor, dice)
        });
    }
    tiles.swap_remove(dice.below(tiles.len()));
    tiles
}

/// A tile that a random seat could use: one that would win, complete a set or be claimed, or that matches one of its
/// single tiles. If the seat has no tile of the chosen sort, the result is at most one kind away from a tile of the
/// deal.
fn useful_tile(tiles: &[Tile], dice: &mut Dice) -> Tile {
    let hand: Hand = tiles[dice.below(4) * HAND_TILES..][..HAND_TILES].iter().copied().collect();
    let kinds = match dice.below(8) {
        0 => hand.waits(3),
        1 => hand.waits(2),
        2 | 3 => hand.at_least(2),
        4 => hand.at_least(3),
        5 => hand.set_waits(),
        _ => hand.at_least(1) & !hand.at_least(2),
    };
    let kinds: Vec<_> = Tile::each(kinds).collect();
    if kinds.is_empty() { shifted(one_of(tiles, dice), dice.below(3) as isize - 1) } else { one_of(&kinds, dice) }
}

/// The deal's record, with any fifth copy replaced by a random tile. Each hand is shuffled, since solutions must not
/// rely on order.
fn legal_record(mut tiles: Vec<Tile>, dice: &mut Dice) -> Vec<u8> {
    let mut seen = Hand::EMPTY;
    for tile in &mut tiles {
        while seen.at_least(4) & tile.bit() != 0 {
            *tile = any_kind(dice);
        }
        seen = seen.plus(tile.bit());
    }
    tiles[..DEALT].chunks_mut(HAND_TILES).for_each(|hand| dice.shuffle(hand));
    record_of(&tiles)
}

/// The tiles of a deal in which two partners hold pairs of each other's single tiles, and so can claim back and forth
/// down to a lone pair.
fn claim_chain(wall: u8, dice: &mut Dice) -> Vec<Tile> {
    let mut kinds: Vec<Tile> = Tile::all().collect();
    let side = dice.below(2);
    dice.shuffle(&mut kinds);
    let last = kinds[6];
    let [first, second] = [&kinds[..3], &kinds[3..6]];
    let mut hands =
        [[first, first, second, &[last]].concat(), hand(dice), [second, second, first, &[last]].concat(), hand(dice)];
    hands.rotate_right(side);
    let mut tiles = hands.concat();
    (0..wall).for_each(|_| tiles.push(if dice.below(2) == 0 { any_kind(dice) } else { useful_tile(&tiles, dice) }));
    tiles
}

/// A new deal with a wall length in `walls`. Long walls come more often, since more rules can matter on them.
pub fn new_deal(walls: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
    let wall = if dice.below(4) == 0 { dice.within(walls) } else { dice.within(walls).max(dice.within(walls)) };
    match dice.below(16) {
        0 => Sparrow
            .aim(Verdict::Bob, 1, dice)
            .map(|record| vary(&record, walls, dice))
            .unwrap_or_else(|| new_deal(walls, dice)),
        1 | 2 => legal_record(claim_chain(wall, dice), dice),
        3..5 => Sparrow.sample(Family::Killer, wall, dice),
        _ => {
            let mut tiles: Vec<Tile> = (0..4).flat_map(|_| hand(dice)).collect();
            for _ in 0..dice.below(8) {
                let at = dice.below(DEALT);
                tiles[at] = useful_tile(&tiles, dice);
            }
            (0..wall).for_each(|_| tiles.push(useful_tile(&tiles, dice)));
            legal_record(tiles, dice)
        }
    }
}

/// The deal after one to three random [changes](change), with its wall cut or extended to a length in `walls`.
pub fn vary(record: &[u8], walls: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
    let mut tiles = Deal::from_record(record).as_ref().map(Deal::tiles).unwrap_or_default();
    for _ in 0..1 + dice.below(2) * dice.below(3) {
        change(&mut tiles, dice);
    }
    let wall = (tiles.len() - DEALT).clamp((*walls.start()).into(), (*walls.end()).into());
    tiles.resize_with(DEALT + wall, || any_kind(dice));
    legal_record(tiles, dice)
}

/// Moves every hand two seats on, and alters the deal so that seat 3 can Pong the first draw. Seat 3 then faces the
/// choice that was seat 1's first discard.
fn open_with_a_pong(tiles: &mut [Tile], dice: &mut Dice) {
    let hand: TileCounts = tiles[..HAND_TILES].iter().copied().chain([tiles[DEALT]]).collect();
    let rests: Vec<_> = (0..KINDS).flat_map(TileCounts::sets_from).filter_map(|set| hand.without(&set)).collect();
    if !rests.is_empty() {
        let rest = one_of(&rests, dice);
        let kind = any_kind(dice);
        tiles.iter_mut().zip(rest.tiles().chain([kind; 2])).for_each(|(old, new)| *old = new);
        tiles[DEALT] = kind;
        tiles[..DEALT].rotate_right(2 * HAND_TILES);
    }
}

/// Makes one random change to the tiles of a deal.
fn change(tiles: &mut Vec<Tile>, dice: &mut Dice) {
    // These are indices into `tiles`: of any tile, of a hand's first tile, and of a wall tile or the wall's end.
    let at = dice.below(tiles.len());
    let seat = dice.below(4) * HAND_TILES;
    let on_wall = DEALT + dice.below(tiles.len() - DEALT + 1);
    let tile = tiles[at];
    let other = useful_tile(tiles, dice);
    let rename = |tiles: &mut Vec<Tile>, name: &dyn Fn(usize) -> usize| {
        tiles.iter_mut().for_each(|tile| *tile = Tile::from_index(name(tile.index())))
    };
    let swapping = |first: usize, second: usize| {
        move |this: usize| {
            if this == first {
                second
            } else if this == second {
                first
            } else {
                this
            }
        }
    };
    match dice.below(35) {
        0..6 => tiles[at] = other,
        6 => tiles[at] = any_kind(dice),
        7 if tiles.len() > DEALT => _ = tiles.splice(tiles.len() - 1.., [other]),
        7..10 if on_wall < tiles.len() => tiles[on_wall] = other,
        7..11 => tiles.insert(on_wall, other),
        11 if on_wall < tiles.len() => _ = tiles.remove(on_wall),
        11 | 12 => {
            let second = dice.below(tiles.len());
            tiles.swap(at, second)
        }
        // Two or three of a kind for a seat to claim with.
        13..16 => {
            let count = 2 + dice.below(2);
            tiles[seat..seat + count].fill(tile);
        }
        // Three tiles that lie together in one hand become another group.
        16..19 => {
            tiles[seat..seat + HAND_TILES].sort();
            let start = seat + dice.below(HAND_TILES - 2);
            let anchor = tiles[seat + dice.below(HAND_TILES)];
            tiles[start..start + 3].copy_from_slice(&group(anchor, dice));
        }
        // A seat can Pong its partner's tile, and the fourth copy is on the wall.
        28 if on_wall < tiles.len() => {
            let kind = any_kind(dice);
            [seat, seat + 1, (seat + 2 * HAND_TILES) % DEALT, on_wall].into_iter().for_each(|at| tiles[at] = kind);
        }
        // A seat can Kong a tile that another seat draws and may have no use for.
        29 | 30 if on_wall < tiles.len() => {
            tiles[seat..seat + HAND_TILES].sort();
            let start = seat + dice.below(HAND_TILES - 2);
            let kind = any_kind(dice);
            [start, start + 1, start + 2, on_wall].into_iter().for_each(|at| tiles[at] = kind);
        }
        31 if tiles.len() > DEALT => open_with_a_pong(tiles, dice),
        19 | 32 => tiles[seat..seat + HAND_TILES].copy_from_slice(&hand(dice)),
        // Another copy of a seat's pair turns up, for the seat to claim.
        33 | 34 => {
            let hand: Hand = tiles[seat..seat + HAND_TILES].iter().copied().collect();
            if let Some(&held) = tiles[seat..seat + HAND_TILES].iter().find(|held| hand.at_least(2) & held.bit() != 0) {
                tiles[at] = held;
            }
        }
        // Every hand moves to the next seat. A tile is added for the new first seat, so the other hands keep their
        // draws.
        20 => {
            tiles[..DEALT].rotate_right(HAND_TILES);
            tiles.insert(DEALT, any_kind(dice));
        }
        // The reverse: every hand moves to the seat before, and the first wall tile is dropped.
        21 => {
            tiles[..DEALT].rotate_left(HAND_TILES);
            tiles.drain(DEALT..tiles.len().min(DEALT + 1));
        }
        // Two seats swap hands.
        22 => {
            let second = dice.below(4) * HAND_TILES;
            (0..HAND_TILES).for_each(|at| tiles.swap(seat + at, second + at));
        }
        // Two kinds, two honors or two suits swap names throughout the deal.
        23 | 24 => rename(tiles, &swapping(tile.index(), dice.below(KINDS))),
        25 => rename(tiles, &swapping(27 + dice.below(7), 27 + dice.below(7))),
        26 => {
            let suit = swapping(dice.below(3), dice.below(3));
            rename(tiles, &|index| 9 * suit(index / 9) + index % 9);
        }
        // The numbers of one suit may be mirrored, and may be rotated by one.
        _ => {
            let suit = dice.below(3);
            let step = one_of(&[0, 1, 8], dice);
            let mirrors = dice.below(2) == 0;
            rename(tiles, &|index| {
                if index / 9 == suit {
                    9 * suit + (if mirrors { 8 - index % 9 } else { index % 9 } + step) % 9
                } else {
                    index
                }
            });
        }
    }
}

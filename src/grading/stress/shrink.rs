//! Making a failing input small: the fewest cases first, then the shortest wall or the smallest cube.

use std::io;

use crate::game_core::{Dice, Family, Game, purpose};

/// A lone case is replaced from this many runs of this many fresh ones, at each lower extent.
const FRESH_RUNS: usize = 60;
const FRESH_PER_RUN: usize = 20;
/// A case that fails only together with others is replaced from this many, one to a run.
const FRESH_SINGLES: usize = 16;
/// Large cubes are slow to make and to run, so fewer are tried: about this many tokens to a run.
const TOKENS_PER_RUN: usize = 20_000;

type Records = Vec<Vec<u8>>;

/// Runs the program. `Some` is a failure of the kind that is being shrunk, with the place of the first case it fails.
type Fails<'a> = &'a mut dyn FnMut(&[Vec<u8>]) -> io::Result<Option<usize>>;

/// A smaller input that still `fails`, given one that fails first at the case in place `first`.
pub fn shrink(game: &dyn Game, records: Records, first: usize, seed: u64, fails: Fails<'_>) -> io::Result<Records> {
    let mut records = fewest(records, first, fails)?;
    let dice = &mut Dice::new(seed, purpose::SHRINKING, 0);
    for place in (0..records.len()).rev() {
        while let Some(smaller) = lower(game, &records, place, dice, fails)? {
            records[place] = smaller;
        }
    }
    let last = records.len() - 1;
    fewest(records, last, fails)
}

fn fewest(mut records: Records, first: usize, fails: Fails<'_>) -> io::Result<Records> {
    // A crash does not show which case caused it, so every case is tried alone, the likeliest first.
    let singles =
        std::iter::once(first).chain((0..records.len()).filter(|&place| place != first)).map(|place| vec![place]);
    let with_first = (0..first).rev().map(|earlier| vec![earlier, first]);
    let neighbours = (1..records.len()).filter(|&place| place != first).map(|place| vec![place - 1, place]);
    for places in singles.chain(with_first).chain(neighbours).filter(|places| places.len() < records.len()) {
        let few: Records = places.into_iter().map(|place| records[place].clone()).collect();
        if fails(&few)?.is_some() {
            return Ok(few);
        }
    }
    // Dropping one case at a time can stall on a bug that depends on parity, so neighbours are dropped together too.
    loop {
        let before = records.len();
        for width in [2, 1] {
            for start in (0..records.len()).rev() {
                if start + width <= records.len() && width < records.len() {
                    let rest = [&records[..start], &records[start + width..]].concat();
                    if fails(&rest)?.is_some() {
                        records = rest;
                    }
                }
            }
        }
        if records.len() == before {
            return Ok(records);
        }
    }
}

/// A record of a lower extent that can take the place of the one at `place`: a part of it, or else a fresh one.
fn lower(
    game: &dyn Game,
    records: &[Vec<u8>],
    place: usize,
    dice: &mut Dice,
    fails: Fails<'_>,
) -> io::Result<Option<Vec<u8>>> {
    let in_place = |record: &Vec<u8>| [&records[..place], std::slice::from_ref(record), &records[place + 1..]].concat();
    let parts = game.parts(&records[place]);
    for part in &parts {
        if fails(&in_place(part))?.is_some() {
            return Ok(Some(part.clone()));
        }
    }
    for extent in (0..game.extent(&records[place]))
        .filter(|&extent| game.extents(Family::Uniform, Some(extent..=extent), false).is_ok())
    {
        let near: Vec<_> = parts.iter().filter(|part| game.extent(part) == extent).collect();
        let mut fresh = || {
            let possible = game.possible(extent);
            match dice.below(3) {
                0 if !near.is_empty() => Some(game.mutate(near[dice.below(near.len())], dice)),
                1 => game.aim(possible[dice.below(possible.len())], extent, dice),
                _ => None,
            }
            .unwrap_or_else(|| game.sample(Family::Killer, extent, dice))
        };
        let fit = TOKENS_PER_RUN / fresh().len();
        let (runs, size) = if records.len() == 1 && fit > 1 {
            (FRESH_RUNS.min(fit), FRESH_PER_RUN.min(fit))
        } else {
            (FRESH_SINGLES.min(fit + 2), 1)
        };
        for _ in 0..runs {
            let candidates: Records = std::iter::repeat_with(&mut fresh).take(size).collect();
            let suspect = if size == 1 { Some(0) } else { fails(&candidates)? };
            for candidate in &candidates[suspect.unwrap_or(size)..] {
                if fails(&in_place(candidate))?.is_some() {
                    return Ok(Some(candidate.clone()));
                }
            }
        }
    }
    Ok(None)
}

//! Making a failing input small: the fewest cases first, then the shortest wall or the smallest cube.

use std::io;

use crate::game_core::{Dice, Family, Game, purpose};

/// To replace an input's only case, each lower extent gets at most this many runs of [`FRESH_PER_RUN`] newly generated
/// cases.
const FRESH_RUNS: usize = 60;
const FRESH_PER_RUN: usize = 20;
/// To replace one of several cases, or a very large case, each lower extent gets at most this many runs, each with one
/// newly generated case.
const FRESH_SINGLES: usize = 16;
/// Large cubes are slow to make and to run, so fewer are tried: about this many tokens to a run.
const TOKENS_PER_RUN: usize = 20_000;

type Records = Vec<Vec<u8>>;

/// Runs the program. If it fails in the way that is being shrunk, returns the index of the first case that it fails.
type Fails<'a> = &'a mut dyn FnMut(&[Vec<u8>]) -> io::Result<Option<usize>>;

/// A smaller input that still `fails`. `first` is the index of the first case of `records` that fails.
pub fn shrink(game: &dyn Game, records: Records, first: usize, seed: u64, fails: Fails<'_>) -> io::Result<Records> {
    let mut records = drop_cases(records, first, fails)?;
    let dice = &mut Dice::new(seed, purpose::SHRINKING, 0);
    for index in (0..records.len()).rev() {
        while let Some(smaller) = smaller_record(game, &records, index, dice, fails)? {
            records[index] = smaller;
        }
    }
    let last = records.len() - 1;
    drop_cases(records, last, fails)
}

/// Drops cases for as long as the rest still fail. `first` is the index of the likeliest culprit.
fn drop_cases(mut records: Records, first: usize, fails: Fails<'_>) -> io::Result<Records> {
    // A crash does not show which case caused it, so every case is tried alone, the likeliest first.
    let singles =
        std::iter::once(first).chain((0..records.len()).filter(|&index| index != first)).map(|index| vec![index]);
    let with_first = (0..first).rev().map(|earlier| vec![earlier, first]);
    let neighbours = (1..records.len()).filter(|&index| index != first).map(|index| vec![index - 1, index]);
    for indices in singles.chain(with_first).chain(neighbours).filter(|indices| indices.len() < records.len()) {
        let few: Records = indices.into_iter().map(|index| records[index].clone()).collect();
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

/// A record of a lower extent that can replace `records[index]` so that the input still fails. Parts of the old record
/// are tried first, and then newly generated records.
fn smaller_record(
    game: &dyn Game,
    records: &[Vec<u8>],
    index: usize,
    dice: &mut Dice,
    fails: Fails<'_>,
) -> io::Result<Option<Vec<u8>>> {
    let replaced_by =
        |record: &Vec<u8>| [&records[..index], std::slice::from_ref(record), &records[index + 1..]].concat();
    let parts = game.parts(&records[index]);
    for part in &parts {
        if fails(&replaced_by(part))?.is_some() {
            return Ok(Some(part.clone()));
        }
    }
    for extent in (0..game.extent(&records[index]))
        .filter(|&extent| game.extents(Family::Uniform, Some(extent..=extent), false).is_ok())
    {
        let parts_at_extent: Vec<_> = parts.iter().filter(|part| game.extent(part) == extent).collect();
        let mut new_record = || {
            let possible = game.possible(extent);
            match dice.below(3) {
                0 if !parts_at_extent.is_empty() => {
                    Some(game.mutate(parts_at_extent[dice.below(parts_at_extent.len())], dice))
                }
                1 => game.aim(possible[dice.below(possible.len())], extent, dice),
                _ => None,
            }
            .unwrap_or_else(|| game.sample(Family::Killer, extent, dice))
        };
        let fitting_cases = TOKENS_PER_RUN / new_record().len();
        let (runs, size) = if records.len() == 1 && fitting_cases > 1 {
            (FRESH_RUNS.min(fitting_cases), FRESH_PER_RUN.min(fitting_cases))
        } else {
            (FRESH_SINGLES.min(fitting_cases + 2), 1)
        };
        for _ in 0..runs {
            let candidates: Records = std::iter::repeat_with(&mut new_record).take(size).collect();
            let suspect = if size == 1 { Some(0) } else { fails(&candidates)? };
            for candidate in &candidates[suspect.unwrap_or(size)..] {
                if fails(&replaced_by(candidate))?.is_some() {
                    return Ok(Some(candidate.clone()));
                }
            }
        }
    }
    Ok(None)
}

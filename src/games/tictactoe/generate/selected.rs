//! The cube's [`Generate`], and the families that select their games. Unlike the [stable](super::stable) family, these
//! may improve from one release to the next.

use std::ops::RangeInclusive;

use super::candidates;
use super::stable::uniform;
use super::steering::{GamePlan, any_line};
use crate::game_core::{Dice, Family, Generate, Verdict, Workload};
use crate::games::tictactoe::TicTacToe;
use crate::games::tictactoe::rules::{MAX_SIZE, STATEMENT_SIZE, record_len};
use crate::games::tictactoe::solve::replay;

/// These sizes are small enough to read, and include every verdict and both odd and even n.
const DEFAULT_SIZES: RangeInclusive<u8> = 3..=8;
/// Swaps tried on the way to a draw, before starting afresh.
const DRAW_STEPS: usize = 2000;
/// A `hard` game is the one that is decided latest among this many samples.
const HARD_SAMPLES: usize = 16;

fn moves_of(record: &mut [u8]) -> &mut [[u8; 2]] {
    record[1..].as_chunks_mut().0
}

/// A game in which each of `players` is given a random line to fill. Where two of the lines cross, the cell goes to the
/// player who is listed first. `None` if the moves cannot be ordered that way.
fn steered(players: &[Verdict], size: u8, dice: &mut Dice) -> Option<Vec<u8>> {
    let mut plan = GamePlan::new(size);
    for &player in players {
        any_line(size.into(), dice).cells(size.into()).for_each(|cell| plan.colour(cell, player == Verdict::White));
    }
    plan.game(dice)
}

/// Tries to make a drawn game. It swaps random moves, and keeps each swap that does not raise the number of full lines.
fn drawn(size: u8, dice: &mut Dice) -> Option<Vec<u8>> {
    let mut record = uniform(size, dice);
    let mut full = replay::full_lines(&record)?;
    for _ in 0..DRAW_STEPS {
        if full == 0 {
            return Some(record);
        }
        let next = TicTacToe.mutate(&record, dice);
        if let Some(count) = replay::full_lines(&next).filter(|&count| count <= full) {
            (record, full) = (next, count);
        }
    }
    None
}

/// A game that is decided late, or drawn. A plain solution looks for a line after every move until it finds one, so a
/// later line costs it more.
fn hard(size: u8, dice: &mut Dice) -> Vec<u8> {
    let possible = TicTacToe.possible(size);
    let verdict = possible[dice.below(possible.len())];
    let count = if verdict == Verdict::Draw { 1 } else { HARD_SAMPLES };
    let tries = std::iter::repeat_with(|| TicTacToe.aim(verdict, size, dice)).take(8 * HARD_SAMPLES).flatten();
    let latest =
        tries.take(count).max_by_key(|record| replay::solve(record, true).and_then(|(_, winning_move)| winning_move));
    latest.unwrap_or_else(|| uniform(size, dice))
}

impl Generate for TicTacToe {
    fn candidate(&self, sizes: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
        candidates::fresh(sizes, dice)
    }

    fn vary(&self, record: &[u8], sizes: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
        candidates::vary(record, sizes, dice)
    }

    fn workloads(&self) -> &'static [Workload] {
        &[
            Workload { name: "cube-4", family: Family::Uniform, extent: 4, cases: 200_000 },
            Workload { name: "cube-30", family: Family::Uniform, extent: 30, cases: 400 },
        ]
    }

    fn tokens_at(&self, size: u8) -> usize {
        record_len(size)
    }

    fn extents(
        &self,
        family: Family,
        asked: Option<RangeInclusive<u8>>,
        _: bool,
    ) -> Result<RangeInclusive<u8>, String> {
        let sizes = asked.unwrap_or(match family {
            Family::Hard => STATEMENT_SIZE..=STATEMENT_SIZE,
            Family::Killer => 1..=STATEMENT_SIZE,
            _ => DEFAULT_SIZES,
        });
        match family {
            Family::Ready | Family::Dense => {
                Err("ready and dense are families of sparrow; tictactoe has uniform, balanced, hard and killer"
                    .to_owned())
            }
            _ if *sizes.start() == 0 || *sizes.end() > MAX_SIZE => {
                Err(format!("a cube's size is from 1 to {MAX_SIZE}"))
            }
            Family::Killer if *sizes.end() < 4 => {
                Err("a killer set has a draw, and no cube under size 4 has one".to_owned())
            }
            _ => Ok(sizes),
        }
    }

    fn possible(&self, size: u8) -> &'static [Verdict] {
        // Blue can win from n = 3 on, and a draw needs n = 4 or more.
        &[Verdict::White, Verdict::Blue, Verdict::Draw][..usize::from(size.clamp(2, 4) - 1)]
    }

    fn sample(&self, family: Family, size: u8, dice: &mut Dice) -> Vec<u8> {
        match family {
            Family::Hard => hard(size, dice),
            // Each player is given a line. A large cube hardly ever has one by chance, and `last-line-wins` shows only
            // in a game with a line of each colour.
            Family::Killer => {
                steered(&[Verdict::White, Verdict::Blue], size, dice).unwrap_or_else(|| uniform(size, dice))
            }
            _ => uniform(size, dice),
        }
    }

    fn aim(&self, verdict: Verdict, size: u8, dice: &mut Dice) -> Option<Vec<u8>> {
        if verdict == Verdict::Draw { drawn(size, dice) } else { steered(&[verdict], size, dice) }
    }

    fn mutate(&self, record: &[u8], dice: &mut Dice) -> Vec<u8> {
        let mut record = record.to_vec();
        let moves = moves_of(&mut record);
        moves.swap(dice.below(moves.len()), dice.below(moves.len()));
        record
    }
}

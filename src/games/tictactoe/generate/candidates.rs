//! Games for a killer set to choose from, and variations of them. Most have a planned winning line. Before it come
//! *near misses*, which only look like lines, and after it come rival lines.

use std::ops::RangeInclusive;

use super::stable::uniform;
use super::steering::{GamePlan, ORDINARY, any_line};
use crate::game_core::{Dice, Generate, Verdict};
use crate::games::tictactoe::TicTacToe;
use crate::games::tictactoe::mutants::apparent_lines::look_alikes;
use crate::games::tictactoe::rules::{Cell, Line};

/// A game above this size is large: it has room for many near misses, and hardly ever has a line by chance.
const LARGEST_SMALL: u8 = 8;

/// Picks a cube size. Most picks are small, since a large game costs as much as hundreds of small ones. Most of the
/// bigger picks (8 to 11, 17 and 18) are sizes that exceed a limit built into some wrong solution.
fn any_size(sizes: &RangeInclusive<u8>, dice: &mut Dice) -> u8 {
    let size = match dice.below(200) {
        0..2 => *sizes.end(),
        2 => dice.within(&(17..=18)),
        3..9 => dice.within(&(8..=11)),
        9..13 => dice.within(&(1..=2)),
        _ => dice.within(&(3..=7)),
    };
    if sizes.contains(&size) { size } else { dice.within(sizes).min(dice.within(sizes)) }
}

/// The cells of something that only looks like a line, and the cell that spoils it, if there is one.
fn near_miss(size: usize, dice: &mut Dice) -> (Vec<Cell>, Option<Cell>) {
    let line = any_line(size, dice);
    let alikes: Vec<_> = look_alikes(line, size).collect();
    if dice.below(3) == 0 && !alikes.is_empty() {
        let cells = alikes[dice.below(alikes.len())].1.clone();
        return (cells.map(|address| [address / size / size, address / size % size, address % size]).collect(), None);
    }
    let mut cells: Vec<_> = line.cells(size).collect();
    let gap = cells.remove([0, size - 1, dice.below(size)][dice.below(3)]);
    (cells, Some(gap))
}

/// The line of the same direction that lies farthest from cell 1 1 1.
fn farthest(line: Line, size: usize) -> Line {
    Line { start: [0, 1, 2].map(|axis| if line.step[axis] == 0 { size - 1 } else { line.start[axis] }), ..line }
}

/// A game that is planned around one random line. `None` if the moves cannot be ordered to follow the plan.
fn planned(size: u8, dice: &mut Dice) -> Option<Vec<u8>> {
    let side = usize::from(size);
    let mut plan = GamePlan::new(size);
    let is_white = dice.below(2) == 0;
    let is_large = size > LARGEST_SMALL;
    let line = any_line(side, dice);
    let line = if size > 20 && dice.below(4) > 0 { farthest(line, side) } else { line };
    let line: Vec<_> = line.cells(side).collect();
    // When the line is completed. 0: there is no line. 1: first of all, with no near misses. 2: at the very end. 3 to
    // 7: after the near misses, and before any rival lines.
    let timing = if is_large && dice.below(6) == 0 { 0 } else { dice.below(8) };
    // A plan with no line gives a draw, unless a line arises by chance.
    if timing > 0 {
        line.iter().for_each(|&cell| plan.colour(cell, is_white));
    }
    // A set has few large games, so each gets as many near misses as fit.
    let near_misses = if is_large { side * side / 6 } else { dice.below(side) };
    for _ in 0..near_misses * usize::from(timing != 1) {
        let (cells, gap) = near_miss(side, dice);
        // Among so many, a near miss without a gap of the other colour would often grow into a real line.
        let fits =
            gap.is_some_and(|gap| plan.allows(gap, is_white)) && cells.iter().all(|&cell| plan.allows(cell, !is_white));
        if is_large && !fits {
            continue;
        }
        gap.into_iter().for_each(|gap| plan.colour(gap, is_white));
        for cell in cells {
            plan.colour(cell, !is_white);
            plan.stage(cell, 1);
        }
    }
    for rival in 0..dice.below(4) * usize::from(timing > 2) {
        let cells: Vec<_> = any_line(side, dice).cells(side).collect();
        cells.iter().for_each(|&cell| plan.colour(cell, is_white == (rival == 2)));
        plan.stage(cells[dice.below(side)], ORDINARY + 2 + rival as u8);
    }
    let highest = line.iter().copied().max_by_key(|cell| cell[2])?;
    match timing {
        0 => {}
        1 => line.iter().for_each(|&cell| plan.stage(cell, 0)),
        2 => plan.stage(highest, u8::MAX),
        _ => {
            // In a large cube, the line mostly comes late.
            let is_late = is_large && timing > 3;
            line.iter().filter(|_| !is_late).for_each(|&cell| plan.stage(cell, 2));
            plan.stage(line[dice.below(side)], if is_late { ORDINARY + 1 } else { 3 });
        }
    }
    plan.game(dice)
}

/// Generates a candidate game from scratch. Most are planned around a winning line. A few are draws or random play.
pub fn fresh(sizes: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
    let size = any_size(sizes, dice);
    let drawn =
        ((4..=6).contains(&size) && dice.below(200) == 0).then(|| TicTacToe.aim(Verdict::Draw, size, dice)).flatten();
    drawn.or_else(|| planned(size, dice)).unwrap_or_else(|| uniform(size, dice))
}

/// Returns the game mirrored, played backwards, or with a move or two reordered. A large game is mostly planned afresh,
/// since few small changes matter there.
pub fn vary(record: &[u8], _: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
    let size = record[0];
    let mut record = record.to_vec();
    let moves: &mut [[u8; 2]] = record[1..].as_chunks_mut().0;
    let (first, second) = (dice.below(moves.len()), dice.below(moves.len()));
    match dice.below(16) {
        0 => moves.iter_mut().for_each(|pin| pin.reverse()),
        1 => moves.iter_mut().for_each(|pin| pin[first % 2] = size + 1 - pin[first % 2]),
        // Playing backwards turns the cube upside down.
        2 => moves.reverse(),
        3.. if size > LARGEST_SMALL => return planned(size, dice).unwrap_or(record),
        // Every move in between changes colour.
        3 => moves[first.min(second)..=first.max(second)].rotate_left(1),
        4..8 => moves.swap(first, (first + 1 + second % 4).min(moves.len() - 1)),
        // Two moves of one player change places, which changes few colours and the order of some lines.
        8..11 => moves.swap(first, (second & !1 | first & 1).min(moves.len() - 1)),
        _ => moves.swap(first, second),
    }
    record
}

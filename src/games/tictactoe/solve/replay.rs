//! The tuned solver: one colour mask per pin, so that the lines of all levels are checked with a few ANDs.

use std::cell::RefCell;

#[cfg(target_arch = "x86_64")]
use super::size_four::{self, Ending};
use crate::game_core::Verdict;
use crate::games::tictactoe::rules::{MAX_SIZE, record_len, verdict_if_won_on};

const PINS: usize = (MAX_SIZE as usize).pow(2);
/// How many moves have their pins worked out at once, in a loop that the compiler vectorises. The number is even, so
/// White moves first in each block.
const BLOCK: usize = 256;

/// The cube at the end of a game. Levels count from the top here, which does not change the set of lines.
struct PinMasks {
    /// For each pin, bit `k` is set when the ball at level `k` is White's.
    white: Box<[u64; PINS]>,
    /// For each pin, the index in `move_by_cell` of the last ball on it.
    tops: Box<[u32; PINS]>,
    /// The move that filled each cell, by pin and then level.
    move_by_cell: Vec<u32>,
}

thread_local! {
    static PIN_MASKS: RefCell<PinMasks> = RefCell::new(PinMasks {
        white: bytemuck::zeroed_box(),
        tops: bytemuck::zeroed_box(),
        move_by_cell: Vec::new(),
    });
}

/// Calls `visit` with the pins of the moves, a block at a time. A pin is `row * size + column`, both from 0. Returns
/// false after visiting a block with a move off the grid.
#[inline]
fn each_block(size: usize, moves: &[[u8; 2]], mut visit: impl FnMut(&[u16])) -> bool {
    let mut pins = [0; BLOCK];
    moves.chunks(BLOCK).all(|block| {
        let largest = block.as_flattened().iter().fold(0, |most, number| number.wrapping_sub(1).max(most));
        for (pin, &numbers) in pins.iter_mut().zip(block) {
            let both = u16::from_le_bytes(numbers).wrapping_sub(0x0101);
            *pin = ((both & 0xff) * size as u16 + (both >> 8)) % PINS as u16;
        }
        visit(&pins[..block.len()]);
        usize::from(largest) < size
    })
}

/// A line, as the pins it crosses and how its level changes from one to the next.
#[derive(Clone, Copy)]
struct LineOverPins {
    first_pin: usize,
    pin_step: usize,
    first_level: usize,
    level_step: isize,
}

impl PinMasks {
    /// Plays all moves. Returns false if one is off the grid, or the pins do not all end up full.
    fn replay(&mut self, size: usize, moves: &[[u8; 2]]) -> bool {
        // Each ball is shifted in below a marker bit, so the marker's place is the pin's height.
        let white = &mut *self.white;
        white[..size * size].fill(1);
        let is_on_grid = each_block(size, moves, |pins| {
            let mut drop_ball = |pin: u16, is_white: u64| {
                let balls = &mut white[usize::from(pin) % PINS];
                *balls = *balls << 1 | is_white;
            };
            let (rounds, last) = pins.as_chunks::<8>();
            for round in rounds {
                (0..8).for_each(|at| drop_ball(round[at], !at as u64 & 1));
            }
            last.iter().enumerate().for_each(|(at, &pin)| drop_ball(pin, !at as u64 & 1));
        });
        if size == 64 {
            // A full pin has no room for the marker.
            let mut heights = vec![0; PINS];
            each_block(size, moves, |pins| pins.iter().for_each(|&pin| heights[usize::from(pin)] += 1));
            return is_on_grid && heights.iter().all(|&height| height == size);
        }
        // An overfull pin may lose its marker and look like a full one, but then another pin is short.
        let excess = white[..size * size].iter_mut().fold(0, |excess, balls| {
            *balls ^= 1 << size;
            excess | *balls
        });
        is_on_grid && excess >> size == 0
    }

    /// Calls `found` with each line of one colour, and whether that is White.
    fn each_full_line(&self, size: usize, mut found: impl FnMut(LineOverPins, bool)) {
        let levels = u64::MAX >> (64 - size);
        for (pin, &white) in self.white[..size * size].iter().enumerate() {
            if white == 0 || white == levels {
                found(LineOverPins { first_pin: pin, pin_step: 0, first_level: 0, level_step: 1 }, white != 0);
            }
        }
        // Every other line lies above a row, a column or a diagonal of pins.
        let rows_and_columns = (0..size).flat_map(|index| [(index * size, 1), (index, size)]);
        for (first_pin, pin_step) in rows_and_columns.chain([(0, size + 1), (size - 1, size - 1)]) {
            let first = self.white[first_pin];
            let (mut level_differs, mut rising_differs, mut falling_differs) = (0, 0, 0);
            for at in 1..size {
                let white = self.white[(first_pin + at * pin_step) % PINS];
                level_differs |= white ^ first;
                rising_differs |= white >> at ^ first;
                falling_differs |= white << at ^ first;
            }
            let mut report = |mut full: u64, level_step: isize| {
                while full != 0 {
                    let first_level = full.trailing_zeros() as usize;
                    found(LineOverPins { first_pin, pin_step, first_level, level_step }, first >> first_level & 1 == 1);
                    full &= full - 1;
                }
            };
            report(!level_differs & levels, 0);
            report(!rising_differs & 1, 1);
            report(!falling_differs & 1 << (size - 1), -1);
        }
    }

    /// The first move that completes a line of one colour. The game must have been replayed.
    fn first_to_finish(&mut self, size: usize, moves: &[[u8; 2]]) -> Option<u32> {
        let mut move_by_cell = std::mem::take(&mut self.move_by_cell);
        move_by_cell.resize(moves.len(), 0);
        for (pin, top) in self.tops[..size * size].iter_mut().enumerate() {
            *top = ((pin + 1) * size) as u32;
        }
        let tops = &mut *self.tops;
        let cells = &mut move_by_cell[..];
        let mut played = 0;
        each_block(size, moves, |pins| {
            for (number, &pin) in (played + 1..).zip(pins) {
                let top = &mut tops[usize::from(pin) % PINS];
                *top -= 1;
                cells[*top as usize] = number;
            }
            played += pins.len() as u32;
        });
        let mut first = u32::MAX;
        self.each_full_line(size, |line, _| {
            let (start, step) =
                (line.first_pin * size + line.first_level, (line.pin_step * size) as isize + line.level_step);
            first = first.min(
                (0..size as isize).fold(0, |last, at| last.max(move_by_cell[start.wrapping_add_signed(at * step)])),
            );
        });
        self.move_by_cell = move_by_cell;
        (first != u32::MAX).then_some(first)
    }
}

/// A record's n and its moves, if n is valid and the record has the right length.
fn split(record: &[u8]) -> Option<(usize, &[[u8; 2]])> {
    let (&size, moves) = record.split_first()?;
    ((1..=MAX_SIZE).contains(&size) && record.len() == record_len(size))
        .then(|| (usize::from(size), moves.as_chunks().0))
}

/// Whether a record is a legal game.
pub fn is_sound(record: &[u8]) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(ending) = size_four::solve(record) {
        return ending != Ending::Illegal;
    }
    split(record).is_some_and(|(size, moves)| PIN_MASKS.with_borrow_mut(|masks| masks.replay(size, moves)))
}

/// How many lines of a legal game end up in one colour.
pub fn full_lines(record: &[u8]) -> Option<usize> {
    let (size, moves) = split(record)?;
    let mut count = 0;
    PIN_MASKS
        .with_borrow_mut(|masks| masks.replay(size, moves).then(|| masks.each_full_line(size, |_, _| count += 1)))?;
    Some(count)
}

/// The verdict and the winning move, or `None` if the game is not legal. The winning move may be left out unless
/// `needs_move` is set.
#[inline]
pub fn solve(record: &[u8], needs_move: bool) -> Option<(Verdict, Option<u32>)> {
    #[cfg(target_arch = "x86_64")]
    if let Some(ending) = size_four::solve(record) {
        return match ending {
            Ending::Illegal => None,
            Ending::Draw => Some((Verdict::Draw, None)),
            Ending::WonOn(number) => Some((verdict_if_won_on(Some(number)), Some(number))),
        };
    }
    solve_scalar(record, needs_move)
}

/// [`solve`] without code for any one processor.
pub fn solve_scalar(record: &[u8], needs_move: bool) -> Option<(Verdict, Option<u32>)> {
    let (size, moves) = split(record)?;
    PIN_MASKS.with_borrow_mut(|masks| {
        if !masks.replay(size, moves) {
            return None;
        }
        // The order of the moves matters only if both colours have a line.
        let mut has_line = [false; 2];
        masks.each_full_line(size, |_, is_white| has_line[usize::from(is_white)] = true);
        Some(match has_line {
            [false, false] => (Verdict::Draw, None),
            [false, true] if !needs_move => (Verdict::White, None),
            [true, false] if !needs_move => (Verdict::Blue, None),
            _ => {
                let winning_move = masks.first_to_finish(size, moves);
                (verdict_if_won_on(winning_move), winning_move)
            }
        })
    })
}

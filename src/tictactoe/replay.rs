//! The tuned solver: one colour mask per pin, so that the lines of all levels are checked with a few ANDs.

use std::cell::RefCell;

use super::cube::{MAX_SIZE, record_len};
use super::reference::player_of;
use crate::game::Verdict;

const SIDE: usize = MAX_SIZE as usize;

/// The end of a game.
struct Board {
    /// For each pin, bit `k` is set when the ball at level `k` is White's.
    white: Box<[u64; SIDE * SIDE]>,
    /// The balls on each pin. It can count far past a full one.
    heights: Box<[u32; SIDE * SIDE]>,
    /// The move that filled each cell, by pin and then level.
    filled_on: Vec<u32>,
}

thread_local! {
    static BOARD: RefCell<Board> =
        RefCell::new(Board { white: bytemuck::zeroed_box(), heights: bytemuck::zeroed_box(), filled_on: Vec::new() });
}

/// A line, as the pins it crosses and how its level changes from one to the next.
#[derive(Clone, Copy)]
struct Track {
    first_pin: usize,
    pin_step: usize,
    first_level: usize,
    level_step: isize,
}

impl Board {
    /// Plays all moves. Returns false if one is off the grid, or the pins do not all end up full.
    fn replay(&mut self, size: usize, moves: &[[u8; 2]]) -> bool {
        let numbers = moves.as_flattened().iter();
        if usize::from(numbers.fold(0, |most, number| most.max(number.wrapping_sub(1)))) >= size {
            return false;
        }
        self.white[..size * size].fill(0);
        self.heights[..size * size].fill(0);
        let mut drop_ball = |[row, column]: [u8; 2], is_white: bool| {
            let pin = (usize::from(row) * size + usize::from(column)).wrapping_sub(size + 1) % (SIDE * SIDE);
            if is_white {
                self.white[pin] |= 1 << (self.heights[pin] % 64);
            }
            self.heights[pin] += 1;
        };
        let (rounds, last) = moves.as_chunks();
        for &[white, blue] in rounds {
            drop_ball(white, true);
            drop_ball(blue, false);
        }
        last.iter().for_each(|&white| drop_ball(white, true));
        self.heights[..size * size].iter().fold(true, |full, &height| full & (height == size as u32))
    }

    /// Calls `found` with each line of one colour, and whether that is White.
    fn each_full_line(&self, size: usize, mut found: impl FnMut(Track, bool)) {
        let levels = u64::MAX >> (64 - size);
        for (pin, &white) in self.white[..size * size].iter().enumerate() {
            if white == 0 || white == levels {
                found(Track { first_pin: pin, pin_step: 0, first_level: 0, level_step: 1 }, white != 0);
            }
        }
        // Every other line lies above a row, a column or a diagonal of pins.
        let rows_and_columns = (0..size).flat_map(|index| [(index * size, 1), (index, size)]);
        for (first_pin, pin_step) in rows_and_columns.chain([(0, size + 1), (size - 1, size - 1)]) {
            let first = self.white[first_pin];
            let (mut level_differs, mut rising_differs, mut falling_differs) = (0, 0, 0);
            for at in 1..size {
                let white = self.white[(first_pin + at * pin_step) % (SIDE * SIDE)];
                level_differs |= white ^ first;
                rising_differs |= white >> at ^ first;
                falling_differs |= white << at ^ first;
            }
            let mut report = |mut full: u64, level_step: isize| {
                while full != 0 {
                    let first_level = full.trailing_zeros() as usize;
                    found(Track { first_pin, pin_step, first_level, level_step }, first >> first_level & 1 == 1);
                    full &= full - 1;
                }
            };
            report(!level_differs & levels, 0);
            report(!rising_differs & 1, 1);
            report(!falling_differs & 1 << (size - 1), -1);
        }
    }

    /// The first move that completes one of these lines.
    fn first_to_finish(&mut self, size: usize, moves: &[[u8; 2]]) -> Option<u32> {
        let mut filled_on = std::mem::take(&mut self.filled_on);
        filled_on.resize(moves.len(), 0);
        self.heights[..size * size].fill(0);
        for (number, &[row, column]) in (1..).zip(moves) {
            let pin = (usize::from(row) * size + usize::from(column) - size - 1) % (SIDE * SIDE);
            filled_on[pin * size + self.heights[pin] as usize] = number;
            self.heights[pin] += 1;
        }
        let mut first = u32::MAX;
        self.each_full_line(size, |track, _| {
            let (start, step) =
                (track.first_pin * size + track.first_level, (track.pin_step * size) as isize + track.level_step);
            first = first
                .min((0..size as isize).fold(0, |last, at| last.max(filled_on[start.wrapping_add_signed(at * step)])));
        });
        self.filled_on = filled_on;
        (first != u32::MAX).then_some(first)
    }
}

fn split(record: &[u8]) -> Option<(usize, &[[u8; 2]])> {
    let (&size, moves) = record.split_first()?;
    ((1..=MAX_SIZE).contains(&size) && record.len() == record_len(size))
        .then(|| (usize::from(size), moves.as_chunks().0))
}

/// Whether a record is a legal game.
pub fn is_sound(record: &[u8]) -> bool {
    split(record).is_some_and(|(size, moves)| BOARD.with_borrow_mut(|board| board.replay(size, moves)))
}

/// How many lines of a legal game end up in one colour.
pub fn full_lines(record: &[u8]) -> Option<usize> {
    let (size, moves) = split(record)?;
    let mut count = 0;
    BOARD.with_borrow_mut(|board| board.replay(size, moves).then(|| board.each_full_line(size, |_, _| count += 1)))?;
    Some(count)
}

/// The verdict of a legal game and, at least if it is `wanted`, the winning move.
pub fn solve(record: &[u8], wanted: bool) -> Option<(Verdict, Option<u32>)> {
    let (size, moves) = split(record)?;
    BOARD.with_borrow_mut(|board| {
        if !board.replay(size, moves) {
            return None;
        }
        // The order of the moves matters only if both colours have a line.
        let mut has_line = [false; 2];
        board.each_full_line(size, |_, is_white| has_line[usize::from(is_white)] = true);
        Some(match has_line {
            [false, false] => (Verdict::Draw, None),
            [false, true] if !wanted => (Verdict::White, None),
            [true, false] if !wanted => (Verdict::Blue, None),
            _ => {
                let winning_move = board.first_to_finish(size, moves);
                (player_of(winning_move), winning_move)
            }
        })
    })
}

//! Making a game in which chosen cells get chosen colours, in a chosen order.

use super::stable::uniform;
use crate::game_core::Dice;
use crate::games::tictactoe::rules::{Cell, Line, step_of};

/// A random line, with each direction equally likely, so that the few diagonals are not lost among the many rows. Each
/// fixed coordinate is on the cube's surface at least half of the time.
pub fn any_line(size: usize, dice: &mut Dice) -> Line {
    let step = step_of(dice.below(13));
    let start = step.map(|step| match (step, dice.below(4)) {
        (1, _) | (0, 0) => 0,
        (-1, _) | (0, 1) => size - 1,
        _ => dice.below(size),
    });
    Line { start, step }
}

/// The colours that chosen cells should get, and the order in which cells should be filled.
pub struct GamePlan {
    size: usize,
    /// For each pin, a mask of the levels that White must not fill, and then a mask of those that Blue must not.
    barred: Vec<[u64; 2]>,
    /// For each cell, by pin and then level, how early it should be filled. Lower stages come first.
    stages: Vec<u8>,
}

/// The stage of a cell for which the plan asks nothing.
pub const ORDINARY: u8 = 4;

impl GamePlan {
    pub fn new(size: u8) -> Self {
        let size = usize::from(size);
        Self { size, barred: vec![[0; 2]; size * size], stages: vec![ORDINARY; size.pow(3)] }
    }

    /// Whether the plan leaves a cell free to get this colour.
    pub fn allows(&self, [row, column, level]: Cell, is_white: bool) -> bool {
        self.barred[row * self.size + column][usize::from(!is_white)] >> level & 1 == 0
    }

    /// Asks for a cell to get a colour, unless the plan already gives the cell the other colour.
    pub fn colour(&mut self, [row, column, level]: Cell, is_white: bool) {
        let barred = &mut self.barred[row * self.size + column];
        barred[usize::from(is_white)] |= !barred[usize::from(!is_white)] & 1 << level;
    }

    /// Asks for a cell to be filled at a stage. Because of gravity, the cells below it are moved to that stage if they
    /// were later, and so are the cells above it if they were earlier.
    pub fn stage(&mut self, [row, column, level]: Cell, stage: u8) {
        let pin = &mut self.stages[(row * self.size + column) * self.size..][..self.size];
        pin[..level].iter_mut().for_each(|below| *below = stage.min(*below));
        pin[level] = stage;
        pin[level..].iter_mut().for_each(|above| *above = stage.max(*above));
    }

    /// Makes a random game that follows the plan. A move that would fill a cell meant for the other colour is put off.
    /// Returns `None` if only such moves are left.
    pub fn game(mut self, dice: &mut Dice) -> Option<Vec<u8>> {
        let size = self.size;
        let pin_of = |[row, column]: [u8; 2]| usize::from(row - 1) * size + usize::from(column - 1);
        let mut record = uniform(size as u8, dice);
        let moves: &mut [[u8; 2]] = record[1..].as_chunks_mut().0;
        let mut heights = vec![0; size * size];
        moves.sort_by_cached_key(|&pin| {
            heights[pin_of(pin)] += 1;
            self.stages[pin_of(pin) * size + heights[pin_of(pin)] - 1]
        });
        for number in 0..moves.len() {
            let put_off = moves[number..].iter().position(|&pin| self.barred[pin_of(pin)][number % 2] & 1 == 0)?;
            moves[number..=number + put_off].rotate_right(1);
            let levels = &mut self.barred[pin_of(moves[number])];
            *levels = levels.map(|levels| levels >> 1);
        }
        Some(record)
    }
}

//! A legal game on the cube.

use std::fmt;

use super::lines::Cell;
use crate::games::tictactoe::solve::replay;
use crate::input::code;

/// The largest n that umpire takes.
pub const MAX_SIZE: u8 = 64;
/// The statement's limit on n.
pub const STATEMENT_SIZE: u8 = 30;

/// A game of gravity tic-tac-toe: a size n from 1 to 64, and n³ moves that fill every pin.
///
/// It parses from, and displays as, one game in the judge's format.
#[derive(Clone, PartialEq, Eq)]
pub struct CubeGame {
    record: Vec<u8>,
}

impl CubeGame {
    /// The game that a record holds, if it is legal.
    pub(crate) fn from_record(record: &[u8]) -> Option<Self> {
        replay::is_sound(record).then(|| Self { record: record.to_vec() })
    }

    /// The number of pins along a side, and of balls on a pin.
    pub fn size(&self) -> usize {
        usize::from(self.record[0])
    }

    pub(crate) fn record(&self) -> &[u8] {
        &self.record
    }

    /// The cell that each move fills.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        let size = self.size();
        let mut heights = vec![0; size * size];
        self.record[1..].as_chunks::<2>().0.iter().map(move |pin| {
            let [row, column] = pin.map(|number| usize::from(number) - 1);
            heights[row * size + column] += 1;
            [row, column, heights[row * size + column] - 1]
        })
    }
}

/// The number of tokens in the record of a game of `size`.
pub fn record_len(size: u8) -> usize {
    1 + 2 * usize::from(size).pow(3)
}

/// A record as a line for n and a line for each move.
pub fn write_record(record: &[u8], out: &mut Vec<u8>) {
    code::write_line(&record[..1], out);
    for pin in record[1..].chunks(2) {
        code::write_line(pin, out);
    }
}

impl fmt::Display for CubeGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        write_record(&self.record, &mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for CubeGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CubeGame({:?})", self.to_string())
    }
}

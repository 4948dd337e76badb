//! A legal game on the cube.

use std::fmt;

use super::lines::Cell;
use crate::input::{Error, code};

/// The largest n that umpire takes.
pub const MAX_SIZE: u8 = 64;
/// The statement's limit on n.
pub const STATEMENT_SIZE: u8 = 30;

/// A game of gravity tic-tac-toe: a size n from 1 to 64, and n³ moves that fill every pin.
///
/// It parses from, and displays as, one game in the judge's format.
///
/// ```
/// use umpire::CubeGame;
///
/// let moves = [(1, 1), (1, 2), (1, 2), (2, 1), (2, 2), (2, 1), (2, 2), (1, 1)];
/// let game = CubeGame::new(2, moves)?;
/// assert!(game.moves().eq(moves));
/// assert_eq!(game.to_string().parse(), Ok(game));
///
/// let error = CubeGame::new(2, [(1, 1); 8]).unwrap_err();
/// assert_eq!(error.to_string(), "move 3: pin 1 1 is already full; n is 2");
/// # Ok::<(), umpire::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CubeGame {
    record: Vec<u8>,
}

impl CubeGame {
    /// The game of this size with these moves. A move is a pin's row and column, each from 1.
    ///
    /// # Errors
    /// If the size is not from 1 to 64, or the moves do not fill every pin exactly.
    pub fn new(size: usize, moves: impl IntoIterator<Item = (usize, usize)>) -> Result<Self, Error> {
        let refuse = |cause: String| Err(Error::invalid(None, cause));
        if !(1..=usize::from(MAX_SIZE)).contains(&size) {
            return refuse(format!("n is {size}, but a cube's size is from 1 to {MAX_SIZE}"));
        }
        let mut heights = vec![0; size * size];
        let mut record = vec![size as u8];
        for (number, (row, column)) in (1..).zip(moves) {
            if !(1..=size).contains(&row) || !(1..=size).contains(&column) {
                return refuse(format!(
                    "move {number}: pin {row} {column} is out of range; n is {size}, and pins count from 1"
                ));
            }
            let height = &mut heights[(row - 1) * size + column - 1];
            if *height == size {
                return refuse(format!("move {number}: pin {row} {column} is already full; n is {size}"));
            }
            *height += 1;
            record.extend([row as u8, column as u8]);
        }
        if record.len() < record_len(size as u8) {
            return refuse(format!("cut short: there are {} of {} moves", record.len() / 2, size.pow(3)));
        }
        Ok(Self { record })
    }

    /// The game that a record holds, if it is legal.
    pub(crate) fn from_record(record: &[u8]) -> Option<Self> {
        let (&size, moves) = record.split_first().filter(|&(&size, _)| record.len() == record_len(size))?;
        Self::new(size.into(), pins(moves)).ok()
    }

    /// Each move's row and column, from 1.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = (usize, usize)> {
        pins(&self.record[1..])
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
        self.moves().map(|(row, column)| (row - 1, column - 1)).map(move |(row, column)| {
            heights[row * size + column] += 1;
            [row, column, heights[row * size + column] - 1]
        })
    }
}

fn pins(moves: &[u8]) -> impl ExactSizeIterator<Item = (usize, usize)> {
    moves.as_chunks().0.iter().map(|&[row, column]| (row.into(), column.into()))
}

/// The number of tokens in the record of a game of `size`.
pub fn record_len(size: u8) -> usize {
    1 + 2 * usize::from(size).pow(3)
}

/// Writes a record as a line for n and a line for each move.
pub fn write_record(record: &[u8], out: &mut Vec<u8>) {
    code::write_line(&record[..1], out);
    if let Some((last, moves)) = record[1..].as_chunks::<2>().0.split_last() {
        code::write_lines(moves, last, out);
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

//! The reference solver. It notes which move fills each cell, and then looks at every line.

use super::cube::CubeGame;
use super::lines::{Line, lines};
use crate::game_core::Verdict;

/// A line that one player has filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Completed {
    /// The line.
    pub line: Line,
    /// The move that completes it, from 1.
    pub on_move: u32,
}

/// The verdict if the game is won on this move, counted from 1. `None` gives a draw.
pub fn verdict_if_won_on(on_move: Option<u32>) -> Verdict {
    match on_move {
        None => Verdict::Draw,
        Some(number) if number % 2 == 1 => Verdict::White,
        Some(_) => Verdict::Blue,
    }
}

/// The move, from 1, that fills each cell, indexed by row, column and level.
pub fn move_by_cell(game: &CubeGame) -> Vec<Vec<Vec<u32>>> {
    let size = game.size();
    let mut moves = vec![vec![vec![0; size]; size]; size];
    for (number, [row, column, level]) in (1..).zip(game.cells()) {
        moves[row][column][level] = number;
    }
    moves
}

/// Every line that ends up in one colour.
pub fn completed_lines(game: &CubeGame) -> impl Iterator<Item = Completed> {
    let size = game.size();
    let move_by_cell = move_by_cell(game);
    lines(size).filter_map(move |line| {
        let moves = || line.cells(size).map(|[row, column, level]| move_by_cell[row][column][level]);
        let on_move = moves().max()?;
        moves().all(|number| number % 2 == on_move % 2).then_some(Completed { line, on_move })
    })
}

/// The line that decides the game.
pub fn first_line(game: &CubeGame) -> Option<Completed> {
    completed_lines(game).min_by_key(|completed| completed.on_move)
}

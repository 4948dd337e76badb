//! The games, and the one list of them.

pub mod sparrow;
pub mod tictactoe;

use crate::game::Game;

/// Every game. An input that looks like none is read as the first.
pub static GAMES: &[&dyn Game] = &[&sparrow::Sparrow, &tictactoe::TicTacToe];

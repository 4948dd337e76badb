//! The games, and the one list of them.

pub mod sparrow;
pub mod tictactoe;

use sparrow::rules::Deal;
use tictactoe::rules::CubeGame;

use crate::game_core::Game;

/// Every game. An input that looks like none is read as the first.
pub static GAMES: &[&dyn Game] = &[&sparrow::Sparrow, &tictactoe::TicTacToe];

/// One of the contest problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// The mahjong endgame.
    Sparrow,
    /// Gravity tic-tac-toe on a cube.
    TicTacToe,
}

impl Problem {
    pub(crate) fn game(self) -> &'static dyn Game {
        match self {
            Self::Sparrow => &sparrow::Sparrow,
            Self::TicTacToe => &tictactoe::TicTacToe,
        }
    }
}

/// One case of either problem.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a box would cost each deal an allocation")]
pub enum Case {
    /// A Sparrow deal.
    Sparrow(Deal),
    /// A game of tic-tac-toe.
    TicTacToe(CubeGame),
}

impl Case {
    /// The case that a record of this game holds, if it is legal.
    pub(crate) fn from_record(game: &dyn Game, record: &[u8]) -> Option<Self> {
        if game.name() == sparrow::Sparrow.name() {
            Deal::from_record(record).map(Self::Sparrow)
        } else {
            CubeGame::from_record(record).map(Self::TicTacToe)
        }
    }
}

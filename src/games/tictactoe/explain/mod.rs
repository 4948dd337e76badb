//! Why a game has its verdict. `text` and `page` show the same [`Ending`].

#[cfg(feature = "cli")]
mod page;
#[cfg(feature = "cli")]
mod perspective;
mod text;

use super::TicTacToe;
use super::rules::{Cell, Completed, CubeGame, completed_lines, first_line, move_by_cell, verdict_if_won_on};
use crate::game_core::{Context, Detail, Explain, Explanation, Verdict};

/// The cube just after the first line is completed, or at the end of a drawn game.
struct Ending {
    size: usize,
    move_by_cell: Vec<Vec<Vec<u32>>>,
    /// The first line to be completed, or `None` in a drawn game.
    decider: Option<Completed>,
    /// The cells of the deciding line, from one end to the other.
    line: Vec<Cell>,
    /// The move on which the loser would have completed a line.
    rival_move: Option<u32>,
}

#[derive(Clone, Copy)]
struct Ball {
    cell: Cell,
    /// The move that placed it, from 1.
    number: u32,
    is_in_line: bool,
}

impl Ball {
    fn is_white(self) -> bool {
        verdict_if_won_on(Some(self.number)) == Verdict::White
    }
}

impl Ending {
    fn of(game: &CubeGame) -> Self {
        let (size, decider) = (game.size(), first_line(game));
        let rival_move = decider.and_then(|found| {
            completed_lines(game).map(|other| other.on_move).filter(|on_move| on_move % 2 != found.on_move % 2).min()
        });
        let line = decider.iter().flat_map(|found| found.line.cells(size)).collect();
        Self { size, move_by_cell: move_by_cell(game), decider, line, rival_move }
    }

    /// The ball in a cell, unless it comes after the game is decided.
    fn ball(&self, cell @ [row, column, level]: Cell) -> Option<Ball> {
        let number = self.move_by_cell[row][column][level];
        let is_placed = self.decider.is_none_or(|found| number <= found.on_move);
        is_placed.then(|| Ball { cell, number, is_in_line: self.line.contains(&cell) })
    }

    /// The balls of one level, row by row.
    fn level(&self, level: usize) -> impl Iterator<Item = Ball> + Clone {
        (0..self.size.pow(2)).filter_map(move |pin| self.ball([pin / self.size, pin % self.size, level]))
    }

    /// The balls of the deciding line.
    fn line_balls(&self) -> impl Iterator<Item = Ball> {
        self.line.iter().filter_map(|&cell| self.ball(cell))
    }
}

impl Explanation for Ending {
    fn verdict(&self) -> Verdict {
        verdict_if_won_on(self.decider.map(|found| found.on_move))
    }

    fn text(&self) -> String {
        text::text(self)
    }

    #[cfg(feature = "cli")]
    fn picture(&self) -> crate::game_core::Picture {
        page::picture(self)
    }
}

impl Explain for TicTacToe {
    fn explain(
        &self,
        record: &[u8],
        moves: &[&str],
        _: Detail,
        _: &mut Context<'_>,
    ) -> Result<Box<dyn Explanation>, String> {
        if !moves.is_empty() {
            return Err("--moves is for sparrow; a game of tictactoe lists all its moves".to_owned());
        }
        Ok(Box::new(Ending::of(&CubeGame::from_record(record).ok_or("the case breaks the rules")?)))
    }
}

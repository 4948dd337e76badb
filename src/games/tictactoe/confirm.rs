//! The check behind `--verify`: solve the game again with the reference solver.

use super::TicTacToe;
use super::rules::{CubeGame, first_line, verdict_if_won_on};
use crate::game_core::{Confirm, Context, Verdict};

impl Confirm for TicTacToe {
    fn confirm(&self, record: &[u8], _: &mut Context<'_>) -> Result<Verdict, String> {
        let game = CubeGame::from_record(record).ok_or("the case breaks the rules")?;
        Ok(verdict_if_won_on(first_line(&game).map(|found| found.on_move)))
    }
}

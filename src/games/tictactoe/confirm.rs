//! The check behind `--verify`: solve the game again with the reference solver.

use super::TicTacToe;
use super::rules::{CubeGame, first_line, player_of};
use crate::game_core::{Confirm, Context, Verdict};

impl Confirm for TicTacToe {
    fn confirm(&self, record: &[u8], _: &mut Context<'_>) -> Result<Verdict, String> {
        let game = CubeGame::from_record(record).ok_or("the case breaks the rules")?;
        Ok(player_of(first_line(&game).map(|found| found.on_move)))
    }
}

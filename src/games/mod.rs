//! The games, and the one list of them.

pub mod sparrow;
pub mod tictactoe;

use sparrow::rules::Deal;
use strum::{EnumCount, VariantArray};
use tictactoe::rules::CubeGame;

use crate::game_core::Game;

/// The game of each [`Problem`], in the same order. An input that resembles none of them is read as the first game's.
pub static GAMES: &[&dyn Game] = &{
    let mut games = [Problem::VARIANTS[0].game(); Problem::COUNT];
    let mut index = 1;
    while index < Problem::COUNT {
        games[index] = Problem::VARIANTS[index].game();
        index += 1;
    }
    games
};

/// One of the contest problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumCount, VariantArray)]
#[non_exhaustive]
pub enum Problem {
    /// The mahjong endgame.
    Sparrow,
    /// Gravity tic-tac-toe on a cube.
    TicTacToe,
}

impl Problem {
    pub(crate) const fn game(self) -> &'static dyn Game {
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
        match Problem::VARIANTS.iter().find(|problem| problem.game().name() == game.name())? {
            Problem::Sparrow => Deal::from_record(record).map(Self::Sparrow),
            Problem::TicTacToe => CubeGame::from_record(record).map(Self::TicTacToe),
        }
    }
}

/// Checks the assumptions that the shared code makes of every game, and that the types cannot express.
#[cfg(all(test, feature = "tools"))]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game_core::{Dice, MAX_VERDICTS, RECORD_HEAD_TOKENS, Verdict};

    #[test]
    fn each_game_has_its_own_name_and_its_own_few_verdicts() {
        assert_eq!(GAMES.iter().map(|game| game.name()).collect::<HashSet<_>>().len(), GAMES.len());
        assert!(GAMES.iter().all(|game| (1..=MAX_VERDICTS).contains(&game.verdicts().len())));
        let verdicts = GAMES.iter().flat_map(|game| game.verdicts()).chain([&Verdict::Unknown]);
        assert!(verdicts.eq(Verdict::VARIANTS));
    }

    #[test]
    fn each_games_misreadings_fit_their_bit_set() {
        assert!(GAMES.iter().all(|game| game.misreadings().len() <= u32::BITS as usize));
    }

    #[test]
    fn each_games_records_show_their_length_early_and_become_cases() {
        for &game in GAMES {
            assert!(!game.workloads().is_empty());
            for workload in game.workloads() {
                let record = game.sample(workload.family, workload.extent, &mut Dice::new(1, 0, 0));
                assert_eq!(game.record_len(&record[..record.len().min(RECORD_HEAD_TOKENS)]), Some(record.len()));
                assert!(Case::from_record(game, &record).is_some());
            }
        }
    }
}

//! What came before a game in its file, for the mistakes that depend on it.

use super::apparent_lines::FilledCube;
use super::mutation::Condition;
use crate::game_core::Situation;
use crate::games::tictactoe::rules::verdict_if_won_on;
use crate::games::tictactoe::solve::replay;

/// How the previous game of the file ended.
#[derive(Clone, Copy)]
pub enum PreviousEnding {
    /// There is no previous game.
    NoGame,
    Draw,
    /// The game was won on this move, counted from 1.
    WonOn(u32),
}

impl PreviousEnding {
    pub fn of(previous: Option<&[u8]>) -> Self {
        match previous.and_then(|record| replay::solve(record, true)) {
            None => Self::NoGame,
            Some((_, winning_move)) => winning_move.map_or(Self::Draw, Self::WonOn),
        }
    }

    pub fn winning_move(self) -> Option<u32> {
        if let Self::WonOn(number) = self { Some(number) } else { None }
    }
}

impl Condition {
    /// Whether the condition holds for a game that is won on `winning_move`, or drawn.
    pub fn holds(self, situation: Situation<'_>, winning_move: Option<u32>, previous_ending: PreviousEnding) -> bool {
        let Situation { record, previous, preceding } = situation;
        let size = previous.map(|previous| previous[0]);
        let same_size = previous.filter(|previous| previous[0] == record[0]);
        let previous_win = previous_ending.winning_move();
        let moves_after_win = size.zip(previous_win).map(|(size, won)| u32::from(size).pow(3) - won);
        let half = record.len() / 2;
        match self {
            Self::Always => true,
            Self::TenthGame => preceding.cases >= 9,
            Self::AfterLarger => size.is_some_and(|size| size > record[0]),
            Self::AfterSmaller => size.is_some_and(|size| size < record[0]),
            Self::AfterSameSize => same_size.is_some(),
            Self::AfterOddSize => size.is_some_and(|size| size % 2 == 1),
            Self::AfterSizeOne => size == Some(1),
            Self::AfterWin => previous_win.is_some(),
            Self::AfterDraw => matches!(previous_ending, PreviousEnding::Draw),
            Self::AfterEarlyWin => moves_after_win.is_some_and(|moves| moves > 0),
            Self::AfterLastMoveWin => moves_after_win == Some(0),
            Self::After { verdict, is_odd } => {
                size.is_some_and(|size| (size % 2 == 1) == is_odd) && verdict_if_won_on(previous_win) == verdict
            }
            Self::AfterSoonerWin => previous_win.zip(winning_move).is_some_and(|(before, now)| before < now),
            Self::AfterSameBalls => same_size
                .is_some_and(|previous| FilledCube::new(previous, None).has_colours_of(&FilledCube::new(record, None))),
            Self::AfterSameOpening => same_size.is_some_and(|previous| previous[..=half] == record[..=half]),
            Self::AfterSameEnding => same_size.is_some_and(|previous| previous[half..] == record[half..]),
        }
    }
}

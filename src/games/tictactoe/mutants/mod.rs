//! Tic-tac-toe by wrong rules. Any of them can be combined.

use std::sync::LazyLock;

use enumset::{EnumSet, EnumSetType};
use strum::{EnumMessage, IntoStaticStr};

use super::TicTacToe;
use super::rules::{Completed, CubeGame, completed, player_of};
use crate::game::{Context, Misread, Misreading, Misreadings, Preceding, Verdict};

/// Each doc comment is what reports say of the misreading.
#[derive(EnumSetType, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
enum Mistake {
    /// always prints Empate
    AlwaysDraw,
    /// sees only lines within one level
    HorizontalOnly,
    /// misses lines up one pin
    NoVertical,
    /// misses diagonals of a level or an upright plane
    NoFaceDiagonals,
    /// misses the four corner-to-corner lines
    NoSpaceDiagonals,
    /// the last line completed decides
    LastLineWins,
    /// names the other player
    SwappedColours,
    /// Blue starts after an odd number of moves
    TurnNotReset,
}

static MISREADINGS: LazyLock<Vec<Misreading>> = LazyLock::new(Misreading::list::<Mistake>);

fn is_seen(found: &Completed, which: EnumSet<Mistake>) -> bool {
    let (axes, climbs) = (found.line.axes(), found.line.step[2] != 0);
    let blind_spots = [
        (Mistake::AlwaysDraw, true),
        (Mistake::HorizontalOnly, climbs),
        (Mistake::NoVertical, climbs && axes == 1),
        (Mistake::NoFaceDiagonals, axes == 2),
        (Mistake::NoSpaceDiagonals, axes == 3),
    ];
    !blind_spots.iter().any(|&(misreading, misses)| misses && which.contains(misreading))
}

impl Misread for TicTacToe {
    fn misreadings(&self) -> &'static [Misreading] {
        &MISREADINGS
    }

    fn misreadings_combine(&self) -> bool {
        true
    }

    fn misread(&self, record: &[u8], which: Misreadings, before: Preceding, _: &mut Context<'_>) -> Option<Verdict> {
        let (game, which) = (CubeGame::from_record(record)?, which.variants());
        let moves = completed(&game).filter(|found| is_seen(found, which)).map(|found| found.on_move);
        let deciding = if which.contains(Mistake::LastLineWins) { moves.max() } else { moves.min() };
        // A record is one token for n, and two for each move.
        let blue_starts =
            which.contains(Mistake::TurnNotReset) && before.tokens.wrapping_sub(before.cases) / 2 % 2 == 1;
        Some(player_of(
            deciding.map(|number| number + u32::from(blue_starts != which.contains(Mistake::SwappedColours))),
        ))
    }

    fn carries_over(&self, record: &[u8], which: Misreadings) -> bool {
        which.variants().contains(Mistake::TurnNotReset) && record[0] % 2 == 1
    }
}

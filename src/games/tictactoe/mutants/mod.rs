//! Tic-tac-toe by wrong rules. Any of them can be combined.

use super::TicTacToe;
use super::rules::{Completed, CubeGame, completed, player_of};
use crate::game::{Context, Misread, Misreading, Misreadings, Preceding, Verdict};

const ALWAYS_DRAW: usize = 0;
const HORIZONTAL_ONLY: usize = 1;
const NO_VERTICAL: usize = 2;
const NO_FACE_DIAGONALS: usize = 3;
const NO_SPACE_DIAGONALS: usize = 4;
const LAST_LINE_WINS: usize = 5;
const SWAPPED_COLOURS: usize = 6;
const TURN_NOT_RESET: usize = 7;

const MISREADINGS: [Misreading; 8] = [
    Misreading { name: "always-draw", about: "always prints Empate" },
    Misreading { name: "horizontal-only", about: "sees only lines within one level" },
    Misreading { name: "no-vertical", about: "misses lines up one pin" },
    Misreading { name: "no-face-diagonals", about: "misses diagonals of a level or an upright plane" },
    Misreading { name: "no-space-diagonals", about: "misses the four corner-to-corner lines" },
    Misreading { name: "last-line-wins", about: "the last line completed decides" },
    Misreading { name: "swapped-colours", about: "names the other player" },
    Misreading { name: "turn-not-reset", about: "Blue starts after an odd number of moves" },
];

fn is_seen(found: &Completed, which: Misreadings) -> bool {
    let (axes, climbs) = (found.line.axes(), found.line.step[2] != 0);
    let blind_spots = [
        (ALWAYS_DRAW, true),
        (HORIZONTAL_ONLY, climbs),
        (NO_VERTICAL, climbs && axes == 1),
        (NO_FACE_DIAGONALS, axes == 2),
        (NO_SPACE_DIAGONALS, axes == 3),
    ];
    !blind_spots.iter().any(|&(misreading, misses)| misses && which.has(misreading))
}

impl Misread for TicTacToe {
    fn misreadings(&self) -> &'static [Misreading] {
        &MISREADINGS
    }

    fn misreadings_combine(&self) -> bool {
        true
    }

    fn misread(&self, record: &[u8], which: Misreadings, before: Preceding, _: &mut Context<'_>) -> Option<Verdict> {
        let game = CubeGame::from_record(record)?;
        let moves = completed(&game).filter(|found| is_seen(found, which)).map(|found| found.on_move);
        let deciding = if which.has(LAST_LINE_WINS) { moves.max() } else { moves.min() };
        // A record is one token for n, and two for each move.
        let blue_starts = which.has(TURN_NOT_RESET) && before.tokens.wrapping_sub(before.cases) / 2 % 2 == 1;
        Some(player_of(deciding.map(|number| number + u32::from(blue_starts != which.has(SWAPPED_COLOURS)))))
    }

    fn carries_over(&self, record: &[u8], which: Misreadings) -> bool {
        which.has(TURN_NOT_RESET) && record[0] % 2 == 1
    }
}

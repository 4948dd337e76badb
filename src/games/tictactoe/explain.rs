//! Why a game has its verdict, in words and a drawing.

use super::TicTacToe;
use super::rules::{Cell, Completed, CubeGame, Line, completed, filled_on, first_line, lines, player_of};
use crate::game_core::{Context, Explain, Verdict};

const COLUMNS: usize = 80;
/// The drawing of a larger cube would scroll for pages.
const MAX_DRAWN_SIZE: usize = 10;

fn direction(line: Line) -> &'static str {
    match (line.axes(), line.step[2] != 0) {
        (1, true) => "a vertical line",
        (1, false) => "a row within one level",
        (2, false) => "a diagonal within one level",
        (2, true) => "a diagonal of an upright plane",
        _ => "a space diagonal",
    }
}

/// Draws the levels side by side, as they are when the line `decider` is completed, or at the end of a drawn game.
fn drawing(game: &CubeGame, decider: Option<Completed>) -> String {
    let size = game.size();
    let filled_on = filled_on(game);
    let marked: Vec<Cell> = decider.iter().flat_map(|found| found.line.cells(size)).collect();
    let ball = |cell @ [row, column, level]: Cell| match filled_on[row][column][level] {
        number if decider.is_some_and(|found| number > found.on_move) => " . ",
        number => [[" b ", "[B]"], [" w ", "[W]"]][number as usize % 2][usize::from(marked.contains(&cell))],
    };
    let width = (3 * size + 6).max(12);
    let mut text = String::new();
    for levels in (0..size).collect::<Vec<_>>().chunks(COLUMNS / width) {
        let mut add = |part: &dyn Fn(usize) -> String| {
            text += levels.iter().map(|&level| format!("{:<width$}", part(level))).collect::<String>().trim_end();
            text += "\n";
        };
        add(&|_| String::new());
        add(&|level| format!("  level {}", level + 1));
        add(&|_| (1..=size).fold("    ".to_owned(), |line, column| format!("{line}{column:>2} ")));
        for row in 0..size {
            add(&|level| (0..size).fold(format!("{:>3} ", row + 1), |line, column| line + ball([row, column, level])));
        }
    }
    text
}

fn story(game: &CubeGame, found: Completed) -> String {
    let size = game.size();
    let filled_on = filled_on(game);
    let player = format!("{:?}", player_of(Some(found.on_move)));
    let mut text = format!(
        "{player} completes the first line on move {} of {}: {}.\n",
        found.on_move,
        size.pow(3),
        direction(found.line)
    );
    for [row, column, level] in found.line.cells(size) {
        text +=
            &format!("  pin {} {}, level {}: move {}\n", row + 1, column + 1, level + 1, filled_on[row][column][level]);
    }
    let rival = completed(game).map(|other| other.on_move).filter(|on_move| on_move % 2 != found.on_move % 2).min();
    match rival {
        Some(on_move) => text + &format!("{:?}'s first line comes later, on move {on_move}.\n", player_of(rival)),
        None => text + &format!("{:?} completes no line.\n", player_of(Some(found.on_move + 1))),
    }
}

impl Explain for TicTacToe {
    fn explain(&self, record: &[u8], moves: &[&str], _: &mut Context<'_>) -> Result<(Verdict, String), String> {
        if !moves.is_empty() {
            return Err("--moves is for sparrow; a game of tictactoe lists all its moves".to_owned());
        }
        let game = CubeGame::from_record(record).ok_or("the case breaks the rules")?;
        let size = game.size();
        let decider = first_line(&game);
        let mut text = match decider {
            Some(found) => story(&game, found),
            None => format!(
                "After all {} moves, each of the {} lines holds both colours.\n",
                size.pow(3),
                lines(size).count()
            ),
        };
        if size <= MAX_DRAWN_SIZE {
            text += if decider.is_some() { "\nAfter that move, with the line in brackets" } else { "\nAt the end" };
            text += " (i down, j across, level 1 at the bottom):\n";
            text += &drawing(&game, decider);
        } else {
            text += &format!("\nA cube of size {size} is too large to draw.\n");
        }
        Ok((player_of(decider.map(|found| found.on_move)), text))
    }
}

//! A game's ending in words and a drawing in characters. The page uses the same sentences.

use super::{Ball, Ending};
use crate::games::tictactoe::rules::{Cell, Line, lines, verdict_if_won_on};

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

/// Draws the levels side by side.
fn drawing(ending: &Ending) -> String {
    let size = ending.size;
    let ball = |cell: Cell| match ending.ball(cell) {
        None => " . ",
        Some(ball) => [[" b ", "[B]"], [" w ", "[W]"]][usize::from(ball.is_white())][usize::from(ball.is_in_line)],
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

/// The sentence on how the game is decided.
pub fn result(&Ending { size, decider, .. }: &Ending) -> String {
    match decider {
        Some(found) => format!(
            "{:?} completes the first line on move {} of {}: {}.",
            verdict_if_won_on(Some(found.on_move)),
            found.on_move,
            size.pow(3),
            direction(found.line)
        ),
        None => {
            format!("After all {} moves, each of the {} lines holds both colours.", size.pow(3), lines(size).count())
        }
    }
}

pub fn describe_ball(Ball { cell: [row, column, level], number, .. }: Ball) -> String {
    format!("pin {} {}, level {}: move {number}", row + 1, column + 1, level + 1)
}

/// The sentence on the loser's first line. A drawn game has no loser.
pub fn rival(ending: &Ending) -> Option<String> {
    let loser = verdict_if_won_on(Some(ending.decider?.on_move + 1));
    Some(match ending.rival_move {
        Some(on_move) => format!("{loser:?}'s first line comes later, on move {on_move}."),
        None => format!("{loser:?} completes no line."),
    })
}

pub fn text(ending: &Ending) -> String {
    let mut text = result(ending) + "\n";
    text.extend(ending.line_balls().map(|ball| format!("  {}\n", describe_ball(ball))));
    text.extend(rival(ending).map(|sentence| sentence + "\n"));
    if ending.size <= MAX_DRAWN_SIZE {
        text += if ending.decider.is_some() { "\nAfter that move, with the line in brackets" } else { "\nAt the end" };
        text += " (i down, j across, level 1 at the bottom):\n";
        text += &drawing(ending);
    } else {
        text +=
            &format!("\nA cube of size {} is too large to draw here; `explain --format html` draws it.\n", ending.size);
    }
    text
}

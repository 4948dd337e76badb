//! The error messages for a bad tic-tac-toe game.

use crate::games::tictactoe::rules::{MAX_SIZE, record_len};
use crate::input::{Error, Span};

/// More faults than this in one game are not worth listing.
const MAX_ERRORS: usize = 10;

/// The error message for a move line that has three or more numbers.
pub const LONG_MOVE: &str = "a move is two numbers, but this line has more";

/// The error for a game whose first token is not a valid n.
pub fn size_error(game: &Span) -> Error {
    let token = game.quote(0);
    if game.is_numeral(0) {
        game.error(0, format!("n is {token}, but the largest cube has n = {MAX_SIZE}"))
    } else {
        game.error(0, format!("expected n, the size of the cube, or the final 0, but found {token}"))
    }
}

/// Guesses from the first 12 tokens whether a game is laid out one move per line. The guess is yes if n is alone on its
/// line, the next six tokens are not all on one line, and the tokens are not one per line. A game of three tokens is
/// the exception: it gets a yes only if its tokens are one per line.
pub fn has_one_move_per_line(game: &Span) -> bool {
    game.len() > 1
        && game.starts_line(0)
        && game.starts_line(1)
        && (1..game.len().min(7)).any(|at| at > 1 && game.starts_line(at))
        && (game.len() < 4
            || (2..game.len().min(12)).filter(|&at| game.starts_line(at)).count() < game.len().min(12) - 2)
}

/// Finds the first line that breaks the layout: n alone, then two numbers per line. Returns the index of the first
/// token that can no longer be paired into moves, and the error.
pub fn layout_error(game: &Span) -> Option<(usize, Error)> {
    let index = (1..game.len()).find(|&index| game.starts_line(index) != (index % 2 == 1))?;
    let size = game.code(0);
    let error = if index == 1 {
        game.error(index, "n must be alone on its line")
    } else if index % 2 == 1 {
        game.error(index, LONG_MOVE)
    } else {
        let moves = format!(
            "n is {size}, so the game has {} moves, and {} come before it",
            record_len(size) / 2,
            index / 2 - 1
        );
        game.error(index - 1, format!("a move is two numbers, but this line has one; {moves}"))
    };
    Some((index - usize::from(index % 2 == 0), error))
}

/// The faults of a game that starts with a valid size, and may be cut short. At most [`MAX_ERRORS`] are listed.
pub fn game_errors(game: &Span) -> Vec<Error> {
    let codes = game.codes();
    let size = usize::from(codes[0]);
    let layout = has_one_move_per_line(game).then(|| layout_error(game)).flatten();
    let paired_end = layout.as_ref().map_or(codes.len(), |(index, _)| *index);
    let mut heights = vec![0; size * size];
    let mut errors = Vec::new();
    for (index, pin) in (1..).step_by(2).zip(codes[1..paired_end].chunks(2)) {
        let number = index / 2 + 1;
        if let Some(bad) = pin.iter().position(|&code| !(1..=size).contains(&usize::from(code))) {
            let token = game.quote(index + bad);
            let cause = if game.is_numeral(index + bad) {
                format!("move {number}: pin number {token} is out of range; n is {size}, and pins count from 1")
            } else {
                format!("move {number}: expected a pin number from 1 to {size}, but found {token}")
            };
            errors.push(game.error(index + bad, cause));
        } else if let &[row, column] = pin {
            let height = &mut heights[usize::from(row - 1) * size + usize::from(column - 1)];
            *height += 1;
            if *height == size + 1 {
                errors
                    .push(game.error(index, format!("move {number}: pin {row} {column} is already full; n is {size}")));
            }
        }
        if errors.len() == MAX_ERRORS {
            return errors;
        }
    }
    if let Some((index, error)) = layout {
        // A token that is not a number, such as `1.2`, is the real reason why its line is short, so report that.
        errors.push(if game.is_numeral(index) {
            error
        } else {
            game.error(index, format!("expected a move, but found {}", game.quote(index)))
        });
    } else if codes.len() < record_len(codes[0]) {
        let (found, all) = ((codes.len() - 1) / 2, record_len(codes[0]) / 2);
        errors.push(game.error(codes.len(), format!("cut short: the input ends after {found} of {all} moves")));
    }
    errors
}

//! Where a game really ends, when a number or a line may have been lost or added.
//!
//! After a lost or added number, the moves are read *out of step*: each is paired from the halves of two real moves.
//! Even then the moves of a small cube often fill every pin by chance, so a legal game does not prove that its end was
//! found. Lines may break anywhere, so an unusual line break does not prove a fault either. A game is refused for an
//! unusual break only if no game starts after it.

use super::faults;
use crate::game_core::Fault;
use crate::games::tictactoe::rules::{MAX_SIZE, record_len};
use crate::games::tictactoe::solve::replay;
use crate::input::Tape;

/// A game's end is judged by this many tokens before it, and as many after it.
pub const END_TOKENS: usize = 3;
/// A run of legal games this many tokens long cannot be one game's moves, read out of step. The longest such look-alike
/// is a series of moves on pin `1 1`, which reads as games with n = 1, and a pin takes at most `MAX_SIZE` moves.
const BEYOND_CHANCE: u64 = 2 * MAX_SIZE as u64 + 4;
const MAX_MOVES: usize = (MAX_SIZE as usize).pow(3);

/// Whether the line breaks around a game's end fit one of the usual layouts. `line_starts` has a bit for each token
/// around the end, which is set if the token starts a line. The earliest token is the lowest bit.
#[inline]
pub fn has_usual_breaks(line_starts: u64) -> bool {
    // The layouts, in order: one move to a line, with the next n alone; the same, with n beside its first move; no line
    // break at all; a break only at the game's end; one number to a line.
    let starts = line_starts & 0b111_111;
    starts & 0b011_111 == 0b011_010
        || matches!(starts, 0b001_010 | 0)
        || starts & 0b001_111 == 0b001_000
        || starts == 0b111_111
}

/// The size of the legal game at `at`.
pub fn sound_game(tape: &mut Tape<'_>, at: u64) -> Option<u8> {
    let size = tape.code(at).filter(|size| (1..=MAX_SIZE).contains(size))?;
    replay::is_sound(&tape.span(at, record_len(size)).codes()).then_some(size)
}

/// Whether the game at `at` is all of a line.
fn fills_line(tape: &mut Tape<'_>, at: u64, size: u8) -> bool {
    tape.starts_line(at) && tape.rest_of_line(at, record_len(size) + 1) == record_len(size)
}

/// Whether the game at `at` has its n alone on a line, and the token after the game is alone on a line too.
fn stands_alone(tape: &mut Tape<'_>, at: u64, size: u8) -> bool {
    let next = at + record_len(size) as u64;
    [at, at + 1, at + 2, next, next + 1].map(|token| tape.starts_line(token)) == [true, true, false, true, true]
}

/// Whether a legal game or the end of the data is at `start`. A small game may be legal by chance, so either its line
/// breaks or the games after it have to confirm it.
pub fn starts_game(tape: &mut Tape<'_>, start: u64) -> bool {
    let mut at = start;
    while at < start + BEYOND_CHANCE {
        match sound_game(tape, at) {
            Some(size) if stands_alone(tape, at, size) || size > 1 && fills_line(tape, at, size) => break,
            Some(size) => at += record_len(size) as u64,
            None => return tape.code(at).is_none_or(|code| code == 0 && tape.code(at + 1).is_none()),
        }
    }
    true
}

/// Whether some size of cube has exactly this many moves.
fn is_whole_game(moves: usize) -> bool {
    (1..=MAX_SIZE).any(|size| record_len(size) / 2 == moves)
}

/// The number of lines of two numbers from `at` on, as far as one game could go.
fn move_lines(tape: &mut Tape<'_>, at: u64) -> usize {
    (at..)
        .step_by(2)
        .take(MAX_MOVES + 2)
        .take_while(|&at| tape.starts_line(at) && tape.rest_of_line(at, 3) == 2)
        .count()
}

/// Checks the end of a game that has as many tokens as its n calls for. Returns a fault if the line breaks show that
/// the game has borrowed tokens from the next game, or has some left over.
pub fn misalignment(tape: &mut Tape<'_>, at: u64, size: u8) -> Option<Fault> {
    let len = record_len(size);
    let next = at + len as u64;
    let is_end_trusted = if size == 1 {
        stands_alone(tape, at, size) || fills_line(tape, at, size)
    } else {
        let first = next - END_TOKENS as u64;
        !tape.starts_line(at)
            || has_usual_breaks(
                (0..2 * END_TOKENS as u64).map(|bit| u64::from(tape.starts_line(first + bit)) << bit).sum(),
            )
    };
    if is_end_trusted || starts_game(tape, next) {
        return None;
    }
    let game = tape.span(at, len);
    // `None` if the game is not laid out one move per line, and `Some(None)` if it keeps to that layout throughout.
    let layout = faults::has_one_move_per_line(&game).then(|| faults::layout_error(&game));
    let surplus = move_lines(tape, next);
    let on_line = tape.rest_of_line(at, len + END_TOKENS);
    // If the surplus moves make a whole game, they belong to the next game, which has lost its n or has its n twice.
    if matches!(layout, Some(None)) && surplus > 2 && (is_whole_game(surplus) || is_whole_game(surplus - 1)) {
        return None;
    }
    let errors = match layout {
        _ if size == 1 => vec![tape.error(at, "n is 1, but no game starts after its one move")],
        _ if !replay::is_sound(&game.codes()) => faults::game_errors(&game),
        Some(Some((_, error))) => vec![error],
        Some(None) if !tape.starts_line(next) => vec![tape.error(next, faults::LONG_MOVE)],
        Some(None) => {
            vec![tape.error(next, format!("n is {size}, so the game has {} moves, but more follow", len / 2))]
        }
        None if on_line.abs_diff(len) < END_TOKENS => {
            vec![tape.error(at, format!("this line has {on_line} numbers, but n = {size} and its moves make {len}"))]
        }
        None => {
            let cause = format!("n is {size}, but no game starts after {} moves: a number is lost or extra", len / 2);
            vec![tape.error(at, cause)]
        }
    };
    Some(Fault::of_case(errors, resume(tape, at)))
}

/// Where the game after the bad one at `at` starts, if that is certain.
pub fn resume(tape: &mut Tape<'_>, at: u64) -> Option<u64> {
    let size = tape.code(at).filter(|size| (1..=MAX_SIZE).contains(size));
    if faults::has_one_move_per_line(&tape.span(at, 12)) {
        resume_by_lines(tape, at, size)
    } else {
        resume_by_count(tape, at, size?)
    }
}

/// Trusts the bad game's n if a legal game or the end of the data follows where that n says. A following game with n =
/// 1 is no evidence, since any three 1s are such a game.
fn resume_by_count(tape: &mut Tape<'_>, at: u64, size: u8) -> Option<u64> {
    let next = at + record_len(size) as u64;
    let game_follows = tape.code(next - 1).is_some() && tape.code(next) != Some(1) && starts_game(tape, next);
    // A wrong n could span several games exactly. The moves would then start with the first of those games.
    let hides_game = (1..size).any(|smaller| {
        let mut record = tape.span(at, record_len(smaller)).codes();
        record[0] = smaller;
        smaller > 1 && replay::is_sound(&record)
            || smaller == 1 && sound_game(tape, at + 3).is_some_and(|size| size > 1)
    });
    (game_follows && !hides_game).then_some(next)
}

/// Finds the next game by its n, which is a line of one token. A move that has lost a number is such a line too, but no
/// game starts there.
fn resume_by_lines(tape: &mut Tape<'_>, at: u64, size: Option<u8>) -> Option<u64> {
    let expected = size.map(|size| record_len(size) / 2);
    let mut next = at + 1;
    let mut moves = 0_usize;
    // Lines of one token that were passed over. The search gives up at the second, or at once if a game starts on such
    // a line or the input ends.
    let mut strays = 0;
    while moves <= MAX_MOVES + 1 && strays < 2 {
        let len = tape.rest_of_line(next, 8);
        if len <= 1 {
            let is_game_start = starts_game(tape, next);
            if expected == Some(moves) && (is_game_start || strays == 0) {
                return Some(next);
            }
            // The skipped lines must add up to one game. If there are none, n may have been written twice. If there are
            // more, they could hide a game that has lost its n.
            let is_one_game =
                is_whole_game(moves) || expected.is_some_and(|expected| (1..=expected + 1).contains(&moves));
            // What looks like a next game of one move can be the last two lines of the bad game. And one extra line
            // after a legal game can be a game of one move that has lost its n.
            let hides_single = match expected {
                Some(expected) if moves > expected => {
                    tape.span(next - 2, 2).codes() == [1, 1] && sound_game(tape, at).is_some()
                }
                _ => tape.code(next) == Some(1),
            };
            if is_game_start && is_one_game && !hides_single && strays == 0 {
                return Some(next);
            }
            strays += if is_game_start || len == 0 { 2 } else { 1 };
        } else if len == 8 {
            return None;
        }
        (next, moves) = (next + len as u64, moves + 1);
    }
    None
}

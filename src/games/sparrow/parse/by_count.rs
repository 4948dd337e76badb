//! Framing the records of a file whose line breaks say little, such as a file that is all on one line.
//!
//! Only the token count frames such a record. A wrong N (the wall's length) therefore shows only after its own case, so
//! a record is accepted only once the tokens after it confirm its length.

use super::faults;
use super::faults::{is_length, tiles};
use crate::game_core::Fault;
use crate::games::sparrow::rules::{DEALT, Deal, MAX_WALL, Tile};
use crate::input::{Tape, code};

/// The length that the record at `at` claims, if the input has that many tokens.
fn claimed_len(tape: &mut Tape<'_>, at: u64) -> Option<usize> {
    let wall = tape.code(at + DEALT as u64).map(usize::from).filter(|&wall| wall <= MAX_WALL)?;
    tape.code(at + (DEALT + wall) as u64).map(|_| DEALT + 1 + wall)
}

/// The length of the record at `at`, if the tokens after it confirm that length. `is_last` says that this is the last
/// of the Q cases that the file declares.
pub fn record_len_at(tape: &mut Tape<'_>, at: u64, is_last: bool) -> Option<usize> {
    let len = claimed_len(tape, at)?;
    let next = at + len as u64;
    let ahead = tape.span(next, DEALT + 1).codes();
    let is_tile = |code: &u8| Tile::from_code(*code).is_some();
    let confirmed = match ahead.split_at_checked(DEALT) {
        _ if tape.starts_line(at) && tape.starts_line(next) => true,
        // The next case's hands follow, and then a token in the place of its N that cannot be one of its tiles.
        Some((_, [length])) if is_length(*length) => true,
        Some((hands, [length])) if !is_tile(length) => !hands.iter().any(|&code| is_length(code)),
        Some((hands, [0])) if hands.iter().all(|&code| !is_length(code)) => has_empty_wall(tape, next),
        // After the last case, the next token must not be a tile, which would extend the wall. Nor may it be a length
        // if N is `0`, for that `0` would then be a tile and the length the real N.
        _ if is_last => !ahead.first().is_some_and(|code| is_tile(code) || len == DEALT + 1 && is_length(*code)),
        // The input is cut short in the next case's hands. A final `0` could instead be an N that came too soon.
        _ => ahead.len() <= DEALT && ahead.iter().all(|&code| !is_length(code)) && ahead.last() != Some(&0),
    };
    confirmed.then_some(len)
}

/// Whether the record at `at`, which has `0` where its N belongs, really has an empty wall. The `0` could instead be a
/// tile that a wrong count has put there.
fn has_empty_wall(tape: &mut Tape<'_>, at: u64) -> bool {
    let after = tape.span(at + DEALT as u64 + 1, DEALT + 1).codes();
    let hands = &after[..after.len().min(DEALT)];
    after.len() <= DEALT && !after.iter().any(|&code| code::is_number(code))
        || after.get(DEALT).is_some_and(|&code| code::is_number(code)) && !hands.iter().any(|&code| is_length(code))
}

/// What is wrong with a case for which [`record_len_at`] finds no length.
pub fn fault(tape: &mut Tape<'_>, at: u64, is_last: bool) -> Fault {
    let wall = tape.code(at + DEALT as u64).map(usize::from).filter(|&wall| wall <= MAX_WALL);
    let case = tape.span(at, DEALT + 1 + wall.unwrap_or(0));
    if let Some(error) = case.first_unreadable() {
        return Fault::of_case(vec![error], None);
    }
    // After the first fault the tokens may be out of step, so no more are listed.
    let error = faults::tile_errors(&case, DEALT).into_iter().next().unwrap_or_else(|| match wall {
        None if case.len() <= DEALT => {
            case.error(case.len(), format!("cut short: the input ends after {} of this case", tiles(case.len())))
        }
        None => faults::length_error(&case, DEALT),
        Some(wall) if case.len() <= DEALT + wall => {
            case.error(DEALT, format!("N is {wall}, but the input ends after {}", tiles(case.len() - DEALT - 1)))
        }
        Some(wall) if is_last => case.error(DEALT, format!("N is {wall}, but more tiles follow the last case's wall")),
        Some(wall) => {
            let cause = "either this wall or the next case's hands have the wrong number of tiles";
            case.error(DEALT, format!("N is {wall}, but no case starts {} later: {cause}", tiles(wall)))
        }
    });
    Fault::of_case(vec![error], next_line(tape, at))
}

/// The start of the next line, if the file seems to have one case on each line: the line at `at` is about as long as a
/// case but too short for two, and a legal deal or the end of the input follows it.
pub fn next_line(tape: &mut Tape<'_>, at: u64) -> Option<u64> {
    let len = tape.rest_of_line(at, 2 * (DEALT + 1));
    let next = at + len as u64;
    let next_len = tape.rest_of_line(next, DEALT + MAX_WALL + 2);
    let is_next_valid = next_len == 0 || Deal::from_record(&tape.span(next, next_len).codes()).is_some();
    (tape.starts_line(at) && (DEALT * 3 / 4..2 * (DEALT + 1)).contains(&len) && is_next_valid).then_some(next)
}

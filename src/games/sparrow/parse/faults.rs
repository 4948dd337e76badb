//! The error messages for bad tokens in a Sparrow case.

use crate::games::sparrow::rules::{COPIES, KINDS, MAX_WALL, Tile};
use crate::input::{Error, Span, code};

pub const VALID_TILES_HINT: &str = "tiles are A1-A9, B1-B9, C1-C9 and E S W N Z F 0";

/// Whether a token is a number from 1 to [`MAX_WALL`], and so has to be a wall's length. False for `0`, which is also a
/// tile.
pub fn is_length(code: u8) -> bool {
    (1..=MAX_WALL).contains(&usize::from(code))
}

/// An error for each token that is not a tile, or is a fifth copy. The token at `skip` is N.
pub fn tile_errors(case: &Span, skip: usize) -> Vec<Error> {
    let mut copies = [0_usize; KINDS];
    let mut errors = Vec::new();
    for (index, code) in case.codes().into_iter().enumerate().filter(|&(index, _)| index != skip) {
        let Some(tile) = Tile::from_code(code) else {
            errors.push(case.error(index, not_a_tile(case, index)));
            continue;
        };
        copies[tile.index()] += 1;
        if copies[tile.index()] == usize::from(COPIES) + 1 {
            errors.push(case.error(index, format!("fifth copy of {tile}; the deck has four")));
        }
    }
    errors
}

fn not_a_tile(case: &Span, index: usize) -> String {
    let token = case.quote(index);
    if case.code(index) == code::of(b"O") {
        format!("{token} is the letter O; the honor tile is the digit 0")
    } else if case.is_numeral(index) {
        format!("expected a tile, found the number {token}; a hand before it may be short, or an N too large")
    } else {
        format!("unknown tile {token}; {VALID_TILES_HINT}")
    }
}

/// The error for a token in N's position that is not a valid wall length.
pub fn length_error(case: &Span, index: usize) -> Error {
    let token = case.quote(index);
    let cause = if case.is_numeral(index) {
        format!("N is {token}, but a wall has at most {MAX_WALL} tiles")
    } else if Tile::from_code(case.code(index)).is_some() {
        format!("expected N, the wall's length, after four hands of ten tiles, but found the tile {token}")
    } else {
        format!("expected N, the wall's length, but found {token}")
    };
    case.error(index, cause)
}

/// Formats a count as "1 tile" or "2 tiles".
pub fn tiles(count: usize) -> String {
    if count == 1 { "1 tile".to_owned() } else { format!("{count} tiles") }
}

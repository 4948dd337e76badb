//! Records of a file that is laid out in lines: four hand lines, then a wall line.

use super::faults;
use super::faults::{is_length, tiles};
use crate::game_core::Fault;
use crate::games::sparrow::rules::{DEALT, HAND_TILES, MAX_WALL};
use crate::input::{Error, Tape};

const LINES: usize = 5;
/// A line's tokens are counted up to this limit. No valid line is as long.
const LINE_LIMIT: usize = 2 * MAX_WALL;

/// Whether a record with a wall of this length has the five-line layout. `line_starts` has a bit for each token from
/// the record's first on, which is set if the token starts a line. Returns false if the token after the record is
/// beyond those 64 bits.
#[inline]
pub fn fits(line_starts: u64, wall: usize) -> bool {
    const STARTS: u64 = 1 | 1 << HAND_TILES | 1 << (2 * HAND_TILES) | 1 << (3 * HAND_TILES) | 1 << DEALT;
    let next = DEALT + 1 + wall;
    next < 64 && (line_starts | 1) << (63 - next) == (STARTS | 1 << next) << (63 - next)
}

/// One line of tokens.
#[derive(Clone, Copy)]
struct TokenLine {
    start: u64,
    len: usize,
    /// The code of the line's first token.
    first: u8,
}

impl TokenLine {
    fn at(tape: &mut Tape<'_>, start: u64) -> Option<Self> {
        Some(Self { start, first: tape.code(start)?, len: tape.rest_of_line(start, LINE_LIMIT) })
    }

    fn end(self) -> u64 {
        self.start + self.len as u64
    }

    /// Whether the line is a wall's length followed by that many tokens.
    fn is_valid_wall(self) -> bool {
        usize::from(self.first) <= MAX_WALL && usize::from(self.first) + 1 == self.len
    }

    /// Whether the line looks more like a wall line, valid or not, than like a hand.
    fn is_like_wall(self) -> bool {
        self.is_valid_wall()
            || is_length(self.first) && self.len != HAND_TILES
            || self.first == 0 && self.len <= HAND_TILES / 2
    }
}

/// The length of the record at `at`, if its five lines have the right lengths.
pub fn record_len_at(tape: &mut Tape<'_>, at: u64) -> Option<usize> {
    let mut line = TokenLine::at(tape, at)?;
    for _ in 1..LINES {
        line = (line.len == HAND_TILES).then(|| TokenLine::at(tape, line.end()))??;
    }
    line.is_valid_wall().then_some(DEALT + line.len)
}

/// What is wrong with a case for which [`record_len_at`] finds no length.
pub fn fault(tape: &mut Tape<'_>, at: u64) -> Fault {
    let mut lines: Vec<TokenLine> = Vec::new();
    while lines.len() < LINES + 2 && lines.last().is_none_or(|line| line.len < LINE_LIMIT) {
        let Some(line) = TokenLine::at(tape, lines.last().map_or(at, |line| line.end())) else { break };
        lines.push(line);
    }
    let hands = lines.iter().take(LINES - 1).take_while(|line| !line.is_like_wall()).count();
    let wall = lines.get(hands).copied();
    let offset = |token: u64| (token - at) as usize;
    let end = wall.or(lines.last().copied()).map_or(at, TokenLine::end);
    let case = tape.span(at, offset(end));
    if let Some(error) = case.first_unreadable() {
        return Fault::of_case(vec![error], None);
    }
    let is_extra_hand = |line: TokenLine| hands == LINES - 1 && !line.is_like_wall() && line.len >= HAND_TILES - 1;
    // An extra hand line is reported as one fault, so its tiles are not also checked for fifth copies.
    let checked_end = wall.filter(|&line| is_extra_hand(line)).map_or(end, |line| line.start);
    let mut errors =
        faults::tile_errors(&case.part(0..offset(checked_end)), wall.map_or(usize::MAX, |line| offset(line.start)));
    let has_error = |errors: &[Error], error: &Error| errors.iter().any(|other| other.line() == error.line());
    for (seat, line) in (1..).zip(&lines[..hands]).filter(|(_, line)| line.len != HAND_TILES) {
        let count = if line.len == LINE_LIMIT { "too many tiles".to_owned() } else { tiles(line.len) };
        let error = case.error(offset(line.start), format!("seat {seat}'s hand has {count}; a hand line has ten"));
        // A token that is not a tile, such as two tiles with no space between them, explains the wrong count.
        let is_all_tiles =
            faults::tile_errors(&case.part(offset(line.start)..offset(line.end())), usize::MAX).is_empty();
        if is_all_tiles || !has_error(&errors, &error) {
            errors.push(error);
        }
    }
    errors.extend(match wall {
        None if hands < LINES - 1 => {
            Some(case.error(case.len(), format!("cut short: the input ends before seat {}'s hand", hands + 1)))
        }
        None => Some(case.error(case.len(), "cut short: the input ends before the wall line")),
        Some(line) if hands < LINES - 1 => Some(case.error(
            offset(line.start),
            format!("expected seat {}'s hand, but this looks like the wall line", hands + 1),
        )),
        Some(line) if usize::from(line.first) > MAX_WALL => Some(faults::length_error(&case, offset(line.start))),
        Some(line) if line.is_valid_wall() => None,
        Some(line) => {
            let cause = format!("N is {}, but its line has {}", line.first, tiles(line.len - 1));
            Some(case.error(offset(line.start), cause))
        }
    });
    let resume = next_case_start(tape, &lines);
    Fault::of_case(errors, resume)
}

/// Where the next case starts, if the lines show it for certain.
fn next_case_start(tape: &mut Tape<'_>, lines: &[TokenLine]) -> Option<u64> {
    // Five lines that end in the only wall line among them are one case, even if the next case is damaged.
    let wall = lines.iter().position(|line| line.is_like_wall());
    let next_is_hand = lines.get(LINES).is_none_or(|line| !line.is_like_wall() && line.len > HAND_TILES / 2);
    if wall == Some(LINES - 1) && next_is_hand && lines[LINES - 1].len < LINE_LIMIT {
        return Some(lines[LINES - 1].end());
    }
    // Otherwise the case may have lost or gained a line or two. Skip the fewest lines after which a well-formed record
    // or the end of the input follows. At most seven lines are skipped, which cannot hide a second case.
    (3..=lines.len()).find_map(|count| {
        let last = lines[count - 1];
        let one_case = lines[..count].iter().filter(|line| line.is_like_wall()).count() <= 1
            && wall.is_none_or(|wall| wall + 1 >= count.min(LINES));
        // Skipping only three lines that stop short of the case's wall line is not enough, because the rest of the case
        // could look like the start of a whole one.
        let is_whole = wall.is_none_or(|wall| wall < count) || count >= LINES - 1;
        let is_next_valid =
            last.len < LINE_LIMIT && (tape.code(last.end()).is_none() || record_len_at(tape, last.end()).is_some());
        (one_case && is_whole && is_next_valid).then_some(last.end())
    })
}

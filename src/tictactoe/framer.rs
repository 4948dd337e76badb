//! A tic-tac-toe file: games, then a `0`.

use super::cube::{CubeGame, MAX_SIZE, STATEMENT_SIZE, record_len};
use super::{faults, replay};
use crate::game::{Fault, Frame, Framer, Strict};
use crate::input::title::{SHARES_LINE, Title};
use crate::input::{Error, Tape, Tokens};

/// Which of a game's last three tokens start a line when its moves straddle lines of two numbers. A number has then been
/// lost or added, even if the shifted moves happen to fill every pin.
const OUT_OF_STEP: u64 = 0b101;

/// Whether a game's end needs a closer look, given which of its last three tokens and the next two start a line. It does
/// if its moves are out of step, or if a long line ends one token before or after it.
#[inline]
fn ends_oddly(line_starts: u64) -> bool {
    line_starts & 0b111 == OUT_OF_STEP || matches!(line_starts & 0b11111, 0b00100 | 0b10000)
}

pub struct CubeFramer {
    strict: Option<Strict>,
}

impl CubeFramer {
    pub fn open(tape: &mut Tape<'_>, title: &Title, strict: Option<Strict>) -> Result<Self, Error> {
        let starts_with_move = tape.rest_of_line(title.end, 3) == 2 && tape.rest_of_line(title.end + 2, 3) == 2;
        if starts_with_move && sound_game(tape, title.end).is_none_or(|size| size == 1) {
            return Err(match title.last_number() {
                Some((line, index)) => {
                    line.error(index, format!("n, the size of the first cube, is missing, or {SHARES_LINE}"))
                }
                None => {
                    tape.error(title.end, "n, the size of the first cube, is missing: the input starts with a move")
                }
            });
        }
        Ok(Self { strict })
    }

    fn end(&self, tape: &mut Tape<'_>, at: u64, case: u64) -> Frame {
        let error = match (tape.code(at), tape.code(at + 1)) {
            (None, _) if self.strict.is_none() => return Frame::End(Some(tape.error(at, "the final 0 is missing"))),
            (None, _) => tape.error(at, "the final 0 is missing"),
            (_, Some(_)) => tape.error(at + 1, "data after the end: a 0 in the place of n ends the input"),
            _ if self.strict.is_some() && case == 1 => tape.error(at, "a test has at least one game"),
            _ if self.strict.is_some() && !tape.starts_line(at) => {
                tape.error(at, "the final 0 must be alone on its line")
            }
            _ => return Frame::End(None),
        };
        Frame::Fault(Fault::of_file(error))
    }

    /// What a strict reader refuses in a sound game.
    fn too_loose(&self, tape: &mut Tape<'_>, at: u64, size: u8, case: u64) -> Option<Error> {
        let most = self.strict?.max_cases.unwrap_or(u64::MAX);
        if case - 1 == most {
            Some(tape.error(at, format!("more games than --max-cases {most}")))
        } else if size > STATEMENT_SIZE {
            Some(tape.error(at, format!("n is {size}, over the statement's limit of {STATEMENT_SIZE}")))
        } else if !tape.starts_line(at) {
            Some(tape.error(at, "n must be alone on its line"))
        } else {
            faults::of_layout(&tape.span(at, record_len(size))).map(|(_, error)| error)
        }
    }
}

impl Framer for CubeFramer {
    fn declared(&self) -> Option<u64> {
        None
    }

    fn is_loose(&self) -> bool {
        false
    }

    fn skim(&self, tokens: &Tokens, start: usize, most: u64) -> (u64, usize) {
        let codes = tokens.codes();
        let (mut count, mut at) = (0, start);
        // A game of one move is too short to vouch for its own n, and takes the thorough way.
        while let Some(&size @ 2..=MAX_SIZE) = codes.get(at).filter(|_| count < most) {
            // Runs of one size have a loop of their own, in which no address has to wait for the load before it.
            let (len, before) = (record_len(size), count);
            while count < most
                && at + len + 1 < codes.len()
                && codes[at] == size
                && !ends_oddly(tokens.line_starts(at + len - 3))
            {
                (count, at) = (count + 1, at + len);
            }
            if count == before {
                break;
            }
        }
        (count, at - start)
    }

    fn frame(&self, tape: &mut Tape<'_>, at: u64, case: u64, careful: bool) -> Frame {
        let size = match tape.code(at) {
            None | Some(0) => return self.end(tape, at, case),
            Some(size @ 1..=MAX_SIZE) => size,
            Some(_) => return Frame::Fault(Fault::of_case(vec![faults::of_size(&tape.span(at, 1))], resume(tape, at))),
        };
        let len = record_len(size);
        let next = at + len as u64;
        if tape.code(next - 1).is_none() || (careful || size == 1) && sound_game(tape, at).is_none() {
            let game = tape.span(at, len);
            return Frame::Fault(match game.first_unreadable() {
                Some(error) => Fault::of_case(vec![error], None),
                None => Fault::of_case(faults::of_game(&game), resume(tape, at)),
            });
        }
        let last_starts = (0..3).map(|bit| u64::from(tape.starts_line(next - 3 + bit)) << bit).sum::<u64>();
        if size > 1 && last_starts == OUT_OF_STEP {
            let game = tape.span(at, len);
            let errors = faults::of_layout(&game)
                .filter(|_| !faults::is_lined(&game))
                .map_or_else(|| faults::of_game(&game), |(_, error)| vec![error]);
            return Frame::Fault(Fault::of_case(errors, resume(tape, at)));
        }
        // The same slip in a game that has a line to itself.
        if size > 1 && tape.starts_line(at) {
            let on_line = tape.rest_of_line(at, len + 2);
            if on_line.abs_diff(len) == 1 && !starts_game(tape, next) {
                let cause = format!("this line has {on_line} numbers, but n = {size} and its moves make {len}");
                return Frame::Fault(Fault::of_case(vec![tape.error(at, cause)], None));
            }
        }
        // Every pin of a larger game has to come out full, but any game that opens with `1 1` starts like this one.
        if size == 1 && !starts_game(tape, next) && !(tape.starts_line(at + 1) && tape.rest_of_line(next, 2) == 1) {
            let error = tape.error(at, "n is 1, but no game starts after its one move");
            return Frame::Fault(Fault::of_case(vec![error], resume(tape, at)));
        }
        match self.too_loose(tape, at, size, case) {
            Some(error) => Frame::Fault(Fault::of_case(vec![error], Some(next))),
            None => Frame::Record(len),
        }
    }
}

/// The size of the legal game at `at`.
fn sound_game(tape: &mut Tape<'_>, at: u64) -> Option<u8> {
    let size = tape.code(at).filter(|size| (1..=MAX_SIZE).contains(size))?;
    replay::is_sound(&tape.span(at, record_len(size)).codes()).then_some(size)
}

/// Whether a legal game or the end of the data is at `at`.
fn starts_game(tape: &mut Tape<'_>, at: u64) -> bool {
    tape.code(at).is_none_or(|code| code == 0 && tape.code(at + 1).is_none()) || sound_game(tape, at).is_some()
}

/// Where the game after the bad one at `at` starts, if that is certain.
fn resume(tape: &mut Tape<'_>, at: u64) -> Option<u64> {
    let size = tape.code(at).filter(|size| (1..=MAX_SIZE).contains(size));
    if !faults::is_lined(&tape.span(at, 12)) {
        // Only the token count is left. Three tokens can be a game by chance, but a larger one cannot.
        let next = at + record_len(size?) as u64;
        let counted = tape.code(next - 1).is_some() && tape.code(next) != Some(1) && starts_game(tape, next);
        // A wrong n could span several games exactly. Then the moves would hold the first of them.
        let hides_game = (1..size?).any(|smaller| {
            let mut record = tape.span(at, record_len(smaller)).codes();
            record[0] = smaller;
            smaller > 1 && replay::is_sound(&record)
                || smaller == 1 && sound_game(tape, at + 3).is_some_and(|size| size > 1)
        });
        return (counted && !hides_game).then_some(next);
    }
    // The next n is a line of one token. So is a move that has lost a number, but no game starts there.
    let expected = size.map(|size| record_len(size) / 2);
    let (mut next, mut moves, mut strays) = (at + 1, 0_usize, 0);
    while moves <= record_len(MAX_SIZE) / 2 + 1 && strays < 2 {
        let len = tape.rest_of_line(next, 8);
        if len <= 1 {
            // The lines must come to one game, or they could hide a second that has lost its n.
            let is_whole = (1..=MAX_SIZE).any(|size| record_len(size) / 2 == moves) && strays == 0;
            let is_one_game = is_whole || expected.is_some_and(|expected| moves <= expected + 1);
            let is_next =
                starts_game(tape, next) && (tape.code(next) != Some(1) || tape.rest_of_line(next + 3, 2) <= 1);
            if expected == Some(moves) && (is_next || strays == 0) || is_next && is_one_game && strays == 0 {
                return Some(next);
            }
            strays += if is_next || len == 0 { 2 } else { 1 };
        } else if len == 8 {
            return None;
        }
        (next, moves) = (next + len as u64, moves + 1);
    }
    None
}

/// One game, with or without a final 0.
pub fn parse_one(text: &str) -> Result<CubeGame, Error> {
    let mut tape = Tape::over(text);
    match (CubeFramer { strict: None }).frame(&mut tape, 0, 1, true) {
        Frame::Record(len)
            if tape.code(len as u64).is_some_and(|code| code != 0) || tape.code(len as u64 + 1).is_some() =>
        {
            Err(tape.error(len as u64, "data after the end of the game"))
        }
        Frame::Record(len) => {
            CubeGame::from_record(&tape.span(0, len).codes()).ok_or_else(|| tape.error(0, "not a legal game"))
        }
        Frame::Fault(mut fault) => Err(fault.errors.swap_remove(0)),
        Frame::End(_) => Err(Error::invalid(None, "the text holds no game")),
    }
}

//! Splitting a tic-tac-toe file, which is games and then a `0`, into records. Also parses one [`CubeGame`] from a
//! string.

use std::str::FromStr;

use super::boundary::{END_TOKENS, resume, sound_game, starts_game};
use super::{boundary, faults};
use crate::game_core::{Fault, Frame, Framer, Strict};
use crate::games::tictactoe::rules::{CubeGame, MAX_SIZE, STATEMENT_SIZE, record_len};
use crate::input::title::{SHARES_LINE, Title};
use crate::input::{Error, Tape, Tokens};

pub struct CubeFramer {
    strict: Option<Strict>,
}

impl CubeFramer {
    pub fn open(tape: &mut Tape<'_>, title: &Title, strict: Option<Strict>) -> Result<Self, Error> {
        let starts_with_move = tape.rest_of_line(title.end, 3) == 2 && tape.rest_of_line(title.end + 2, 3) == 2;
        let next = |size: u8| title.end + record_len(size) as u64;
        if starts_with_move && !sound_game(tape, title.end).is_some_and(|size| starts_game(tape, next(size))) {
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

    /// The frame at `at`, where the input ends or has a `0` in the place of n.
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
    fn strict_error(&self, tape: &mut Tape<'_>, at: u64, size: u8, case: u64) -> Option<Error> {
        let most = self.strict?.max_cases.unwrap_or(u64::MAX);
        if case - 1 == most {
            Some(tape.error(at, format!("more games than --max-cases {most}")))
        } else if size > STATEMENT_SIZE {
            Some(tape.error(at, format!("n is {size}, over the statement's limit of {STATEMENT_SIZE}")))
        } else if !tape.starts_line(at) {
            Some(tape.error(at, "n must be alone on its line"))
        } else {
            faults::layout_error(&tape.span(at, record_len(size))).map(|(_, error)| error)
        }
    }
}

/// Whether the game of `len` tokens at `at` has its n and each of its moves on a line of their own.
fn has_strict_lines(tokens: &Tokens, at: usize, len: usize) -> bool {
    const EVERY_OTHER: u64 = u64::MAX / 3;
    let wrong_bits = |from: usize| (tokens.line_starts(at + from) ^ EVERY_OTHER) << 64_usize.saturating_sub(len - from);
    tokens.line_starts(at) & 1 == 1 && (1..len).step_by(64).all(|from| wrong_bits(from) == 0)
}

impl Framer for CubeFramer {
    fn declared(&self) -> Option<u64> {
        None
    }

    fn is_loose(&self) -> bool {
        false
    }

    fn skim(&self, tokens: &Tokens, mut at: usize, most: usize, ends: &mut Vec<usize>) {
        let codes = tokens.codes();
        let max_ends = ends.len().saturating_add(most);
        // A game of one move is too short to confirm its own n, so it is left to `frame`.
        while let Some(&size @ 2..=MAX_SIZE) = codes.get(at) {
            // Consecutive games of one size have a loop of their own. In it `len` is fixed, so the processor knows
            // where the next game starts without waiting to load this game's n.
            let len = record_len(size);
            let run_start = at;
            while ends.len() < max_ends
                && at + len + END_TOKENS <= codes.len()
                && codes[at] == size
                && (boundary::has_usual_breaks(tokens.line_starts(at + len - END_TOKENS))
                    || tokens.line_starts(at) & 1 == 0)
                && (self.strict.is_none() || size <= STATEMENT_SIZE && has_strict_lines(tokens, at, len))
            {
                at += len;
                ends.push(at);
            }
            if at == run_start {
                break;
            }
        }
    }

    /// Guesses that a game starts on the first line that is not two numbers long.
    fn guess_start(&self, tokens: &Tokens) -> Option<usize> {
        // Of 64 bits, the last two only show how long the lines before them are.
        const STEP: usize = 62;
        (1..tokens.codes().len()).step_by(STEP).find_map(|from| {
            let starts = tokens.line_starts(from);
            let first = (starts & (starts >> 1 | !starts >> 2)).trailing_zeros() as usize;
            (first < STEP).then_some(from + first)
        })
    }

    fn frame(&self, tape: &mut Tape<'_>, at: u64, case: u64, careful: bool) -> Frame {
        let size = match tape.code(at) {
            None | Some(0) => return self.end(tape, at, case),
            Some(size @ 1..=MAX_SIZE) => size,
            Some(_) => {
                return Frame::Fault(Fault::of_case(vec![faults::size_error(&tape.span(at, 1))], resume(tape, at)));
            }
        };
        let len = record_len(size);
        let next = at + len as u64;
        if tape.code(next - 1).is_none() || (careful || size == 1) && sound_game(tape, at).is_none() {
            let game = tape.span(at, len);
            return Frame::Fault(match game.first_unreadable() {
                Some(error) => Fault::of_case(vec![error], None),
                None => Fault::of_case(faults::game_errors(&game), resume(tape, at)),
            });
        }
        if let Some(fault) = boundary::misalignment(tape, at, size) {
            return Frame::Fault(fault);
        }
        match self.strict_error(tape, at, size, case) {
            Some(error) => Frame::Fault(Fault::of_case(vec![error], Some(next))),
            None => Frame::Record(len),
        }
    }
}

impl FromStr for CubeGame {
    type Err = Error;

    /// One game, with or without a final 0.
    fn from_str(text: &str) -> Result<Self, Error> {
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
}

//! Finds the records of a Sparrow file, which has Q, the number of cases, and then Q records. Also parses a single
//! [`Tile`] or [`Deal`] from text.

use std::str::FromStr;

use super::faults::is_length;
use super::{by_count, by_lines, faults};
use crate::game_core::{Fault, Frame, Framer, Strict};
use crate::games::sparrow::rules::{DEALT, Deal, MAX_WALL, STATEMENT_WALL, Tile};
use crate::input::title::{SHARES_LINE, Title};
use crate::input::{Error, Tape, Tokens, code, printable};

/// The statement's limit on Q.
pub const STATEMENT_CASES: u64 = 20;

pub struct SparrowFramer {
    cases: u64,
    /// Whether every case is held to the five-line layout. That is so under strict reading, and if the first case's
    /// hands span several lines.
    five_lines: bool,
    strict: Option<Strict>,
    /// The errors in Q or its line that only strict reading reports.
    objections: Vec<Error>,
}

impl SparrowFramer {
    /// Reads Q, which is the token after the title.
    pub fn open(tape: &mut Tape<'_>, title: &Title, strict: Option<Strict>) -> Result<Self, Error> {
        let head = tape.span(title.end, 2);
        let starts_with_tile =
            |index: usize| head.run(index).first().is_some_and(|&code| Tile::from_code(code).is_some());
        // A first token `0` is taken for Q, unless a tile follows it on its line. Then it is the tile `0`.
        if starts_with_tile(0) && (head.code(0) != 0 || starts_with_tile(1) && !head.starts_line(1)) {
            return Err(match title.last_number() {
                Some((line, index)) => {
                    line.error(index, format!("Q, the number of cases, is missing, or {SHARES_LINE}"))
                }
                None => head.error(0, "Q, the number of cases, is missing: the input starts with a tile"),
            });
        }
        if !head.is_numeral(0) {
            return Err(head.error(0, format!("expected Q, the number of cases, but found {}", head.quote(0))));
        }
        let cases = String::from_utf8_lossy(&head.text(0)).parse();
        let cases = cases.map_err(|_| head.error(0, format!("Q is {}, which is too large", head.quote(0))))?;
        let mut framer = Self::at(tape, title.end + 1, cases, strict);
        if let Some(strict) = strict {
            let most = strict.max_cases.unwrap_or(STATEMENT_CASES);
            framer.objections.extend(match cases {
                0 => Some(head.error(0, "Q is 0; a test has at least one case")),
                _ if cases > most => {
                    Some(head.error(0, format!("Q is {cases}, over the limit of {most}; --max-cases raises it")))
                }
                _ => None,
            });
            if !tape.starts_line(title.end + 1) {
                framer.objections.push(head.error(1, "Q must be alone on its line"));
            }
        }
        Ok(framer)
    }

    /// A framer for `cases` records from the token `first` on. The first record decides the layout.
    fn at(tape: &mut Tape<'_>, first: u64, cases: u64, strict: Option<Strict>) -> Self {
        let on_first_line = tape.rest_of_line(first, DEALT);
        let five_lines = strict.is_some() || on_first_line < DEALT && tape.code(first + on_first_line as u64).is_some();
        // A long first line with a wall's length on it means one case to a line, even if that case lacks some tiles.
        let holds_wall =
            on_first_line > DEALT / 2 && tape.span(first, on_first_line).codes().into_iter().any(is_length);
        Self { cases, five_lines: five_lines && (strict.is_some() || !holds_wall), strict, objections: Vec::new() }
    }

    fn record_len_at(&self, tape: &mut Tape<'_>, at: u64, case: u64) -> Option<usize> {
        if self.five_lines {
            by_lines::record_len_at(tape, at)
        } else {
            by_count::record_len_at(tape, at, case >= self.cases)
        }
    }

    /// The limit on N under strict reading, and otherwise `u8::MAX`.
    fn longest_wall(&self) -> u8 {
        self.strict.map_or(u8::MAX, |strict| strict.max_wall.unwrap_or(STATEMENT_WALL))
    }

    /// The error for tokens that follow the last declared case.
    fn surplus(&self, tape: &mut Tape<'_>, at: u64) -> Error {
        let cause = match self.record_len_at(tape, at, self.cases) {
            Some(_) => format!("Q is {}, but more cases follow", self.cases),
            None => format!("data after the end: Q is {}, and the last case is complete", self.cases),
        };
        tape.error(at, cause)
    }

    /// The faults of a record whose length is certain.
    fn check(&self, tape: &mut Tape<'_>, at: u64, len: usize) -> Option<Fault> {
        let record = tape.span(at, len);
        let codes = record.codes();
        let mut errors =
            if Deal::from_record(&codes).is_some() { Vec::new() } else { faults::tile_errors(&record, DEALT) };
        let most = self.longest_wall();
        if codes[DEALT] > most {
            errors.push(
                record.error(DEALT, format!("N is {}, over the limit of {most}; --max-wall raises it", codes[DEALT])),
            );
        }
        if errors.is_empty() {
            return None;
        }
        // Without lines, a number among the tiles may be another case's N, and then the length is not certain after
        // all.
        let is_len_certain =
            self.five_lines || !codes.iter().enumerate().any(|(index, &code)| index != DEALT && is_length(code));
        let resume = if is_len_certain { Some(at + len as u64) } else { by_count::next_line(tape, at) };
        errors.truncate(if is_len_certain { usize::MAX } else { 1 });
        Some(Fault::of_case(errors, resume.filter(|_| record.first_unreadable().is_none())))
    }
}

impl Framer for SparrowFramer {
    fn declared(&self) -> Option<u64> {
        Some(self.cases)
    }

    fn objections(&self) -> &[Error] {
        &self.objections
    }

    fn is_loose(&self) -> bool {
        true
    }

    fn skim(&self, tokens: &Tokens, mut at: usize, max_records: usize, ends: &mut Vec<usize>) {
        let codes = tokens.codes();
        let longest = usize::from(self.longest_wall()).min(MAX_WALL);
        let max_ends = ends.len().saturating_add(max_records);
        while let Some(&code) = codes.get(at + DEALT).filter(|&&code| usize::from(code) <= longest) {
            // Consecutive records of the same length get an inner loop. There the next record's address does not depend
            // on loading this record's N, so the CPU need not wait for that load.
            let wall = usize::from(code);
            loop {
                let next = at + DEALT + 1 + wall;
                let confirmed = if self.five_lines {
                    by_lines::fits(tokens.line_starts(at), wall)
                } else {
                    codes.get(next + DEALT).is_some_and(|&code| is_length(code))
                };
                if !confirmed || ends.len() == max_ends {
                    return;
                }
                ends.push(next);
                at = next;
                if codes.get(at + DEALT) != Some(&code) {
                    break;
                }
            }
        }
    }

    fn guess_start(&self, tokens: &Tokens) -> Option<usize> {
        // Without lines, the tile `0` can pass for the N of one record, but hardly of several in a row.
        const IN_A_ROW: usize = 3;
        let mut ends = Vec::new();
        (1..=DEALT + 1 + MAX_WALL).find(|&at| {
            ends.clear();
            self.skim(tokens, at, IN_A_ROW, &mut ends);
            ends.len() == IN_A_ROW
        })
    }

    fn frame(&self, tape: &mut Tape<'_>, at: u64, case: u64, careful: bool) -> Frame {
        match (case > self.cases, tape.code(at)) {
            (true, None) => return Frame::End(None),
            (true, Some(_)) => return Frame::Fault(Fault::of_file(self.surplus(tape, at))),
            (false, None) => {
                let cause = format!("missing: Q is {}, but the input ends after {}", self.cases, case - 1);
                return Frame::Fault(Fault::of_file(tape.error(at, cause).in_case(case)));
            }
            (false, Some(_)) => {}
        }
        match self.record_len_at(tape, at, case) {
            Some(len) if careful => self.check(tape, at, len).map_or(Frame::Record(len), Frame::Fault),
            Some(len) => Frame::Record(len),
            None if self.five_lines => Frame::Fault(by_lines::fault(tape, at)),
            None => Frame::Fault(by_count::fault(tape, at, case == self.cases)),
        }
    }
}

impl FromStr for Tile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = || {
            Error::invalid(
                None,
                format!(
                    "unknown tile `{}`; {}",
                    printable(&text.as_bytes()[..text.len().min(code::MAX_TOKEN_BYTES)]),
                    faults::VALID_TILES_HINT
                ),
            )
        };
        Self::from_code(code::of(text.trim().as_bytes())).ok_or_else(unknown)
    }
}

impl FromStr for Deal {
    type Err = Error;

    /// One case, without Q.
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut tape = Tape::over(text);
        let framer = SparrowFramer::at(&mut tape, 0, 1, None);
        match framer.frame(&mut tape, 0, 1, true) {
            Frame::Record(len) if tape.code(len as u64).is_some() => {
                Err(tape.error(len as u64, "data after the end of the deal"))
            }
            Frame::Record(len) => {
                Deal::from_record(&tape.span(0, len).codes()).ok_or_else(|| tape.error(0, "not a legal deal"))
            }
            Frame::Fault(mut fault) if fault.is_case => Err(fault.errors.swap_remove(0)),
            Frame::Fault(_) | Frame::End(_) => Err(Error::invalid(None, "the text is empty")),
        }
    }
}

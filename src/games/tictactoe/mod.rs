//! Tic-tac-toe with gravity on an n-cube. White and Blue take turns to drop a ball onto one of n × n upright *pins*,
//! each of which holds n balls. `docs/rules.md` has the rules.

#[cfg(feature = "tools")]
mod confirm;
#[cfg(feature = "tools")]
mod explain;
pub mod generate;
#[cfg(feature = "tools")]
mod mutants;
#[cfg(feature = "tools")]
mod package;
mod parse;
pub mod rules;
pub mod solve;

use std::num::NonZeroU32;

use rules::CubeGame;
use solve::replay;
use strum::{EnumCount, VariantArray};

use crate::game_core::{Answer, Context, ExtentKind, Framer, Game, Method, Strict, Verdict, write_numbered};
use crate::input::title::Title;
use crate::input::{Error, Span, Tape, code};

/// What an answer has before its case's number.
const BEFORE_NUMBER: &[u8] = b"Instancia ";

/// Appends what an answer has after its case's number.
fn write_after_number(phrase: &str, out: &mut Vec<u8>) {
    out.push(b'\n');
    out.extend_from_slice(phrase.as_bytes());
    out.extend_from_slice(b"\n\n");
}

/// The game.
pub struct TicTacToe;

#[cfg(feature = "tools")]
impl crate::game_core::Labelling for TicTacToe {}

impl Game for TicTacToe {
    fn name(&self) -> &'static str {
        "tictactoe"
    }

    fn verdicts(&self) -> &'static [Verdict] {
        &[Verdict::White, Verdict::Blue, Verdict::Draw]
    }

    fn extent_kind(&self) -> ExtentKind {
        ExtentKind::Size
    }

    fn extent(&self, record: &[u8]) -> u8 {
        record[0]
    }

    fn time_limit(&self) -> f64 {
        3.0
    }

    /// The opening is n and the two numbers of the first move.
    fn opening_len(&self) -> usize {
        3
    }

    fn likeness(&self, opening: &[u8]) -> usize {
        // The first token is a number in every game's format, so it does not count. The exception is a file that is
        // only `0`, which is this game's end marker.
        opening.iter().skip(1).filter(|&&code| code::is_number(code)).count() + usize::from(opening == [0])
    }

    fn open(
        &self,
        tape: &mut Tape<'_>,
        title: &Title,
        strict: Option<Strict>,
    ) -> Result<(Box<dyn Framer>, u64), Error> {
        Ok((Box::new(parse::framer::CubeFramer::open(tape, title, strict)?), title.end))
    }

    fn record_len(&self, codes: &[u8]) -> Option<usize> {
        codes.first().map(|&size| rules::record_len(size))
    }

    fn is_sound(&self, record: &[u8]) -> bool {
        replay::is_sound(record)
    }

    fn diagnose(&self, record: &Span) -> Vec<Error> {
        parse::faults::game_errors(record)
    }

    fn solve(&self, record: &[u8], context: &mut Context<'_>) -> Option<Answer> {
        let (verdict, winning_move) = match context.method {
            Method::Fast => replay::solve(record, context.details)?,
            Method::Reference => {
                let winning_move = rules::first_line(&CubeGame::from_record(record)?).map(|line| line.on_move);
                (rules::verdict_if_won_on(winning_move), winning_move)
            }
        };
        Some(Answer { verdict, extent: self.extent(record), winning_move: winning_move.and_then(NonZeroU32::new) })
    }

    fn write_answer(&self, case: u64, phrase: &str, out: &mut Vec<u8>) {
        out.extend_from_slice(BEFORE_NUMBER);
        out.extend_from_slice(itoa::Buffer::new().format(case).as_bytes());
        write_after_number(phrase, out);
    }

    fn write_verdicts(&self, first: u64, verdicts: &[Verdict], out: &mut Vec<u8>) {
        let mut tails = [const { Vec::new() }; Verdict::COUNT];
        for &verdict in Verdict::VARIANTS {
            write_after_number(verdict.phrase(), &mut tails[verdict as usize]);
        }
        write_numbered(BEFORE_NUMBER, first, &tails, verdicts.iter().map(|&verdict| verdict as usize), out);
    }

    fn write_header(&self, _cases: u64, _out: &mut Vec<u8>) {}

    fn write_record(&self, record: &[u8], out: &mut Vec<u8>) {
        rules::write_record(record, out);
    }

    fn write_footer(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"0\n");
    }
}

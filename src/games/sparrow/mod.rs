//! Sparrow, a mahjong endgame with open hands and an open wall. `docs/rules.md` has the rules.

pub mod certificate;
#[cfg(feature = "tools")]
mod confirm;
pub mod explain;
pub mod generate;
#[cfg(feature = "tools")]
mod labels;
#[cfg(feature = "tools")]
mod mutants;
#[cfg(feature = "tools")]
mod package;
mod parse;
pub mod rules;
pub mod search;

use rules::{DEALT, Deal, Tile};
use strum::{EnumCount, VariantArray};

use crate::game_core::{Answer, Context, ExtentKind, Framer, Game, Method, Strict, Verdict, write_chosen};
use crate::input::title::Title;
use crate::input::{Error, Span, Tape, code};

/// The game.
pub struct Sparrow;

impl Game for Sparrow {
    fn name(&self) -> &'static str {
        "sparrow"
    }

    fn verdicts(&self) -> &'static [Verdict] {
        &[Verdict::Alice, Verdict::Bob, Verdict::Tie]
    }

    fn extent_kind(&self) -> ExtentKind {
        ExtentKind::Wall
    }

    fn extent(&self, record: &[u8]) -> u8 {
        record[DEALT]
    }

    fn time_limit(&self) -> f64 {
        1.0
    }

    /// The opening is Q, the number of cases, and the first deal's hands.
    fn opening_len(&self) -> usize {
        1 + DEALT
    }

    /// Data starts with Q, the number of cases, and a suited tile.
    fn opens_data(&self, codes: &[u8]) -> bool {
        matches!(*codes, [count, tile, ..] if code::is_number(count) && code::is_pair(tile))
    }

    fn likeness(&self, opening: &[u8]) -> usize {
        opening.iter().filter(|&&code| !code::is_number(code) && Tile::from_code(code).is_some()).count()
    }

    fn open(
        &self,
        tape: &mut Tape<'_>,
        title: &Title,
        strict: Option<Strict>,
    ) -> Result<(Box<dyn Framer>, u64), Error> {
        Ok((Box::new(parse::framer::SparrowFramer::open(tape, title, strict)?), title.end + 1))
    }

    fn record_len(&self, codes: &[u8]) -> Option<usize> {
        codes.get(DEALT).map(|&wall| DEALT + 1 + usize::from(wall))
    }

    fn is_sound(&self, record: &[u8]) -> bool {
        Deal::with_record(record, |_| ()).is_some()
    }

    fn diagnose(&self, record: &Span) -> Vec<Error> {
        parse::faults::tile_errors(record, DEALT)
    }

    fn solve(&self, record: &[u8], context: &mut Context<'_>) -> Option<Answer> {
        let verdict = Deal::with_record(record, |deal| search::solve::verdict(deal, context))?;
        Some(Answer { verdict, extent: self.extent(record), winning_move: None })
    }

    fn solve_many(&self, codes: &[u8], context: &mut Context<'_>, answers: &mut Vec<Answer>) -> usize {
        if context.method == Method::Fast { search::staged::solve_many(codes, context, answers) } else { 0 }
    }

    fn write_answer(&self, _case: u64, phrase: &str, out: &mut Vec<u8>) {
        out.extend_from_slice(phrase.as_bytes());
        out.push(b'\n');
    }

    fn write_verdicts(&self, first: u64, verdicts: &[Verdict], out: &mut Vec<u8>) {
        let mut lines = [const { Vec::new() }; Verdict::COUNT];
        for &verdict in Verdict::VARIANTS {
            self.write_answer(first, verdict.phrase(), &mut lines[verdict as usize]);
        }
        write_chosen(&lines, verdicts.iter().map(|&verdict| verdict as usize), out);
    }

    fn write_header(&self, cases: u64, out: &mut Vec<u8>) {
        out.extend_from_slice(format!("{cases}\n").as_bytes());
    }

    fn write_record(&self, record: &[u8], out: &mut Vec<u8>) {
        rules::write_record(record, out);
    }

    fn write_footer(&self, _out: &mut Vec<u8>) {}
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn verdicts_are_written_together_as_they_are_one_by_one() {
        let verdicts = Verdict::VARIANTS.repeat(2);
        let mut together = b"before\n".to_vec();
        let mut one_by_one = b"before\n".to_vec();
        Sparrow.write_verdicts(5, &verdicts, &mut together);
        for (case, verdict) in (5..).zip(verdicts) {
            Sparrow.write_answer(case, verdict.phrase(), &mut one_by_one);
        }
        assert_eq!(together, one_by_one);
    }
}

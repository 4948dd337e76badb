//! What the rest of the program needs from a game: split, parse, solve, write.

mod context;
mod crew;
mod dice;
mod framing;
mod generate;
mod misread;
mod verdict;

pub use context::{Context, Effort, Method, NODES_PER_CHECK, Stopped};
pub use crew::{Backlog, Crew};
pub use dice::Dice;
pub use framing::{Fault, Frame, Framer, Strict};
pub use generate::{Family, Generate};
pub use misread::{Misread, Misreading, Misreadings, Preceding};
pub use verdict::{Answer, Verdict};

use crate::input::title::Title;
use crate::input::{Error, Span, Tape};

/// Showing a person why a case has its verdict.
pub trait Explain {
    /// The verdict of a record, and the reasons. `None` if it is not sound. `context(n)` gives a fresh context with an
    /// n-th of a case's time.
    fn explain<'c>(&self, record: &[u8], context: &dyn Fn(u32) -> Context<'c>) -> Option<(Verdict, String)>;
}

/// One contest problem. A *record* is one case as its token [codes](crate::input::code).
pub trait Game: Generate + Misread + Explain + Sync {
    /// The name on the command line.
    fn name(&self) -> &'static str;

    /// The first side's win, the second side's, and neither's.
    fn verdicts(&self) -> [Verdict; 3];

    /// The statement's time limit for one input file, in seconds.
    fn time_limit(&self) -> f64;

    /// How much the first tokens of an input look like this game's. The highest score is chosen.
    fn likeness(&self, opening: &[u8]) -> usize;

    /// Reads the header that follows `title`. Returns the framer, and the first token of the first record.
    fn open(&self, tape: &mut Tape<'_>, title: &Title, strict: Option<Strict>)
    -> Result<(Box<dyn Framer>, u64), Error>;

    /// The length of the framed record that starts `codes`, or `None` if they end before that shows.
    fn record_len(&self, codes: &[u8]) -> Option<usize>;

    /// Whether a framed record obeys the rules.
    fn is_sound(&self, record: &[u8]) -> bool;

    /// Every fault of a framed record. There is one exactly when it is not sound.
    fn diagnose(&self, record: &Span) -> Vec<Error>;

    /// A verdict, with the facts that a sound record shows by itself.
    fn describe(&self, record: &[u8], verdict: Verdict) -> Answer;

    /// Parses and solves a framed record. `None` if it is not sound.
    fn solve(&self, record: &[u8], context: &mut Context<'_>) -> Option<Answer>;

    /// The judge's text for a case, with `phrase` as its verdict.
    fn write_answer(&self, case: u64, phrase: &str, out: &mut Vec<u8>);

    /// What comes before the records in an input of `cases`.
    fn write_header(&self, cases: u64, out: &mut Vec<u8>);

    /// A sound record in the statement's layout.
    fn write_record(&self, record: &[u8], out: &mut Vec<u8>);

    /// What comes after the records.
    fn write_footer(&self, out: &mut Vec<u8>);

    /// A whole input file of these records.
    fn write_input(&self, records: &[Vec<u8>]) -> Vec<u8> {
        let mut out = Vec::new();
        self.write_header(records.len() as u64, &mut out);
        for record in records {
            self.write_record(record, &mut out);
        }
        self.write_footer(&mut out);
        out
    }

    /// A whole answer file of these verdicts.
    fn write_answers(&self, verdicts: &[Verdict]) -> Vec<u8> {
        let mut out = Vec::new();
        for (case, verdict) in (1..).zip(verdicts) {
            self.write_answer(case, verdict.phrase(), &mut out);
        }
        out
    }
}

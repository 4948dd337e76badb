//! What the rest of the program needs from a game. [`Game`] splits an input into cases, and parses, solves and writes
//! them. [`Tools`] adds what grading, auditing and generating need. The types that all games share are here too.

mod cancel;
#[cfg(feature = "tools")]
mod catalogue;
#[cfg(feature = "tools")]
mod confirm;
mod context;
mod dice;
#[cfg(feature = "tools")]
mod explain;
mod framing;
#[cfg(feature = "tools")]
mod generate;
#[cfg(feature = "tools")]
mod labels;
#[cfg(feature = "tools")]
mod lanes;
#[cfg(feature = "tools")]
mod layout;
#[cfg(feature = "tools")]
mod misread;
#[cfg(feature = "tools")]
mod mistakes;
#[cfg(feature = "tools")]
mod package;
mod repeated_rows;
mod verdict;
#[cfg(feature = "tools")]
mod worlds;

pub use cancel::Cancel;
#[cfg(feature = "tools")]
pub use catalogue::{Answers, Catalogue, Listing, Mutants, Role, Situation, Target, VerdictChange};
#[cfg(feature = "tools")]
pub use confirm::Confirm;
pub use context::{Context, Effort, Method, NODES_PER_CHECK, Stopped};
pub use dice::{Dice, purpose};
#[cfg(feature = "cli")]
pub use explain::Picture;
#[cfg(feature = "tools")]
pub use explain::{Detail, Explain, Explanation};
pub use framing::{Fault, Frame, Framer, Strict};
#[cfg(feature = "tools")]
pub use generate::{Family, Generate, Goal, Workload};
#[cfg(feature = "tools")]
pub use labels::{FirstMove, Label, Labelled, Labelling, Labels};
#[cfg(feature = "tools")]
pub use lanes::{DiceLanes, LANES};
#[cfg(feature = "tools")]
pub use layout::InputLayout;
#[cfg(feature = "tools")]
pub use misread::{Misread, Misreading, Misreadings, Preceding};
#[cfg(feature = "tools")]
pub use mistakes::NamedMistake;
#[cfg(feature = "tools")]
pub use package::{Contents, Group, Packaged, WrongSolution};
pub use repeated_rows::{write_chosen, write_numbered};
pub use verdict::{Answer, Verdict};
#[cfg(feature = "tools")]
pub use worlds::Worlds;

use crate::input::title::Title;
use crate::input::{Error, Span, Tape};

/// The most verdicts that one game may have, apart from [`Verdict::Unknown`].
pub const MAX_VERDICTS: usize = 3;
/// [`Game::record_len`] has to know a record's length from this many of its first tokens.
pub const RECORD_HEAD_TOKENS: usize = 64;

/// What grading, auditing and generating need from a game.
#[cfg(feature = "tools")]
pub trait Tools: Generate + Misread + Mutants + Explain + Confirm + Labelling + Packaged {}
#[cfg(feature = "tools")]
impl<T: Generate + Misread + Mutants + Explain + Confirm + Labelling + Packaged> Tools for T {}

/// Without the feature `tools`, a game needs none of those traits.
#[cfg(not(feature = "tools"))]
pub trait Tools {}
#[cfg(not(feature = "tools"))]
impl<T> Tools for T {}

/// What a game's [extent](Game::extent) measures. Each kind has a column in the reports, and a flag of `gen` and `stress`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ExtentKind {
    /// The number of tiles in the wall.
    Wall,
    /// The length of the board's side.
    Size,
}

/// One contest problem. A *record* is one case, as a one-byte code for each of its tokens. A record is *framed* once a
/// `Framer` has found its start and end, and *sound* if it obeys the rules.
pub trait Game: Tools + Sync {
    /// The name on the command line.
    fn name(&self) -> &'static str;

    /// The verdicts that a case can have, in the order that summaries list them. There are at most `MAX_VERDICTS`, and
    /// no other game has any of them.
    fn verdicts(&self) -> &'static [Verdict];

    /// What the game's [extent](Game::extent) measures.
    fn extent_kind(&self) -> ExtentKind;

    /// The name of the flag and of the column for the game's extent.
    fn extent_name(&self) -> &'static str {
        self.extent_kind().into()
    }

    /// The one number that says how large a sound record is, such as a wall's length or a cube's size.
    fn extent(&self, record: &[u8]) -> u8;

    /// The statement's time limit for one input file, in seconds.
    fn time_limit(&self) -> f64;

    /// How many tokens from the top of an input [`Game::likeness`] needs. It may get more.
    fn opening_len(&self) -> usize;

    /// Whether these tokens, however few, can only be the start of the game's data, and never part of a title.
    fn opens_data(&self, _codes: &[u8]) -> bool {
        false
    }

    /// How much the first tokens of an input look like this game's. The game with the highest score is chosen.
    fn likeness(&self, opening: &[u8]) -> usize;

    /// Reads the header that follows `title`. Returns the framer, and the first token of the first record.
    fn open(&self, tape: &mut Tape<'_>, title: &Title, strict: Option<Strict>)
    -> Result<(Box<dyn Framer>, u64), Error>;

    /// The length of the framed record at the start of `codes`, or `None` if `codes` is too short to tell.
    fn record_len(&self, codes: &[u8]) -> Option<usize>;

    /// Whether a framed record obeys the rules.
    fn is_sound(&self, record: &[u8]) -> bool;

    /// Every fault of a framed record. The list is empty exactly when the record obeys the rules.
    fn diagnose(&self, record: &Span) -> Vec<Error>;

    /// Parses and solves a framed record. `None` if it is not sound.
    fn solve(&self, record: &[u8], context: &mut Context<'_>) -> Option<Answer>;

    /// Solves some of the framed records at the start of `codes`, more quickly than one call for each would. Appends
    /// their answers, and returns the number of their tokens. It may stop before any record, and has to stop before one
    /// that is cut short, is not sound or would be unknown.
    fn solve_many(&self, codes: &[u8], context: &mut Context<'_>, answers: &mut Vec<Answer>) -> usize {
        let mut rest = codes;
        while let Some((record, after)) = self.record_len(rest).and_then(|len| rest.split_at_checked(len))
            && let Some(answer) = self.solve(record, context).filter(|answer| answer.verdict != Verdict::Unknown)
        {
            answers.push(answer);
            rest = after;
        }
        codes.len() - rest.len()
    }

    /// The judge's text for a case, with `phrase` as its verdict.
    fn write_answer(&self, case: u64, phrase: &str, out: &mut Vec<u8>);

    /// The judge's text for consecutive cases, which are numbered from `first`.
    fn write_verdicts(&self, first: u64, verdicts: &[Verdict], out: &mut Vec<u8>) {
        for (case, verdict) in (first..).zip(verdicts) {
            self.write_answer(case, verdict.phrase(), out);
        }
    }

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
        self.write_verdicts(1, verdicts, &mut out);
        out
    }
}

//! Finding where each record of an input starts and ends.

use crate::input::{Error, Tape, Tokens};

/// The settings of strict reading, which holds an input to the statement's layout and limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strict {
    /// Replaces the statement's limit on the number of cases.
    pub max_cases: Option<u64>,
    /// Replaces the statement's limit on the wall, in a game that has one.
    pub max_wall: Option<u8>,
}

/// What stands at some point of an input.
pub enum Frame {
    /// A record of this many tokens.
    Record(usize),
    /// The end of the data, perhaps with a warning.
    End(Option<Error>),
    /// Something wrong.
    Fault(Fault),
}

/// A part of an input that cannot be evaluated.
#[derive(Clone, Debug)]
pub struct Fault {
    /// What is wrong, in input order. There is at least one error.
    pub errors: Vec<Error>,
    /// Whether the fault takes the place of a case.
    pub is_case: bool,
    /// The first token of the next record, if that is certain.
    pub resume: Option<u64>,
}

impl Fault {
    /// A bad case.
    pub fn of_case(mut errors: Vec<Error>, resume: Option<u64>) -> Self {
        errors.sort_by_key(|error| (error.line(), error.column()));
        Self { errors, is_case: true, resume }
    }

    /// A fault outside the cases, which ends the input.
    pub fn of_file(error: Error) -> Self {
        Self { errors: vec![error], is_case: false, resume: None }
    }
}

/// Splits one input into records.
pub trait Framer: Send + Sync {
    /// The number of cases that the header announces.
    fn declared(&self) -> Option<u64>;

    /// The errors that only strict reading finds in a header that is otherwise usable.
    fn objections(&self) -> &[Error] {
        &[]
    }

    /// Whether the statement allows extra spaces and blank lines.
    fn is_loose(&self) -> bool;

    /// The fast path. Finds up to `most` records that follow each other from `at` within one chunk and need no closer
    /// look. For each record, appends the index of the token after it to `ends`. Under strict reading the records also
    /// have to fit the statement's layout and sizes. Their content is not checked.
    fn skim(&self, tokens: &Tokens, at: usize, most: usize, ends: &mut Vec<usize>);

    /// Guesses where the first record after a chunk's first token starts, without the chunks before it. A wrong guess
    /// costs only time.
    fn guess_start(&self, tokens: &Tokens) -> Option<usize>;

    /// The slow path. Frames case number `case`, which starts at token `at`, or explains what is wrong there. If
    /// `careful` is set, a record that is returned also obeys the rules.
    fn frame(&self, tape: &mut Tape<'_>, at: u64, case: u64, careful: bool) -> Frame;
}

//! What a run reads, and how.

use std::sync::Arc;
use std::time::Duration;

use super::selection::Selection;
use crate::game_core::{Game, Method, Strict};
use crate::input::{Access, Source};

/// One thing to read.
pub struct Input {
    /// The input's name in error messages.
    pub name: Option<String>,
    /// Where its bytes are.
    pub source: Source,
}

/// How to go through the inputs.
#[derive(Clone, Default)]
pub struct Plan {
    /// The games that an input may be. The likeliest is chosen for each.
    pub games: &'static [&'static dyn Game],
    /// If set, every input has to be of this game.
    pub game: Option<&'static dyn Game>,
    /// How to read.
    pub access: Access,
    /// Whether to demand the statement's layout and limits.
    pub strict: Option<Strict>,
    /// Whether to go on after a fault, where the start of the next case is certain.
    pub keep_going: bool,
    /// The cases of each input to work on.
    pub selection: Selection,
    /// A selection for each input, by its index. An input that has one here ignores `selection`.
    pub slices: Arc<[Selection]>,
    /// Which solver to use.
    pub method: Method,
    /// The time that one case may take.
    pub timeout: Option<Duration>,
    /// Whether each case comes with the record before it. Every batch then has one case, which is slower.
    pub keeps_previous: bool,
}

//! What a run reads, and how.

use std::sync::Arc;
use std::time::Duration;

use super::selection::Selection;
use crate::game_core::{Game, Method, Strict};
use crate::input::{Access, Source};

/// One thing to read.
pub struct Input {
    /// What errors call it.
    pub name: Option<String>,
    /// Where its bytes are.
    pub source: Source,
}

/// How to go through the inputs.
#[derive(Clone, Default)]
pub struct Plan {
    /// The games that an input may be. The likeliest is chosen for each.
    pub games: &'static [&'static dyn Game],
    /// The game that every input has to be.
    pub game: Option<&'static dyn Game>,
    /// How to read.
    pub access: Access,
    /// Whether to demand the statement's layout and limits.
    pub strict: Option<Strict>,
    /// Whether to go on after a fault, wherever that is certain.
    pub keep_going: bool,
    /// The cases of each input to work on.
    pub selection: Selection,
    /// A selection for each input, in place of that one.
    pub slices: Arc<[Selection]>,
    /// Which solver to use.
    pub method: Method,
    /// The time that one case may take.
    pub timeout: Option<Duration>,
}

//! Showing a person why a case has its verdict.

use super::{Context, Verdict};

/// A game's way to explain.
pub trait Explain {
    /// The verdict of a record, and the reasons. `None` if it is not sound. `context(n)` gives a fresh context with an
    /// n-th of a case's time.
    fn explain<'c>(&self, record: &[u8], context: &dyn Fn(u32) -> Context<'c>) -> Option<(Verdict, String)>;
}

//! Showing a person why a case has its verdict.

use super::{Context, Verdict};

/// A game's way to explain.
pub trait Explain {
    /// The verdict of a record after the user's `moves`, and the reasons. An error says why a move is refused.
    fn explain(&self, record: &[u8], moves: &[&str], context: &mut Context<'_>) -> Result<(Verdict, String), String>;

    /// A record's verdict, by a way that does not trust the tuned solver. An error is a bug of ours.
    fn confirm(&self, record: &[u8], context: &mut Context<'_>) -> Result<Verdict, String>;
}

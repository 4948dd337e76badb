//! Showing a person why a case has its verdict.

use super::{Context, Verdict};

/// How a game explains its verdicts.
pub trait Explain {
    /// The verdict of a record after the user's `moves`, and the reasons. An error says why a move is refused.
    fn explain(&self, record: &[u8], moves: &[&str], context: &mut Context<'_>) -> Result<(Verdict, String), String>;
}

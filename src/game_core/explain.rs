//! Showing a person why a case has its verdict.

use super::{Context, Verdict};

/// How a game explains its verdicts.
pub trait Explain {
    /// Plays the user's `moves`, then returns the verdict and a text that explains it. Returns an error message if a
    /// move is refused.
    fn explain(&self, record: &[u8], moves: &[&str], context: &mut Context<'_>) -> Result<(Verdict, String), String>;

    /// What the terms of an explanation mean, for a reader who has seen only the statement.
    fn legend(&self) -> &'static str {
        ""
    }
}

//! The check behind `--verify`.

use super::{Context, Verdict};

/// A game's independent check of its tuned solver.
pub trait Confirm {
    /// Finds a record's verdict by a method that does not trust the tuned solver. An error means a bug in umpire.
    fn confirm(&self, record: &[u8], context: &mut Context<'_>) -> Result<Verdict, String>;
}

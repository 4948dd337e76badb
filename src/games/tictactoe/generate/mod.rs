//! Making games.

#[cfg(feature = "cli")]
mod selected;
pub mod stable;

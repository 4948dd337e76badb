//! Making games.

#[cfg(feature = "cli")]
pub mod candidates;
#[cfg(feature = "cli")]
mod selected;
pub mod stable;
#[cfg(feature = "cli")]
mod steering;

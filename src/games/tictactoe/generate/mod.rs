//! Making games.

#[cfg(feature = "tools")]
pub mod candidates;
#[cfg(feature = "tools")]
mod selected;
pub mod stable;
#[cfg(feature = "tools")]
mod steering;

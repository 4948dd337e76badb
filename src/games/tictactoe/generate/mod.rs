//! Making games.

#[cfg(feature = "tools")]
mod candidates;
#[cfg(feature = "tools")]
mod selected;
pub mod stable;
#[cfg(feature = "tools")]
mod steering;

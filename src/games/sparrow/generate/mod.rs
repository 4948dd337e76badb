//! Making deals.

#[cfg(feature = "tools")]
pub mod candidates;
mod deck;
#[cfg(feature = "tools")]
mod selected;
pub mod stable;

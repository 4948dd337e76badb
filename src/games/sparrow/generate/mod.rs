//! Making deals.

#[cfg(feature = "tools")]
mod candidates;
mod deck;
#[cfg(feature = "tools")]
mod grown;
#[cfg(feature = "tools")]
mod selected;
pub mod stable;

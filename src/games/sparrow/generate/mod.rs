//! Making deals.

#[cfg(feature = "cli")]
pub mod candidates;
mod deck;
#[cfg(feature = "cli")]
mod selected;
pub mod stable;

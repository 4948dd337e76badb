//! Making deals.

mod deck;
#[cfg(feature = "cli")]
mod selected;
pub mod stable;

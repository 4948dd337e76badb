//! Why a deal has its verdict, and what other moves would lead to.
//!
//! `position` is a game in progress, and `best_play` searches it. `story` uses them to play a deal once and record what
//! happens. `text` and `page` show that record, and search nothing.

pub mod best_play;
#[cfg(feature = "tools")]
mod game_traits;
#[cfg(feature = "cli")]
mod page;
pub mod position;
#[cfg(feature = "tools")]
mod story;
#[cfg(feature = "tools")]
mod text;
#[cfg(feature = "cli")]
mod tile_faces;

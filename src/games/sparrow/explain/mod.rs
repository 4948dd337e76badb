//! Why a deal has its verdict, and what other moves would lead to.
//!
//! `story` plays a deal once and records what happens. `text` and `page` show that record, and search nothing.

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

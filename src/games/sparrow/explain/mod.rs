//! Why a deal has its verdict, and what other moves would lead to.

pub mod best_play;
pub mod position;
#[cfg(feature = "tools")]
mod story;

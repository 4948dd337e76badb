//! Why a deal has its verdict.

pub mod best_play;
mod story;

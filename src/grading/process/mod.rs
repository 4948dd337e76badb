//! Running one program once, within limits.

mod descendants;
pub mod launcher;
pub mod runner;

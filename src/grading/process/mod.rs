//! Running one program once, within limits.
//!
//! The grader, which is umpire's main process, holds a [`runner`]. The runner talks by [`protocol`] to a [`launcher`]
//! process, and the launcher starts the program.

pub mod confinement;
mod descendants;
pub mod execution;
mod folder;
pub mod launcher;
pub mod limits;
mod machine;
pub mod protocol;
pub mod runner;
mod spawn;
mod tree;

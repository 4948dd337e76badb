//! Running one program once, within limits.
//!
//! The grader holds a [`runner`], which talks by [`protocol`] to a [`launcher`] process, which starts the program.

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

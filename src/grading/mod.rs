//! Grading other programs: building and running them, reading their answers, and shrinking what they fail on.

mod blame;
mod compare;
mod family;
mod grader;
mod java;
pub mod launcher;
mod program;
mod runner;
mod shrink;
mod status;
mod suite;

pub use blame::blame;
pub use compare::{Got, read_answers};
pub use grader::{Evidence, Grade, Grader, Rules};
pub use program::{Language, Program};
pub use runner::{Launcher, Ran, Runner};
pub use shrink::shrink;
pub use status::{Mark, Status, mark};
pub use suite::{Load, Loaded, Sheet};

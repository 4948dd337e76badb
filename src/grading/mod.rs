//! Grading other programs: building and running them, reading their answers, and shrinking what they fail on.

mod grader;
pub mod marking;
pub mod process;
mod sheet;
pub mod stress;
pub mod submissions;

pub use grader::{Evidence, Grade, Grader, Rules};
pub use marking::blame::blame;
pub use marking::compare::Got;
pub use marking::status::{Mark, Status, mark};
pub use process::runner::{Execution, Launcher, Runner};
pub use sheet::{Sheet, SolveAndKeep};
pub use stress::shrink::shrink;
pub use submissions::program::{Language, Program};

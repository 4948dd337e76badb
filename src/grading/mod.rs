//! Grading other programs: building and running them, reading their answers, and shrinking what they fail on.

mod class;
mod grader;
mod marking;
mod process;
mod sheet;
mod stress;
mod submissions;

pub use class::grade_all;
pub use grader::{Evidence, Grade, Grader, Rules};
pub use marking::blame::blame;
pub use marking::compare::Got;
pub use marking::status::{Mark, Status, mark};
pub use process::launcher;
pub use process::runner::{Launcher, Runner};
pub use sheet::{Sheet, SolveAndKeep};
pub use stress::{Failed, Stress};
pub use submissions::program::{Language, Program};
pub use submissions::{Kind, Submission, read_output};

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
pub use marking::blame::{Budget, Suspects, blame};
pub use marking::compare::{Got, stray_lines};
pub use marking::status::{Mark, Status, mark};
pub use process::confinement::gaps;
pub use process::confinement::policy::Policy;
pub use process::launcher;
pub use process::runner::{Runner, Workshop};
pub use sheet::{Sheet, SolveAndKeep};
pub use stress::{Failed, Stress};
pub use submissions::language::Languages;
pub use submissions::program::{Program, confinement_of};
pub use submissions::{Kind, Submission, read_output};

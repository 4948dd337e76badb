//! Grading other programs: building and running them, reading their answers, and shrinking what they fail on.
//!
//! [`Grading`] is the whole job, and gives a [`Gradebook`]. [`Stress`] and [`Check`] use the same parts for one program or
//! one output.

mod blame;
mod checker;
mod class;
mod confusion;
mod course;
mod find;
mod folders;
mod grade;
mod gradebook;
mod grader;
mod job;
mod keyed;
mod marking;
mod miscount;
mod options;
mod own_layout;
mod package;
mod points;
mod process;
mod rules;
mod saved;
mod solved;
mod spreadsheet;
mod stopwatch;
mod stress;
mod submissions;

pub use checker::{Check, Ruling};
pub use course::grade_sheet::GradeSheet;
pub use find::Origin;
pub use folders::{FailuresFolder, FeedbackFolder, Note, failure_stem};
pub use grade::{Evidence, Marked};
pub use gradebook::{Gradebook, Graded};
pub use job::{Grading, Request};
pub use marking::compare::Got;
pub use marking::marks::{Score, stray_cause};
pub use marking::status::Status;
pub use marking::words::Spacing;
pub use options::{GradeOptions, Sandbox, Site};
pub use package::review::{Review, Suggestion};
pub use process::launcher::serve_if_launcher;
pub use process::runner::{Runner, Workshop, cannot_run};
pub use rules::Rules;
pub use solved::SolvedTests;
pub use stopwatch::own_cpu;
pub use stress::example::{Example, ExampleInput, MAX_SHOWN_CASES};
pub use stress::hint::Hint;
pub use stress::killer_feed::KillerFeed;
pub use stress::{Failed, Stress};
pub use submissions::compiler::Builder;
pub use submissions::entry::{Built, Unbuilt};
pub use submissions::language::Language;
pub use submissions::languages::Languages;
pub use submissions::program::{Program, files_named_in};
pub use submissions::source::SourceCode;

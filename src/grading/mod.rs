//! Grading other programs: building and running them, reading their answers, and shrinking what they fail on.

mod class;
mod expectation;
mod grade;
mod grader;
mod marking;
mod process;
mod rules;
mod sheets;
mod stress;
mod submissions;

pub use class::Class;
pub use expectation::{Expectation, Margins, Timed};
pub use grade::{Evidence, Grade, Marked};
pub use grader::Grader;
pub use marking::blame::{Budget, Suspects, blame};
pub use marking::compare::{Got, Reread, stray_lines};
pub use marking::marks::{Marks, Score};
pub use marking::status::{Mark, Status};
pub use marking::words::Spacing;
pub use process::confinement::gaps;
pub use process::confinement::policy::Policy;
pub use process::launcher;
pub use process::runner::{Runner, Workshop};
pub use rules::Rules;
pub use sheets::{Sheet, Sheets};
pub use stress::example::Example;
pub use stress::{Failed, Stress};
pub use submissions::build::Builder;
pub use submissions::languages::Languages;
pub use submissions::program::{Program, confinement_of, files_named_in};
pub use submissions::saved::Saved;
pub use submissions::source::Source;
pub use submissions::{Kind, Submission};

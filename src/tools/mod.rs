//! Grading programs, and auditing, labelling and making test sets. This module needs the feature `tools`, and a Unix
//! system.
//!
//! | To | Call |
//! |---|---|
//! | grade submissions on tests | [`grade`], after [`Launcher::set_up`] |
//! | see which wrong solutions a set catches | [`audit`] |
//! | solve a set into rows, with labels | [`label`] |
//! | make cases of any family | [`generate`] |
//! | make a set as text, or as a file | [`write_set`], [`save_set`] |
//! | write cases as a test file | [`write_test`] |
//!
//! Each call but [`write_test`] takes its threads, its time-out and its [`Cancel`](crate::Cancel) flag from
//! [`Options`](crate::Options).

mod audit;
mod generate;
mod grade;
mod label;
mod write_set;

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

pub use audit::{Audit, MisreadingCatches, audit};
pub use generate::{TestSet, generate, write_test};
pub use grade::{Gradebook, Launcher, SubmissionGrade, TestGrade, grade};
pub use label::{Batches, Row, TestInput, label};
pub use write_set::{save_set, write_set};

use crate::files::Observer;
pub use crate::game_core::{Family, FirstMove, Label, Labelled, Labels};
pub use crate::grading::{GradeOptions, Origin, Sandbox, Site, Status};
use crate::pipeline::Progress;

/// Collects a job's messages, and shows no progress.
#[derive(Default)]
struct Messages(RefCell<Vec<String>>);

impl Observer for Messages {
    fn say(&self, line: String) {
        self.0.borrow_mut().push(line.strip_prefix("warning: ").unwrap_or(&line).to_owned());
    }

    fn show_progress(&self, _: &'static str, _: Arc<Progress>, _: Option<u64>) -> Box<dyn Any> {
        Box::new(())
    }
}

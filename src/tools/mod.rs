//! Grading programs, auditing a test set, and making one. This module needs the feature `tools`, and a Unix system.
//!
//! | To | Call |
//! |---|---|
//! | grade submissions on tests | [`grade`], after [`Launcher::set_up`] |
//! | see which wrong solutions a set catches | [`audit`] |
//! | make cases of any family | [`generate`] |
//! | write cases as a test file | [`write_test`] |
//!
//! Each call takes its threads, its time-out and its [`Cancel`](crate::Cancel) flag from [`Options`](crate::Options).

mod audit;
mod generate;
mod grade;

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

pub use audit::{Audit, MisreadingCatches, audit};
pub use generate::{TestSet, generate, write_test};
pub use grade::{Gradebook, Launcher, SubmissionGrade, TestGrade, grade};

use crate::files::Observer;
pub use crate::game_core::Family;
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

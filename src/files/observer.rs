//! How a long job tells its caller what is happening.

use std::any::Any;
use std::sync::Arc;

use crate::pipeline::Progress;

/// Takes a job's messages and shows its progress. The command prints them, and the library collects the messages.
pub trait Observer {
    /// Takes one line for the user.
    fn say(&self, line: String);

    /// Shows `progress` until the returned guard is dropped. `noun` names what is counted, such as `case`. `bytes` is
    /// the length of the input, if that is known.
    fn show_progress(&self, noun: &'static str, progress: Arc<Progress>, bytes: Option<u64>) -> Box<dyn Any>;
}

impl dyn Observer + '_ {
    pub fn warn(&self, problem: impl std::fmt::Display) {
        self.say(format!("warning: {problem}"));
    }

    /// Shows the progress of `work`, which counts the things that `noun` names.
    pub fn during<T>(&self, noun: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
        let progress = Arc::new(Progress::default());
        let _progress_guard = self.show_progress(noun, progress.clone(), None);
        work(&progress)
    }
}

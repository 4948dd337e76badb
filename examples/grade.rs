//! Grades a class, and prints `NAME STATUS` for each submission.
//!
//! ```sh
//! cargo run --no-default-features --features tools --example grade -- TESTS CLASS
//! ```

use std::process::ExitCode;

use umpire::Options;
use umpire::tools::{GradeOptions, Launcher, Origin, grade};

fn main() -> ExitCode {
    let launcher = Launcher::set_up();
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [tests, class] = &arguments[..] else {
        eprintln!("usage: grade TESTS CLASS");
        return ExitCode::from(2);
    };
    match grade(launcher, &[tests], &[Origin::Class(class.into())], &GradeOptions::default(), &Options::default()) {
        Ok(book) => {
            book.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
            book.submissions.iter().for_each(|submission| println!("{} {}", submission.name, submission.status));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

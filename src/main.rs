//! The `umpire` command: parse the arguments, run, and map the outcome to an exit code.

mod cli;

use std::process::ExitCode;

use clap::Parser;

use cli::{Cli, Exit};

fn main() -> ExitCode {
    if let Some(exit) = cli::serve_if_launcher() {
        return exit.into();
    }
    // Under a judge's protocol, 2 would blame the contestant. That holds even if the arguments do not parse.
    let is_protocol =
        std::env::args_os().any(|word| word == "--protocol" || word.as_encoded_bytes().starts_with(b"--protocol="));
    let our_fault = if is_protocol { Exit::JUDGE_FAULT } else { Exit::ERROR };
    let exit = match Cli::try_parse() {
        Ok(cli) => cli.run().unwrap_or_else(|failure| failure.report(our_fault)),
        Err(usage) => {
            usage.print().ok();
            if usage.use_stderr() { our_fault } else { Exit::DONE }
        }
    };
    exit.into()
}

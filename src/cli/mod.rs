//! The `umpire` command.

mod case_list;
mod commands;
mod console;
mod exit;
mod files;
mod flags;
mod help;
mod judging;
mod reports;
mod system;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use commands::{
    audit, check, explain, extract, generate, grade, mistakes, package, profile, prove, solve, stress, validate, verify,
};
pub use exit::{Exit, Failure};
use files::output;

/// Exact, fast evaluation of test sets for Sparrow (open-hand mahjong) and gravity tic-tac-toe.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "Exit codes: 0 done, 1 the thing under test failed, 2 bad usage, bad input or an I/O error, 3 a case is unknown."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Give the verdict of every case
    Solve(solve::Args),
    /// Check inputs without solving them, and list their faults
    Validate(validate::Args),
    /// Copy some cases of a file into a small valid one
    Extract(extract::Args),
    /// Make a test set
    Gen(generate::Args),
    /// Show which misreadings of the rules a test set catches
    Audit(audit::Args),
    /// List the mistakes that umpire knows by name, with the rule that each breaks
    Mistakes(mistakes::Args),
    /// Show why one case has its verdict
    Explain(explain::Args),
    /// Write certificates for Sparrow verdicts
    Prove(prove::Args),
    /// Check certificates, and give the verdicts that they prove
    Verify(verify::Args),
    /// Grade a class, source files, commands and saved outputs
    Grade(Box<grade::Args>),
    /// Find and shrink an input that a program gets wrong
    Stress(stress::Args),
    /// Act as a judge system's checker
    Check(check::Args),
    /// Write a problem package for a judge system
    Package(package::Args),
    /// Measure throughput over thread counts and cache sizes
    Profile(profile::Args),
    /// Write a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    fn run(self) -> Result<Exit, Failure> {
        system::prepare();
        match self.command {
            Command::Solve(args) => solve::run(&args),
            Command::Validate(args) => validate::run(&args),
            Command::Extract(args) => extract::run(&args),
            Command::Gen(args) => generate::run(&args),
            Command::Audit(args) => audit::run(&args),
            Command::Mistakes(args) => mistakes::run(&args),
            Command::Explain(args) => explain::run(&args),
            Command::Prove(args) => prove::run(&args),
            Command::Verify(args) => verify::run(&args),
            Command::Grade(args) => grade::run(&args),
            Command::Stress(args) => stress::run(&args),
            Command::Check(args) => check::run(&args),
            Command::Package(args) => package::run(&args),
            Command::Profile(args) => profile::run(&args),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut help::arrange(Self::command()), "umpire", &mut script);
                output::Output::stdout()?.write(&script)?;
                Ok(Exit::DONE)
            }
        }
    }
}

/// Parses the arguments, runs the command, and maps its outcome to an exit code.
pub fn main() -> ExitCode {
    if let Some(code) = crate::grading::serve_if_launcher() {
        return code.into();
    }
    // With `--protocol`, a judge system runs umpire as its checker or validator, and exit code 2 would blame the
    // contestant. So our own errors get another code, even when the arguments do not parse.
    let is_protocol =
        std::env::args_os().any(|word| word == "--protocol" || word.as_encoded_bytes().starts_with(b"--protocol="));
    let error_code = if is_protocol { Exit::JUDGE_FAULT } else { Exit::ERROR };
    let matches = help::arrange(Cli::command()).try_get_matches();
    let exit = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => {
            // Work that a signal cuts short can fail with any error, so the signal is reported in place of that error.
            let outcome = cli.run();
            system::check_signals().and(outcome).unwrap_or_else(|failure| failure.report(error_code))
        }
        Err(usage) => {
            usage.print().ok();
            if usage.use_stderr() { error_code } else { Exit::DONE }
        }
    };
    exit.into()
}

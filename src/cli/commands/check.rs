//! `umpire check`

use std::path::{Path, PathBuf};

use crate::cli::console::say;
use crate::cli::flags::{Protocol, ReadingFlags, SolvingFlags};
use crate::cli::{Exit, Failure, system};
use crate::files::Footprint;
use crate::grading::{Check, Ruling, Spacing};

#[derive(clap::Args)]
pub struct Args {
    /// The judge system's convention
    #[arg(long)]
    protocol: Protocol,
    /// testlib: INPUT OUTPUT ANSWER [REPORT [-appes]]. kattis: INPUT ANSWER FEEDBACK_DIR [ARGS], with the output on
    /// standard input
    #[arg(value_name = "ARGS", required = true, num_args = 1.., allow_negative_numbers = true)]
    files: Vec<PathBuf>,
    /// Compare output byte for byte
    #[arg(long)]
    exact: bool,
    /// testlib's `-appes`, which reads as `-a ppes`
    #[arg(short = 'a', short_alias = 'A', value_parser = ["ppes", "PPES"], hide = true)]
    appes: Option<String>,
    /// What Polygon passes to a checker
    #[arg(long = "testset", alias = "group", hide = true)]
    ignored: Vec<std::ffi::OsString>,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let (input, output, answer, report) = match (args.protocol, &args.files[..]) {
        (Protocol::Testlib, [input, output, answer, report @ ..]) if report.len() <= 1 => {
            (input, Some(output), answer, report.first().cloned())
        }
        (Protocol::Kattis, [input, answer, folder, ..]) => (input, None, answer, Some(folder.join("judgemessage.txt"))),
        (Protocol::Testlib, _) => return Err("testlib's checker takes INPUT OUTPUT ANSWER [REPORT [-appes]]".into()),
        (Protocol::Kattis, _) => return Err("Kattis's output validator takes INPUT ANSWER FEEDBACK_DIR [ARGS]".into()),
    };
    let is_kattis = args.protocol == Protocol::Kattis;
    let check = Check {
        input,
        output: output.map_or(Path::new("-"), PathBuf::as_path),
        answer,
        spacing: match args.protocol {
            _ if args.exact => Spacing::Exact,
            Protocol::Kattis => Spacing::Kattis,
            Protocol::Testlib => Spacing::Testlib,
        },
        is_space_sensitive: is_kattis && args.files[3..].iter().any(|word| word == "space_change_sensitive"),
    };
    let mut footprint = Footprint::reading([check.input, check.output, check.answer]);
    let report = report.map(|path| footprint.target(&path, "the report")).transpose()?;
    let ruled = args.solving.engine().and_then(|engine| {
        Ok(check.rule(&engine, args.solving.plan(&args.reading), args.solving.workers.observer())?)
    });
    system::check_signals()?;
    let (label, outcome, testlib_exit, kattis_exit) = match ruled {
        Ok((Ruling::Accepted, _)) => ("ok", "accepted", Exit(0), Exit::KATTIS_YES),
        Ok((Ruling::Wrong, _)) => ("wrong answer", "wrong-answer", Exit(1), Exit::KATTIS_NO),
        Ok((Ruling::Malformed, _)) => ("wrong output format", "presentation-error", Exit(2), Exit::KATTIS_NO),
        Err(_) => ("FAIL", "fail", Exit::JUDGE_FAULT, Exit::JUDGE_FAULT),
    };
    let message = ruled.map_or_else(Failure::into_message, |(_, message)| message);
    say(format!("{label} {message}"));
    if let Some(report) = report {
        let text = if args.appes.is_some() { xml(outcome, &message) } else { format!("{message}\n") };
        // The report is written in place and not replaced, because the judge may have made it in a folder that the
        // checker cannot write in.
        std::fs::write(report.path(), text).map_err(Failure::io("write", report.path()))?;
    }
    Ok(if is_kattis { kattis_exit } else { testlib_exit })
}

/// testlib's XML report. All but printable ASCII is escaped, so the `windows-1251` that testlib declares is true of it.
fn xml(outcome: &str, message: &str) -> String {
    let escape = |character: char| match character {
        ' '..='~' if !"<>&\"'".contains(character) => character.to_string(),
        _ => format!("&#{};", u32::from(character)),
    };
    let message: String = message.chars().map(escape).collect();
    format!("<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{outcome}\">{message}</result>\n")
}

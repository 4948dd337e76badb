//! `umpire check`

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::Verdict;
use crate::cli::files::inputs::Test;
use crate::cli::flags::{Protocol, Reading, Solving};
use crate::cli::terminal::console::{say, show};
use crate::cli::{Exit, Failure, judging};
use crate::grading::{Got, mark, read_output};
use crate::report::count_of;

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
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

#[derive(Clone, Copy)]
enum Ruling {
    Accepted,
    Wrong,
    Malformed,
    JudgeFault,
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
    let (ruling, message) = match judge(args, input, output.map(PathBuf::as_path), answer) {
        Err(Failure::Message(message)) => (Ruling::JudgeFault, message),
        Err(Failure::Input(error)) => (Ruling::JudgeFault, error.to_string()),
        judged => judged?,
    };
    let (label, outcome, testlib, kattis) = match ruling {
        Ruling::Accepted => ("ok", "accepted", Exit(0), Exit::KATTIS_YES),
        Ruling::Wrong => ("wrong answer", "wrong-answer", Exit(1), Exit::KATTIS_NO),
        Ruling::Malformed => ("wrong output format", "presentation-error", Exit(2), Exit::KATTIS_NO),
        Ruling::JudgeFault => ("FAIL", "fail", Exit::JUDGE_FAULT, Exit::JUDGE_FAULT),
    };
    say(format!("{label} {message}"));
    if let Some(path) = report {
        let text = if args.appes.is_some() { xml(outcome, &message) } else { format!("{message}\n") };
        std::fs::write(&path, text).map_err(Failure::io("write", &path))?;
    }
    Ok(if args.protocol == Protocol::Testlib { testlib } else { kattis })
}

/// testlib's report. It is all ASCII, so the encoding that testlib declares holds.
fn xml(outcome: &str, message: &str) -> String {
    let escape = |character: char| match character {
        ' '..='~' if !"<>&\"'".contains(character) => character.to_string(),
        _ => format!("&#{};", u32::from(character)),
    };
    let message: String = message.chars().map(escape).collect();
    format!("<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{outcome}\">{message}</result>\n")
}

/// The output is on standard input if it has no path.
fn judge(args: &Args, input: &Path, output: Option<&Path>, answer: &Path) -> Result<(Ruling, String), Failure> {
    // A judge that writes into a pipe must not be left with a broken one, so the output is read first.
    let mut piped = Vec::new();
    if output.is_none() {
        std::io::stdin().read_to_end(&mut piped).map_err(Failure::io("read", Path::new("standard input")))?;
    }
    let sheets = judging::load(&[Test::single(input)?], &args.solving.engine()?, &args.reading, &args.solving)?;
    let sheet = &sheets[0];
    if let Some(problem) = judging::disagreement(sheet, &read_output(answer)?) {
        return Err(format!("the answer file {} {problem}", show(answer)).into());
    } else if let Some(case) = sheet.verdicts.iter().position(|&verdict| verdict == Verdict::Unknown) {
        return Err(format!("case {} was not decided in time; --solve-timeout allows more", case + 1).into());
    }
    let output = match output {
        Some(path) if !path.exists() => {
            return Ok((Ruling::Malformed, format!("there is no output file {}", show(path))));
        }
        Some(path) => read_output(path)?,
        None => piped,
    };
    let marks = mark(sheet.game, &sheet.verdicts, &output, args.exact);
    Ok(match marks.iter().position(|mark| mark.status.is_failure()) {
        None => (Ruling::Accepted, count_of(marks.len() as u64, "case")),
        Some(case) => {
            let ruling =
                if matches!(marks[case].got, Some(Got::Verdict(_))) { Ruling::Wrong } else { Ruling::Malformed };
            (ruling, format!("case {}: {}", case + 1, judging::difference(sheet.verdicts[case], &marks[case])))
        }
    })
}

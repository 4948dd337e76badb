//! `umpire check`

use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::cli::files::inputs::Test;
use crate::cli::flags::{Protocol, ReadingFlags, SolvingFlags};
use crate::cli::terminal::console::{say, show};
use crate::cli::{Exit, Failure, judging};
use crate::files::Footprint;
use crate::grading::{Got, Marks, Reread, Spacing};
use crate::results::count_of;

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
    let mut footprint = Footprint::reading([input.as_path(), answer, output.map_or(Path::new("-"), PathBuf::as_path)]);
    let report = report.map(|path| footprint.target(&path, "the report")).transpose()?;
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
    if let Some(report) = report {
        let text = if args.appes.is_some() { xml(outcome, &message) } else { format!("{message}\n") };
        // The judge may have made the file in a folder that the checker cannot write in, so it is not replaced.
        std::fs::write(report.path(), text).map_err(Failure::io("write", report.path()))?;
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
    let saved =
        output.is_none_or(Path::exists).then(|| judging::saved(output.unwrap_or(Path::new("-")))).transpose()?;
    let engine = args.solving.engine()?;
    let sheets = judging::load(&[Test::single(input)?], 0, &engine, &args.reading, &args.solving)?;
    let (sheet, answers) = (sheets.get(0), judging::saved(answer)?);
    let spacing = match args.protocol {
        _ if args.exact => Spacing::Exact,
        Protocol::Kattis => Spacing::Kattis,
        Protocol::Testlib => Spacing::Testlib,
    };
    let mark = || saved.as_ref().map(|output| Marks::of(output, sheet, 0..sheet.len(), spacing));
    let (problem, marks) = engine.install(|| rayon::join(|| judging::disagreement(sheet, &answers), mark));
    if let Some(problem) = problem? {
        return Err(format!("the answer file {} {problem}", show(answer)).into());
    } else if let Some(case) = sheet.unknown().first.first() {
        return Err(format!("case {case} was not decided in time; --solve-timeout allows more").into());
    }
    let Some((saved, marks)) = saved.as_ref().zip(marks) else {
        return Ok((Ruling::Malformed, format!("there is no output file {}", output.map(show).unwrap_or_default())));
    };
    if let Some((case, mark)) = marks?.score.first_failure {
        let ruling = if matches!(mark.got, Some(Got::Verdict(_))) { Ruling::Wrong } else { Ruling::Malformed };
        return Ok((
            ruling,
            format!("case {}: {}", case + 1, judging::difference(sheet.verdict(case as usize)?, &mark)),
        ));
    }
    let minds_space =
        args.protocol == Protocol::Kattis && args.files[3..].iter().any(|word| word == "space_change_sensitive");
    Ok(match minds_space.then(|| first_difference(saved, &answers)).transpose()?.flatten() {
        Some(line) => (Ruling::Malformed, format!("line {line}: the white space differs from the answer file's")),
        None => (Ruling::Accepted, count_of(sheet.len() as u64, "case")),
    })
}

/// The line on which the bytes of two texts first differ.
fn first_difference(first: &dyn Reread, second: &dyn Reread) -> io::Result<Option<u64>> {
    let (mut first, mut second, mut line) =
        (BufReader::new(first.open()?).bytes(), BufReader::new(second.open()?).bytes(), 1);
    loop {
        match (first.next().transpose()?, second.next().transpose()?) {
            (None, None) => return Ok(None),
            (ours, theirs) if ours != theirs => return Ok(Some(line)),
            (byte, _) => line += u64::from(byte == Some(b'\n')),
        }
    }
}

//! Measures how many wrong programs the killer sets catch, and whether the hints for those programs are true.
//!
//! `cargo bench --bench catches [-- hints]`. It needs `g++`. Each file in `programs/` is a right solution with a switch for
//! each of its mistakes.

use std::fs;
use std::path::Path;
use std::process::Command;

const SEEDS: [u64; 5] = [1, 2, 3, 4, 5];

/// Runs a command in `folder`, and returns what it prints.
fn run(
    folder: &Path,
    program: impl AsRef<Path>,
    words: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>,
) -> String {
    let output = Command::new(program.as_ref()).args(words).current_dir(folder).output().unwrap();
    // `grade` exits with 1 when a program fails.
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn umpire(folder: &Path, line: &str, commands: &[String]) -> String {
    let runs = commands.iter().flat_map(|command| ["--run", command]);
    run(folder, env!("CARGO_BIN_EXE_umpire"), line.split(' ').chain(runs))
}

/// Builds a game's files. Returns the commands of the right programs, and those of the wrong ones.
fn build(folder: &Path, game: &str) -> (Vec<String>, Vec<String>) {
    let (mut right, mut wrong) = (Vec::new(), Vec::new());
    for source in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/catches/programs")).unwrap() {
        let source = source.unwrap().path();
        let name = source.file_stem().unwrap().to_str().unwrap();
        if name.starts_with(game) {
            run(folder, "g++", ["-O2", "-std=c++17", "-o", name, source.to_str().unwrap()]);
            let list = run(folder, folder.join(name), ["--list"]);
            wrong.extend(list.lines().map(|line| format!("./{name} {}", line.split('\t').next().unwrap())));
            right.push(format!("./{name}"));
        }
    }
    (right, wrong)
}

/// The first case of `set.in` that each command fails.
fn first_failures(folder: &Path, commands: &[String]) -> Vec<Option<u64>> {
    let report = umpire(folder, "grade set.in --format csv --by file --max-failed-runs 1", commands);
    let mut rows = csv::Reader::from_reader(report.as_bytes());
    let column = rows.headers().unwrap().iter().position(|name| name == "first_failure").unwrap();
    rows.records().map(|row| row.unwrap()[column].parse().ok()).collect()
}

fn catches(folder: &Path, game: &str, right: &[String], wrong: &[String]) {
    let (mut caught, mut missed) = ([0; 2], Vec::new());
    for seed in SEEDS {
        // The set of 20 is the start of the set of 100.
        umpire(folder, &format!("gen {game} --family killer --count 100 --seed {seed} -o set.in"), &[]);
        assert!(first_failures(folder, right).iter().all(Option::is_none), "a right program fails");
        for (command, first) in wrong.iter().zip(first_failures(folder, wrong)) {
            caught[0] += usize::from(first.is_some_and(|case| case <= 20));
            caught[1] += usize::from(first.is_some());
            missed.extend(first.is_none().then(|| format!("{command} (seed {seed})")));
        }
    }
    let [few, many] = caught.map(|count| 100.0 * count as f64 / (SEEDS.len() * wrong.len()) as f64);
    println!("{game}: of {} wrong programs, 20 cases catch {few:.1}% and 100 catch {many:.1}%.", wrong.len());
    println!("Missed by 100 cases: {}", missed.join(", "));
}

/// A hint counts as false if the named mistake and the program answer differently on cases that the hint did not rest on.
fn hints(folder: &Path, game: &str, wrong: &[String]) {
    umpire(folder, &format!("gen {game} --family killer --count 100 --seed 2 -o set.in"), &[]);
    umpire(folder, &format!("gen {game} --family killer --count 200 --seed 9 --layout tidy --out-dir fresh"), &[]);
    umpire(folder, "grade set.in --feedback notes --max-failed-runs 1", wrong);
    let (mut given, mut false_hints) = (0, Vec::new());
    for notes in fs::read_dir(folder.join("notes")).unwrap() {
        let Ok(note) = fs::read_to_string(notes.unwrap().path().join("note.txt")) else { continue };
        let command = note.lines().next().unwrap().strip_prefix("Feedback for ").unwrap();
        let Some((_, rest)) = note.split_once("fit the mistake ") else { continue };
        given += 1;
        let agrees = |name: &str| {
            let mistaken = format!("{} solve $test --misread {name}", env!("CARGO_BIN_EXE_umpire"));
            let script =
                format!("for test in fresh/*.in; do [ \"$({command} < $test)\" = \"$({mistaken})\" ] || echo; done");
            run(folder, "sh", ["-c", &script]).is_empty()
        };
        let names = rest.split_once(".\n").unwrap().0;
        println!("{command}: {names}");
        false_hints.extend((!names.split(", or ").any(agrees)).then(|| format!("{command} as {names}")));
    }
    println!("{game}: {given} hints, {} false. {}", false_hints.len(), false_hints.join(", "));
}

fn main() {
    let with_hints = std::env::args().any(|word| word == "hints");
    for game in ["sparrow", "tictactoe"] {
        let folder = tempfile::tempdir().unwrap();
        let (right, wrong) = build(folder.path(), game);
        if with_hints { hints(folder.path(), game, &wrong) } else { catches(folder.path(), game, &right, &wrong) }
    }
}

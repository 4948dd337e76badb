//! A problem package for Kattis, DOMjudge and the tools that read their format.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::generator::Generator;
use super::recipe::Recipe;
use crate::game_core::{Contents, Family, Game, Group, InputLayout, Misreadings, WrongSolution};
use crate::pipeline::{Engine, Progress};

/// The most cases that Sparrow's statement allows in one file.
const CASES_PER_FILE: u64 = 20;
/// The package's memory limit, which is the same as `grade`'s default.
const MEMORY_MIB: u32 = 256;

const TIDY: &str = "input_validator_args: [tidy]\n";
const CASE_SENSITIVE: &str = "output_validator_args: [case_sensitive]\n";

/// A version of the package format.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Edition {
    /// For BAPCtools
    #[cfg_attr(feature = "cli", value(name = "2025-09"))]
    Current,
    /// For problemtools, Kattis and DOMjudge
    Legacy,
}

/// Each file's path in the package, and its bytes. The `allowed` misreadings pass every test. `progress` counts cases.
pub fn package(
    game: &'static dyn Game,
    seed: u64,
    allowed: Misreadings,
    edition: Edition,
    engine: &Engine,
    progress: &Progress,
) -> Result<Vec<(String, Vec<u8>)>, String> {
    let contents = game.package();
    let texts = settings(game, seed, edition).into_iter().chain(programs(game, allowed));
    let mut files: Vec<_> = texts.map(|(path, text)| (path, text.into_bytes())).collect();
    progress.expected.store(contents.groups.iter().map(|group| group.cases).sum(), Relaxed);
    for (group_index, group) in (0..).zip(contents.groups) {
        let is_loose = edition == Edition::Legacy && group.family == Family::Killer;
        let layout = if is_loose { InputLayout::loosest(game) } else { InputLayout::Tidy };
        // Each group has a seed of its own. Otherwise the samples would be among the secret tests.
        files.extend(tests(game, seed.wrapping_add(group_index << 32), allowed, group, layout, engine)?);
        progress.cases.fetch_add(group.cases, Relaxed);
    }
    Ok(files)
}

/// The input and answer files of one group, each with its path.
fn tests(
    game: &'static dyn Game,
    seed: u64,
    allowed: Misreadings,
    group: &Group,
    layout: InputLayout,
    engine: &Engine,
) -> Result<Vec<(String, Vec<u8>)>, String> {
    let plain = Recipe::new(game, group.family, seed, group.cases);
    let recipe = Recipe { extents: group.extents.clone(), allowed, per_file: Some(CASES_PER_FILE), ..plain };
    let generator = Generator::new(recipe.clone(), engine, &Progress::default())?;
    let record = |case: u64| generator.records(case..case + 1).next().filter(|_| !engine.context(None).is_over());
    let records: Vec<_> =
        engine.install(|| (0..group.cases).into_par_iter().filter_map(record).collect::<Result<_, _>>())?;
    let pair = |(number, records): (u32, &[Vec<u8>])| {
        let verdicts: Vec<_> = records.iter().map(|record| recipe.verdict(record)).collect();
        [("in", layout.write_input(game, records)), ("ans", game.write_answers(&verdicts))]
            .map(|(extension, text)| (format!("data/{}{number:02}.{extension}", group.name), text))
    };
    Ok((1..).zip(records.chunks(CASES_PER_FILE as usize)).flat_map(pair).collect())
}

/// The input validator and the sample submissions, each with its path.
fn programs(game: &dyn Game, allowed: Misreadings) -> Vec<(String, String)> {
    let Contents { validator, solution, too_slow, wrong_solutions, .. } = game.package();
    let fixed = [
        ("input_validators/validate.cpp", validator),
        ("submissions/accepted/solution.cpp", solution),
        ("submissions/time_limit_exceeded/too_slow.cpp", too_slow),
    ];
    let wrong = |WrongSolution { name, about, right, wrong }: &WrongSolution| {
        (
            format!("submissions/wrong_answer/{}.cpp", name.replace('-', "_")),
            format!("// Wrong: {about}.\n{}", solution.replacen(right, wrong, 1)),
        )
    };
    // A wrong solution whose misreading is allowed is left out, since no test would fail it.
    let caught = wrong_solutions
        .iter()
        .filter(|solution| !game.find_misreading(solution.name).is_some_and(|index| allowed.has(index)));
    fixed.into_iter().map(|(path, &text)| (path.to_owned(), text.to_owned())).chain(caught.map(wrong)).collect()
}

/// The files that depend on the version of the format.
fn settings(game: &dyn Game, seed: u64, edition: Edition) -> Vec<(String, String)> {
    let Contents { title, statement, answer_validator, .. } = game.package();
    let seconds = game.time_limit();
    let names = format!("name: {title}\nuuid: {}\n", uuid(game, seed));
    let files = match edition {
        Edition::Current => vec![
            (
                "problem.yaml",
                format!(
                    "problem_format_version: 2025-09\n{names}limits:\n  time_limit: {seconds:?}\n  memory: {MEMORY_MIB}\n"
                ),
            ),
            ("data/sample/test_group.yaml", format!("{TIDY}{CASE_SENSITIVE}")),
            ("data/secret/test_group.yaml", format!("{TIDY}{CASE_SENSITIVE}")),
            // BAPCtools makes inputs with extra spaces, and wants them refused under this group's arguments.
            ("data/invalid_input/test_group.yaml", TIDY.to_owned()),
            ("answer_validators/validate.cpp", (*answer_validator).to_owned()),
            ("statement/problem.en.tex", latex(title, statement)),
        ],
        Edition::Legacy => vec![
            ("problem.yaml", format!("{names}validator_flags: case_sensitive\nlimits:\n  memory: {MEMORY_MIB}\n")),
            ("problem_statement/problem.en.tex", latex(title, statement)),
            // This format has no key for a time limit. DOMjudge reads one from here, and reads no LaTeX.
            (".timelimit", format!("{seconds}\n")),
            ("problem.txt", format!("{title}\n\n{}", textwrap::fill(&statement.replace("# ", ""), 80))),
        ],
    };
    files.into_iter().map(|(path, text)| (path.to_owned(), text)).collect()
}

/// A UUID of version 8, the version whose bits are free to choose. The same game and seed give the same UUID.
fn uuid(game: &dyn Game, seed: u64) -> String {
    let hex = format!("{:032x}", xxh3_128_with_seed(game.name().as_bytes(), seed));
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

fn latex(title: &str, statement: &str) -> String {
    let line = |line: &str| match line.strip_prefix("# ") {
        Some(heading) => format!("\\section*{{{heading}}}\n"),
        None => {
            let mark_up_code = |(index, part): (usize, &str)| {
                if index % 2 == 1 { format!("\\texttt{{{part}}}") } else { part.to_owned() }
            };
            textwrap::fill(&line.split('`').enumerate().map(mark_up_code).collect::<String>(), 100) + "\n"
        }
    };
    format!("\\problemname{{{title}}}\n\n{}", statement.lines().map(line).collect::<String>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_wrong_solution_is_named_after_its_misreading() {
        for game in crate::games::GAMES {
            for solution in game.package().wrong_solutions {
                assert!(game.find_misreading(solution.name).is_some(), "{}", solution.name);
            }
        }
    }
}

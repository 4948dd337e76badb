//! The arrangement of each command's `--help`: headings for its flags, the flags that it hides, and examples at its
//! end.

use clap::{Arg, Command};

/// Each heading, and the flags that go under it in any command. Other flags stay under clap's own heading, `Options`.
const HEADINGS: [(&str, &[&str]); 8] = [
    ("Programs", &["answers", "run", "class", "site", "source", "submissions", "expect", "languages"]),
    (
        "Cases",
        &[
            "count",
            "seed",
            "family",
            "wall",
            "size",
            "draws",
            "layout",
            "game",
            "case",
            "shard",
            "keep-going",
            "no-mmap",
        ],
    ),
    ("Timing", &["repeat", "seconds", "baseline", "fail-if-slower"]),
    ("Judging", &["time-limit", "memory-limit", "output-limit", "exact", "sandbox", "batch", "max-failed-runs"]),
    ("Points", &["points", "fill", "fill-column"]),
    (
        "Output",
        &[
            "output",
            "format",
            "with",
            "by",
            "stats",
            "header",
            "bom",
            "report",
            "summary",
            "svg",
            "feedback",
            "save-failures",
            "write-answers",
            "resume",
            "out-dir",
            "cases-per-file",
            "prefix",
            "force",
        ],
    ),
    ("Search", &["solver", "verify", "misread", "cache-mb", "solve-timeout"]),
    ("Threads and progress", &["jobs", "threads", "progress"]),
];

struct CommandHelp {
    name: &'static str,
    /// The flags that the command shares with others, and that do nothing for it. They are accepted, but not listed.
    hidden: &'static [&'static str],
    /// The arguments of each example, after the command's name.
    examples: &'static [&'static str],
}

const fn help(name: &'static str, hidden: &'static [&'static str], examples: &'static [&'static str]) -> CommandHelp {
    CommandHelp { name, hidden, examples }
}

const COMMANDS: [CommandHelp; 15] = [
    help("solve", &[], &["big.in", "tests/ --format csv --with input,draws,moves -o labels.csv"]),
    help("validate", &["force"], &["tests/", "1.in --strict"]),
    help("extract", &["force"], &["big.in --case 17,900.. -o small.in"]),
    help(
        "gen",
        &[],
        &["sparrow --family killer --count 100 --out-dir tests", "tictactoe --count 50 --size 3..30 -o a.in"],
    ),
    help("audit", &["force"], &["tests/", "tests/ --thorough --allow no-kong"]),
    help("mistakes", &["force"], &["sparrow"]),
    help("explain", &["force"], &["big.in --case 17", "small.in --format html -o small.html"]),
    help("prove", &["force", "game"], &["big.in --case 17 -o proofs.jsonl"]),
    help("verify", &["force", "game"], &["big.in proofs.jsonl"]),
    help("grade", &[], &["tests/ --class download.zip --report grades.csv --feedback notes/", "big.in --run ./mine"]),
    help("stress", &[], &["sparrow --source mine.cpp -o small.in"]),
    help("check", &[], &["--protocol testlib 1.in 1.out 1.ans"]),
    help("package", &["solve-timeout"], &["sparrow sparrow", "tictactoe cube --format legacy --seed 7"]),
    help("profile", &["force"], &["big.in --run ./mine", "tests/ --baseline old.csv --fail-if-slower 10"]),
    help("completions", &[], &["bash"]),
];

/// Adds the headings and the examples to each command of `umpire`, and hides the flags that the command ignores.
pub fn arrange(umpire: Command) -> Command {
    umpire.mut_subcommands(|command| {
        let Some(help) = COMMANDS.iter().find(|help| help.name == command.get_name()) else { return command };
        let examples: String = help.examples.iter().map(|words| format!("\n  umpire {} {words}", help.name)).collect();
        let style = *command.get_styles().get_header();
        command.mut_args(|flag| arrange_flag(flag, help)).after_help(format!("{style}Examples:{style:#}{examples}"))
    })
}

fn arrange_flag(flag: Arg, help: &CommandHelp) -> Arg {
    let Some(name) = flag.get_long() else { return flag };
    let heading = HEADINGS.iter().find(|(_, flags)| flags.contains(&name)).map(|&(heading, _)| heading);
    let is_hidden = flag.is_hide_set() || help.hidden.contains(&name);
    flag.help_heading(heading).hide(is_hidden)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    fn has_flag(command: &Command, name: &str) -> bool {
        command.get_arguments().any(|flag| flag.get_long() == Some(name))
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        for command in Cli::command().get_subcommands() {
            let help = COMMANDS.iter().find(|help| help.name == command.get_name()).unwrap();
            assert!((1..=2).contains(&help.examples.len()));
            assert!(help.hidden.iter().all(|name| has_flag(command, name)), "{}", help.name);
            for example in help.examples {
                let words = ["umpire", help.name].into_iter().chain(example.split(' '));
                arrange(Cli::command()).try_get_matches_from(words).unwrap();
            }
        }
    }

    #[test]
    fn every_flag_under_a_heading_exists() {
        let umpire = Cli::command();
        for name in HEADINGS.iter().flat_map(|(_, flags)| *flags) {
            assert!(umpire.get_subcommands().any(|command| has_flag(command, name)), "--{name}");
        }
    }
}

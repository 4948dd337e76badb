//! The commands that the README and the walkthroughs show, and each command's `--help`.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and the lines after it are what it prints on both
//! streams. `...` stands for any text. In a block marked `console varies`, numbers and spacing may differ.

use std::fs;

use regex_lite::Regex;

use crate::support::*;

/// A pattern that matches what a command is shown to print.
fn pattern(shown: &str, varies: bool) -> Regex {
    let varying = Regex::new(r"[0-9][0-9,.]*| +").unwrap();
    let part = |text: &str| {
        let (mut pattern, mut end) = (String::new(), 0);
        for found in varying.find_iter(text).filter(|_| varies) {
            pattern += &regex_lite::escape(&text[end..found.start()]);
            pattern += if found.as_str().starts_with(' ') { " +" } else { " *[0-9,.]+" };
            end = found.end();
        }
        pattern + &regex_lite::escape(&text[end..])
    };
    Regex::new(&format!("(?s)^{}$", shown.trim_end().split("...").map(part).collect::<Vec<_>>().join(".*"))).unwrap()
}

/// Runs a page's commands in order, in a folder that has only the checkout's `data`.
fn follow(page: &str) {
    let desk = Desk::new();
    desk.run("ln -s \"$DATA\" data").exits(0);
    let text = fs::read_to_string(format!("{}/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut commands = 0;
    for block in text.split("```console").skip(1) {
        let block = block.split("```").next().unwrap();
        let varies = block.starts_with(" varies");
        for step in block.split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let run = desk.run(&format!("exec 2>&1; {command}"));
            // Exit code 1 is a verdict on the thing under test.
            assert!(matches!(run.code, Some(0 | 1)), "{page}: `{command}` failed:\n{}", run.out);
            assert!(pattern(shown, varies).is_match(run.out.trim_end()), "{page}: `{command}` printed:\n{}", run.out);
            commands += 1;
        }
    }
    assert!(commands > 0, "{page} shows no command");
}

#[test]
fn the_readme() {
    follow("README.md");
}

#[test]
fn the_page_on_test_sets() {
    follow("docs/test-sets.md");
}

#[test]
fn labelling_a_large_set() {
    follow("docs/jobs/label-a-set.md");
}

#[test]
fn grading_a_class() {
    follow("docs/jobs/grade-a-class.md");
}

#[test]
fn setting_the_problem() {
    follow("docs/jobs/set-the-problem.md");
}

#[test]
fn measuring_throughput() {
    follow("docs/jobs/measure-throughput.md");
}

#[test]
fn help_has_headings_and_examples_and_a_hidden_flag_is_still_accepted() {
    let desk = Desk::new();
    desk.run("umpire grade --help").exits(0).shows("\nPrograms:\n").shows("\nExamples:\n  umpire grade ");
    assert!(!desk.run("umpire validate --help").exits(0).out.contains("--force"));
    desk.run("umpire validate $DATA/sparrow/sample.in --force").exits(0);
}

//! `solve --with`.

use serde_json::{Value, json};
use umpire::{CubeGame, Deal};

use crate::support::*;

/// Seat 1 loses at once if it discards the N that it draws, and every other discard ties.
const DEAL: &str =
    "A1 A1 A1 A2 A2 A2 A3 A3 A3 A8 B1 B1 B1 B2 B2 B2 B3 B3 B3 B4 B4 B5 B5 B5 B6 B6 B6 B8 B8 B8 Z Z Z F F F S S S N 1";

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn labels_are_added_in_the_order_given() {
    let desk = Desk::with("a.in", format!("2\n{DEAL} N\n{DEAL} a8\n"));
    desk.run("umpire solve a.in --format csv --with moves,draws,input").exits(0).prints(&format!(
        "case,verdict,error,wall,size,winning_move,moves,draws,input\n\
         1,tie,,1,,,A1:tie A2:tie A3:tie A8:tie N:bob:1,,{DEAL} N\n\
         2,alice,,1,,,,1,{DEAL} A8\n"
    ));
    let rows = objects(&desk.run("umpire solve a.in --format jsonl --with draws --with moves").exits(0).out);
    assert_eq!((&rows[0]["draws"], &rows[1]["draws"], &rows[1]["moves"]), (&json!(null), &json!(1), &json!([])));
    assert_eq!(rows[0]["moves"][0], json!({"move": "A1", "verdict": "tie", "draws": null}));
    assert_eq!(rows[0]["moves"][4], json!({"move": "N", "verdict": "bob", "draws": 1}));
}

#[test]
fn the_input_column_parses_as_the_case_in_both_games() {
    let solve = |game: &str| {
        let line = format!("umpire solve $DATA/{game}/sample.in --format jsonl --with input,draws,moves");
        objects(&Desk::new().run(&line).exits(0).out)
    };
    let text = |game: &str| on_one_line(&std::fs::read_to_string(data(&format!("{game}/sample.in"))).unwrap());
    for row in solve("sparrow") {
        let input = row["input"].as_str().unwrap();
        assert!(input.parse::<Deal>().is_ok() && text("sparrow").contains(input), "{row}");
    }
    for row in solve("tictactoe") {
        let input = row["input"].as_str().unwrap();
        assert!(input.parse::<CubeGame>().is_ok() && text("tictactoe").contains(input), "{row}");
        assert!(row["draws"].is_null() && row["moves"].is_null(), "{row}");
    }
}

#[test]
fn labels_depend_only_on_the_case() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family ready --count 300 -o a.in.zst").exits(0);
    let solve = "umpire solve a.in.zst --format csv --with input,draws,moves";
    let whole = desk.run(solve).exits(0).out;
    desk.run(&format!("for k in 1 2 3; do {solve} --shard $k/3; done")).exits(0).prints(&whole);
    desk.run(&format!("{solve} -j 1 --cache-mb 0 --verify -o a.csv.gz && gzip -dc a.csv.gz")).exits(0).prints(&whole);
    let lines: Vec<_> = whole.lines().collect();
    desk.run(&format!("{solve} --case 77")).exits(0).prints(&format!("{}\n{}\n", lines[0], lines[77]));
}

/// The search first looks at the clock after some hundred positions, and by then a microsecond has passed. Many of these
/// verdicts need fewer positions than that, and their moves need more.
#[test]
fn a_label_that_runs_out_of_time_is_unknown_and_the_run_can_be_resumed() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family ready --wall 8 --count 100 -o a.in").exits(0);
    let solve = "umpire solve a.in --format csv --with draws,moves";
    let whole = desk.run(&format!("{solve} --solve-timeout 0")).exits(0);
    desk.run(&format!("{solve} -o a.csv --solve-timeout 0.000001")).exits(3).says("cases not fully labelled");
    let hurried = desk.run("cat a.csv");
    assert!(hurried.column("moves").contains(&"unknown".to_owned()));
    for column in ["verdict", "draws", "moves"] {
        let mut cells = hurried.column(column).into_iter().zip(whole.column(column));
        assert!(cells.all(|(found, right)| found == right || found == "unknown"), "{column}");
    }
    desk.run(&format!("{solve} -o a.csv --solve-timeout 0 --resume")).exits(0).says("verdicts kept");
    assert_eq!(desk.read("a.csv"), whole.out);
}

#[test]
fn a_bad_case_has_empty_labels() {
    let desk = Desk::with("a.in", format!("2\n{DEAL} X\n{DEAL} A8\n"));
    let run = desk.run("umpire solve a.in --format csv --with draws,input --keep-going").exits(2);
    assert_eq!(run.column("draws"), ["", "1"]);
}

#[test]
fn labels_that_cannot_be_written_are_refused() {
    let refuses = |flags: &str, cause: &str| {
        Desk::new().run(&format!("umpire solve $DATA/sparrow/sample.in {flags}")).exits(2).prints("").says(cause);
    };
    refuses("--with draws", "--format csv");
    refuses("--format csv --with draws,draws", "`draws` is named twice");
    refuses("--format csv --with depth", "input, draws, moves");
}

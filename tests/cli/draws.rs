//! `gen --draws`, and balanced sets with long walls.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::*;

/// What `solve` says of one generated case.
struct Solved {
    verdict: String,
    draws: Option<u8>,
    wall: u8,
    moves: String,
    input: String,
}

fn solved(flags: &str, labels: &str) -> Vec<Solved> {
    let line = format!("umpire gen sparrow {flags} -o a.in && umpire solve a.in --solve-timeout 0 --format jsonl");
    let rows = Desk::new().run(&format!("{line} --with {labels}")).exits(0).out;
    let case = |line: &str| {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        Solved {
            verdict: row["verdict"].as_str().unwrap().to_owned(),
            draws: row["draws"].as_u64().map(|draws| draws as u8),
            wall: row["wall"].as_u64().unwrap() as u8,
            moves: row["moves"].to_string(),
            input: row["input"].to_string(),
        }
    };
    rows.lines().map(case).collect()
}

/// How often each item occurs, in the order of the items.
fn tally<T: Ord>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().collect()
}

#[test]
fn a_third_are_ties_with_a_losing_discard_and_each_side_wins_equally_at_each_depth() {
    for (first, last) in [(1, 1), (2, 2), (1, 8), (3, 7), (11, 12)] {
        // This is more than one block, and not a whole number of them.
        let depths = usize::from(last - first + 1);
        let cases = solved(&format!("--draws {first}..{last} --count {}", 39 * depths), "draws,moves,input");
        let wins = ["alice", "bob"].into_iter().flat_map(|side| (first..=last).map(move |n| ((side, Some(n)), 13)));
        let expected: Vec<_> = wins.chain([(("tie", None), 13 * depths)]).collect();
        assert_eq!(tally(cases.iter().map(|case| (&*case.verdict, case.draws))), expected);
        assert!(cases.iter().all(|case| case.verdict != "tie" || case.moves.contains("bob")));
        assert!(cases.iter().all(|case| case.wall == last), "the wall's length gives nothing away");
        assert_eq!(tally(cases.iter().map(|case| &case.input)).len(), cases.len(), "no deal is repeated");
        assert!(cases.windows(2).any(|two| two.iter().all(|case| case.verdict == "tie")), "the order is shuffled");
    }
}

#[test]
fn the_shares_of_any_count_differ_by_at_most_one() {
    for (depths, count) in [(3, 7), (3, 14), (4, 8), (4, 10), (4, 17), (6, 11), (6, 23)] {
        let cases = solved(&format!("--draws 1..{depths} --count {count}"), "draws");
        let is_even = |shares: Vec<usize>| shares.iter().max().unwrap() - shares.iter().min().unwrap() <= 1;
        let of_verdict = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
        let of_depth = |draws| cases.iter().filter(|case| case.draws == Some(draws)).count();
        assert!(is_even(["alice", "bob", "tie"].map(of_verdict).into()), "{depths} depths, {count} cases");
        assert!(is_even((1..=depths).map(of_depth).collect()), "{depths} depths, {count} cases");
    }
}

#[test]
fn each_case_takes_any_of_the_given_walls_that_fit_its_depth() {
    let cases = solved("--draws 2..4 --wall 0..5 --count 900", "draws,moves");
    for draws in [None, Some(2), Some(3), Some(4)] {
        let walls: BTreeSet<_> = cases.iter().filter(|case| case.draws == draws).map(|case| case.wall).collect();
        assert_eq!(walls, (draws.unwrap_or(2)..=5).collect());
    }
    assert!(cases.iter().all(|case| case.verdict != "tie" || case.moves.contains("bob")));

    let cases = solved("--draws 1..2 --wall 14 --count 30", "draws,moves");
    let depths = tally(cases.iter().map(|case| (case.draws, case.wall)));
    assert_eq!(depths, [None, Some(1), Some(2)].map(|draws| ((draws, 14), 10)));
    assert!(cases.iter().all(|case| case.verdict != "tie" || case.moves.contains("bob")));
}

#[test]
fn a_balanced_set_takes_long_walls() {
    for (first, last) in [(7, 7), (1, 9), (32, 32)] {
        let cases = solved(&format!("--wall {first}..{last} --count 90"), "input");
        assert_eq!(tally(cases.iter().map(|case| &*case.verdict)), [("alice", 30), ("bob", 30), ("tie", 30)]);
        assert_eq!(cases.iter().map(|case| case.wall).collect::<BTreeSet<_>>(), (first..=last).collect());
    }
}

#[test]
fn the_bytes_depend_only_on_the_seed_and_the_flags() {
    let desk = Desk::new();
    for flags in ["--draws 1..8", "--draws 13..14", "--wall 24"] {
        let line = format!("umpire gen sparrow --count 100 {flags}");
        desk.run(&format!("{line} -j 1 --cache-mb 0 > a.in && {line} --family balanced -j 3 | cmp - a.in")).exits(0);
        desk.run(&format!("{line} --out-dir t --force --cases-per-file 100 && cmp t/01.in a.in")).exits(0);
        desk.run(&format!("{line} --seed 2 | cmp -s - a.in")).exits(1);
    }
}

#[test]
fn an_allowed_misreading_gets_every_case_of_a_chosen_depth_right() {
    let desk = Desk::new();
    let line = "umpire gen sparrow --count 60 --draws 3..4 --allow no-last-discard -o a.in && umpire solve a.in";
    let answers = desk.run(line).exits(0).out;
    desk.run("umpire solve a.in --misread no-last-discard").prints(&answers);
}

#[test]
fn a_request_that_cannot_be_met_is_refused_before_anything_is_written() {
    let refusals = [
        ("tictactoe --draws 2", "tictactoe has no wall"),
        ("sparrow --draws 2 --family ready", "another --family"),
        ("sparrow --draws 0..2", "at least one draw"),
        ("sparrow --draws 3..2", "runs backwards"),
        ("sparrow --draws 97", "at most 96 tiles"),
        ("sparrow --draws 2..5 --wall 4", "needs a wall of 5 tiles, but --wall ends at 4"),
        ("sparrow --draws 1..96", "ties with a wall of 96 tiles and a losing first discard are too rare to find"),
        ("sparrow --wall 96", "ties with a wall of 96 tiles are too rare to find"),
        ("sparrow --draws 1 --allow always-tie", "`Alice win` at depth 1 on which --allow always-tie changes nothing"),
    ];
    for (flags, reason) in refusals {
        let desk = Desk::new();
        desk.run(&format!("mkdir t && umpire gen {flags} --count 900 -o t/a.in")).exits(2).prints("").says(reason);
        assert_eq!(desk.list("t"), [""; 0]);
    }
}

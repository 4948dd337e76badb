use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

use crate::support::*;

fn count(ran: &Finished, verdict: &str) -> usize {
    ran.column("verdict").iter().filter(|found| *found == verdict).count()
}

/// These bytes are promised for every later release. A change that breaks this test is wrong.
#[test]
fn the_stable_families_keep_their_bytes() {
    let golden: [(&str, u64); 9] = [
        ("sparrow --family uniform", 0xb9b5bf62a16bef46),
        ("sparrow --family uniform --wall 0..96", 0x742cf9fca37bf6d4),
        ("sparrow --family ready", 0xbc8d69f867566a15),
        ("sparrow --family ready --wall 0..96", 0x53218355a0c360e7),
        ("sparrow --family dense", 0xdd3d9879fece8adf),
        ("sparrow --family dense --wall 0..96", 0x27f3a471a064bdea),
        ("sparrow --family ready --allow no-kong", 0x249a182cd2e951b5),
        ("tictactoe --family uniform", 0x8f13f09ac126e067),
        ("tictactoe --family uniform --size 1..12", 0x285fa6498b6dd8be),
    ];
    let hash =
        |flags| xxh3_64(Desk::new().run(&format!("umpire gen {flags} --count 500 --seed 7")).exits(0).out.as_bytes());
    assert_eq!(golden.map(|(flags, _)| (flags, hash(flags))), golden);
}

#[test]
fn every_family_is_strictly_valid_and_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    let sparrow = [
        "uniform --count 4000",
        "ready --count 20",
        "dense --count 20",
        "balanced --count 4000",
        "hard --wall 2 --count 3",
    ];
    let cube = ["uniform --count 400", "balanced --count 400", "hard --count 2", "killer --count 25"];
    let sets = sparrow.map(|flags| ("sparrow", flags)).into_iter().chain(cube.map(|flags| ("tictactoe", flags)));
    for (game, flags) in sets {
        let line = format!("umpire gen {game} --family {flags}");
        desk.run(&format!(
            "{line} -j 1 > a.in && {line} -j 3 | cmp - a.in && umpire validate --strict --max-cases 4000 a.in"
        ))
        .exits(0);
        desk.run(&format!("{line} --seed 2 | cmp -s - a.in")).exits(1);
    }
}

#[test]
fn a_balanced_set_has_a_third_of_each_verdict_even_the_rare_ones() {
    let desk = Desk::new();
    for wall in ["1", "4", "0..2"] {
        let text = desk.run(&format!("umpire gen sparrow --count 900 --wall {wall} | tee a.in")).out;
        let solved = desk.run("umpire solve a.in --format csv");
        assert_eq!(["alice", "bob", "tie"].map(|verdict| count(&solved, verdict)), [300; 3]);
        assert!(
            solved.column("verdict").windows(3).any(|run| run[0] == run[1] && run[1] == run[2]),
            "the order is shuffled"
        );
        let lines: Vec<_> = text.lines().skip(1).collect();
        assert_eq!(lines.chunks(5).collect::<HashSet<_>>().len(), 900);
    }
    for (size, expected) in [(2, [12, 0, 0]), (3, [6, 6, 0]), (4, [4; 3]), (30, [4; 3])] {
        let solved = desk.run(&format!(
            "umpire gen tictactoe --count 12 --size {size} | umpire solve --format csv --solver reference --solve-timeout 0"
        ));
        assert_eq!(["white", "blue", "draw"].map(|verdict| count(&solved, verdict)), expected);
    }
}

#[test]
fn a_killer_set_catches_every_misreading_twice() {
    let desk = Desk::new();
    for game in ["sparrow", "tictactoe"] {
        desk.run(&format!("umpire gen {game} --family killer --count 20 --seed 5 -o a.in")).exits(0);
        let caught = desk.run("umpire audit a.in --format csv").exits(0).says("no duplicate").column("caught_by");
        assert!(caught.iter().all(|count| count.parse::<u32>().unwrap() >= 2), "{caught:?}");
        assert_eq!(
            desk.run("umpire solve a.in --format csv").column("verdict").iter().collect::<HashSet<_>>().len(),
            3
        );
    }
}

#[test]
fn a_hard_set_costs_a_plain_search_more() {
    let nodes = |family: &str| -> u64 {
        let line = format!(
            "umpire gen sparrow --family {family} --wall 3 --count 4 | umpire solve --solver reference --solve-timeout 0 --stats --format csv"
        );
        Desk::new().run(&line).column("nodes").iter().map(|nodes| nodes.parse::<u64>().unwrap()).sum()
    };
    assert!(nodes("hard") > 3 * nodes("uniform").max(nodes("dense")));
}

#[test]
fn an_allowed_misreading_gets_every_case_right() {
    for (game, name) in
        [("sparrow", "no-last-discard"), ("tictactoe", "turn-not-reset"), ("tictactoe", "last-line-wins")]
    {
        let desk = Desk::new();
        let answers =
            desk.run(&format!("umpire gen {game} --count 90 --allow {name} -o a.in && umpire solve a.in")).exits(0).out;
        desk.run(&format!("umpire solve a.in --misread {name}")).prints(&answers);
    }
}

#[test]
fn out_dir_writes_pairs_and_overwrites_nothing() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --count 45 --out-dir t --prefix s-").exits(0);
    assert_eq!(desk.list("t"), ["s-01.ans", "s-01.in", "s-02.ans", "s-02.in", "s-03.ans", "s-03.in"]);
    desk.run("umpire validate --strict t && umpire solve t --write-answers").exits(0).shows("s-03.in: valid, 5 ");
    desk.run("rm t/s-01.*; umpire gen sparrow --count 45 --out-dir t --prefix s-").exits(2).says("--force");
    assert_eq!(desk.list("t").len(), 4);
    desk.run(
        "umpire gen sparrow --count 45 --out-dir t --prefix s- --force --seed 2 && umpire solve t --write-answers",
    )
    .exits(0);
    desk.run("umpire gen sparrow --count 20 --out-dir t --prefix s- --force").exits(0).says("t/s-02.in and 1 more");
    assert_eq!(desk.run("umpire gen sparrow --count 20 --out-dir t").exits(0).err, "");
}

#[test]
fn a_request_that_cannot_be_met_is_refused_with_the_reason() {
    let refusals = [
        ("sparrow --count 9 --wall 0", "every deal is a tie"),
        ("sparrow --count 2 --family killer", "needs more cases"),
        ("sparrow --count 20 --wall 7 --family killer", "at most 6 tiles"),
        ("sparrow --count 9 --wall 7 --family hard", "at most 6 tiles"),
        ("sparrow --count 9 --wall 97 --family uniform", "at most 96 tiles"),
        ("sparrow --count 9 --size 3", "takes --wall"),
        ("sparrow --count 9 --allow always-tie", "--allow always-tie"),
        ("sparrow --count 9 --allow no-vertical", "not a misreading of sparrow"),
        ("tictactoe --count 9 --family dense", "families of sparrow"),
        ("tictactoe --count 20 --family killer --size 3", "no cube under size 4"),
    ];
    for (flags, reason) in refusals {
        Desk::new().run(&format!("umpire gen {flags}")).exits(2).prints("").says(reason);
    }
}

#[test]
fn shards_are_valid_files_that_make_up_the_set() {
    let desk = Desk::new();
    for flags in
        ["sparrow --family uniform", "sparrow --family ready", "sparrow --family dense", "tictactoe --family uniform"]
    {
        let make = format!("umpire gen {flags} --count 50 --seed 3");
        desk.run(&format!("{make} -o all.in")).exits(0);
        for (index, cases) in [(1, "1..16"), (2, "17..33"), (3, "34..50")] {
            let slice = desk.run(&format!("umpire extract all.in --case {cases}")).exits(0).out;
            desk.run(&format!("{make} --shard {index}/3")).exits(0).prints(&slice);
        }
    }
    let last = "umpire gen sparrow --family uniform --count 18446744073709551615 --shard 999999999999999999/999999999999999999";
    assert_eq!(desk.run(&format!("{last} | umpire solve")).exits(0).out.lines().count(), 19);
}

#[test]
fn an_empty_shard_is_a_file_without_cases() {
    for game in ["sparrow", "tictactoe"] {
        let make = format!("umpire gen {game} --family uniform --count 2 --shard 1/3");
        Desk::new().run(&make).exits(0).prints("0\n");
        Desk::new().run(&format!("{make} | umpire solve")).exits(0).prints("");
    }
}

#[test]
fn only_one_file_of_a_stable_family_can_be_sharded() {
    let desk = Desk::new();
    for family in ["balanced", "hard", "killer"] {
        desk.run(&format!("umpire gen sparrow --family {family} --count 9 --shard 1/3"))
            .exits(2)
            .says("may change between");
    }
    desk.run("umpire gen sparrow --family ready --count 9 --shard 1/3 --out-dir t").exits(2).says("as one file");
    desk.run("umpire gen sparrow --family ready --count 9 --shard 4/3").exits(2).says("K from 1 to N");
}

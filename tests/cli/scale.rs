//! What large sets need: lists of cases, summaries, shards of many files, and marks that do not fit in memory.

use std::collections::BTreeMap;

use crate::support::*;

#[test]
fn a_list_takes_open_ranges_and_files() {
    let desk = Desk::with("list", "\u{feff}case\r\n7\r\n2..3, 28..\r\n");
    for game in ["sparrow", "tictactoe"] {
        desk.run(&format!("umpire gen {game} --count 30 -o a.in")).exits(0);
        let whole = desk.run("umpire solve a.in --format csv").out;
        let rows = |cases: &[usize]| {
            cases.iter().map(|&case| whole.split_inclusive('\n').nth(case).unwrap()).collect::<String>()
        };
        desk.run("umpire solve a.in --format csv --case @list,9").exits(0).prints(&rows(&[0, 2, 3, 7, 9, 28, 29, 30]));
        let listed = desk.run("umpire extract a.in --case 7,2,3,28,29,30,1").exits(0).out;
        desk.run("umpire extract a.in --case @list,1").exits(0).prints(&listed);
        desk.run("umpire extract a.in --case 1..").exits(0).prints(&desk.read("a.in"));
        desk.run("umpire solve a.in --case 31..").exits(2).says("there is no case 31");
    }
    desk.run(": > none; umpire solve a.in --case @none").exits(0).prints("");
    desk.run("printf '1\n2x' > bad; umpire solve a.in --case @bad").exits(2).says("bad:2: `2x`");
    desk.run("umpire solve a.in --case @nowhere").exits(2).says("cannot read nowhere");
}

#[test]
fn shards_of_a_folder_join_and_their_summaries_add_up() {
    let desk = Desk::with("t/2.in", "0\n");
    desk.run("umpire gen sparrow --count 11 -o t/1.in.gz; umpire gen tictactoe --count 9 -o t/3.in").exits(0);
    let counts = |files: &str| {
        let mut counts = BTreeMap::<String, u64>::new();
        for row in desk.run(&format!("cat {files}")).out.lines().filter(|&row| row != "wall,size,verdict,cases") {
            let (key, cases) = row.rsplit_once(',').unwrap();
            *counts.entry(key.to_owned()).or_default() += cases.parse::<u64>().unwrap();
        }
        counts
    };
    let whole = desk.run("umpire solve t --format csv --summary whole").exits(0);
    let keys = whole.column("wall").into_iter().zip(whole.column("size")).zip(whole.column("verdict"));
    let mut expected = BTreeMap::new();
    keys.for_each(|((wall, size), verdict)| *expected.entry(format!("{wall},{size},{verdict}")).or_default() += 1);
    assert_eq!(counts("whole"), expected);
    for shards in [2, 7, 25] {
        let each = format!("umpire solve t --format csv --shard $k/{shards} --summary sum-$k");
        desk.run(&format!("set -e; rm -f sum-*; for k in $(seq {shards}); do {each}; done"))
            .exits(0)
            .prints(&whole.out);
        assert_eq!(counts("sum-*"), expected);
    }
    assert_eq!(desk.run("umpire solve t --format csv --shard 7/7 --header").column("case"), ["7", "8", "9"]);
}

#[test]
fn marks_and_duplicates_that_spill_to_files_stay_exact() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family uniform --wall 0 --count 150000 -o a.in").exits(0);
    desk.put(
        "out",
        (0..150_000)
            .map(|case| if case % 3 == 1 { format!("no {case}\n") } else { "tie\n".to_owned() })
            .collect::<String>(),
    );
    let got = desk.run("umpire grade a.in --answers - --format csv < out").exits(1).column("got");
    assert!(got.iter().map(String::as_str).eq(desk.read("out").lines()));
    desk.run("umpire extract a.in --case 149990..,1.. | umpire audit")
        .shows("11 cases duplicated: case 150001 repeats case 1, ");
}

#[test]
fn grades_and_profiles_come_as_json_lines() {
    let desk = Desk::with("a.in", SPARROW);
    desk.put("out", with_line(SPARROW_ANSWERS, 3, "\"x\""));
    let last =
        |line: &str| serde_json::from_str::<serde_json::Value>(desk.run(line).out.lines().last().unwrap()).unwrap();
    let row = last("umpire grade a.in --answers out --format jsonl");
    assert!(row["case"] == 3 && row["status"] == "WA" && row["got"] == "\"x\"");
    let row = last("cp a.in b.in; umpire profile a.in b.in --repeat 1 --format jsonl");
    assert!(row["workload"] == "b.in" && row["version"] == env!("CARGO_PKG_VERSION") && row["cpu"].is_string());
}

#[test]
fn a_profile_is_compared_with_its_baseline() {
    let desk = Desk::with("a.in", SPARROW);
    desk.put(
        "old.csv",
        "workload,threads,cache_mb,seconds,cases_per_s,min_seconds,max_seconds\na.in,1,0,3000,0.001,2900,3200\n",
    );
    let line = "umpire profile a.in --repeat 1 --threads 1 --baseline";
    desk.run(&format!("{line} old.csv")).exits(0).shows("faster");
    assert_eq!(desk.run(&format!("{line} old.csv --format csv")).column("baseline_spread"), ["", "0.100"]);
    desk.run(&format!("{line} a.in")).exits(2).says("a.in is not a report of `profile --format csv`");
    desk.run(&format!("printf ' \\n,,,,,,\\n' | cat old.csv - > blank.csv; {line} blank.csv")).exits(0).shows("faster");
    desk.run(&format!("tr , ';' < old.csv > semi.csv; {line} semi.csv")).exits(2).says("commas between");
    desk.run(&format!("sed s/3000/3,100/ old.csv > wide.csv; {line} wide.csv")).exits(2).says("line 2 has 8 cells");
}

use std::io::{BufRead, BufReader, Write};

use crate::support::*;

#[test]
fn every_pair_in_data_comes_out_byte_for_byte() {
    let desk = Desk::new();
    let inputs = walkdir::WalkDir::new(data("")).into_iter().map(|entry| entry.unwrap().into_path());
    let inputs: Vec<_> = inputs.filter(|path| path.extension().is_some_and(|extension| extension == "in")).collect();
    assert!(inputs.len() >= 17);
    for input in inputs {
        let answers = std::fs::read_to_string(input.with_extension("ans")).unwrap();
        for flags in ["", "--solver reference", "--no-mmap -j 1 --cache-mb 0", "<"] {
            let ran = desk
                .run(&format!("umpire solve --solve-timeout 0 {flags} '{}'", input.display()))
                .exits(0)
                .prints(&answers);
            assert_eq!(ran.err, "", "a pipe gets no bar and no summary");
        }
    }
}

#[test]
fn csv_and_json_lines_have_the_same_keys() {
    let desk = Desk::with("cube.in", CUBE);
    desk.run("umpire solve cube.in --format csv").prints("case,verdict,error,wall,size,winning_move\n1,white,,,2,3\n");
    desk.run("umpire solve cube.in --format jsonl")
        .prints("{\"case\":1,\"verdict\":\"white\",\"error\":null,\"wall\":null,\"size\":2,\"winning_move\":3}\n");
    assert_eq!(desk.run("umpire solve $DATA/sparrow/sample.in --format csv").column("wall"), ["2", "2", "1"]);
}

#[test]
fn a_folder_is_solved_in_natural_order_whatever_the_games() {
    let desk = Desk::new();
    for (name, content) in [("t/10.in", CUBE), ("t/2.IN", SPARROW), ("t/sub/1.in", CUBE), ("t/notes.txt", "x")] {
        desk.put(name, content);
    }
    let ran = desk.run("umpire solve t --format csv").exits(0);
    assert_eq!(ran.column("file"), ["t/2.IN", "t/2.IN", "t/2.IN", "t/10.in", "t/sub/1.in"]);
    assert_eq!(ran.column("case"), ["1", "2", "3", "1", "1"]);
}

#[test]
fn stats_add_columns_and_cache_figures() {
    let ran = Desk::with("a.in", SPARROW)
        .run("umpire solve a.in --format csv --stats")
        .exits(0)
        .says("3 cases: ")
        .says("probes");
    assert!(ran.column("nodes").iter().any(|nodes| nodes != "0"));
    assert!(ran.column("seconds").iter().all(|seconds| seconds.parse::<f64>().is_ok()));
}

#[test]
fn a_case_past_the_timeout_is_unknown_and_the_rest_are_solved() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family uniform --wall 96 --count 1 | tail -n 5 > whole").exits(0);
    let (_, cases) = SPARROW.split_once('\n').unwrap();
    desk.put("a.in", format!("7\n{cases}{}{cases}", desk.read("whole")));
    desk.run("umpire solve a.in --solver reference --solve-timeout 1")
        .exits(3)
        .prints(&format!("{SPARROW_ANSWERS}unknown\n{SPARROW_ANSWERS}"))
        .says("--solve-timeout");
}

#[test]
fn a_verdict_comes_before_the_stream_ends() {
    let desk = Desk::new();
    let mut child = desk.start("umpire solve");
    let first_case: String = SPARROW.split_inclusive('\n').take(6).collect();
    child.stdin.as_mut().unwrap().write_all(first_case.as_bytes()).unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(Some(line.as_str()), SPARROW_ANSWERS.lines().next());
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn the_extreme_sizes_are_solved() {
    let desk = Desk::with("one.in", "1\n1 1\n1\n1 1\n0\n");
    assert_eq!(desk.run("umpire solve one.in --format csv").exits(0).column("winning_move"), ["1", "1"]);
    desk.run("umpire gen tictactoe --size 64 --count 3 -o big.in").exits(0);
    let expected = desk.run("umpire solve big.in --format csv --solver reference").exits(0).out;
    desk.run("umpire solve big.in --format csv").prints(&expected);
    desk.run("umpire gen sparrow --family dense --wall 0 --count 2 | umpire solve").prints("tie\ntie\n");
}

#[test]
fn shards_join_into_the_whole_run() {
    let desk = Desk::new();
    for game in ["sparrow", "tictactoe"] {
        desk.run(&format!("umpire gen {game} --count 7 -o a.in")).exits(0);
        for (format, count) in [("judge", 3), ("csv", 9), ("jsonl", 2)] {
            let whole = desk.run(&format!("umpire solve a.in --format {format}")).out;
            let shards = format!(
                "set -e; for k in $(seq {count}); do umpire solve a.in --format {format} --shard $k/{count}; done"
            );
            desk.run(&shards).exits(0).prints(&whole);
        }
    }
    desk.run("cat a.in | umpire solve --shard 1/2").exits(2).says("a pipe cannot be sharded");
    desk.run("umpire solve a.in --shard 3/2").exits(2).says("K from 1 to N");
}

#[test]
fn plain_progress_ends_with_the_summary() {
    Desk::with("a.in", CUBE)
        .run("umpire solve a.in --progress plain")
        .says("1 case: 1 white, 0 blue, 0 draw in ")
        .says("cases/s");
}

#[test]
fn completions_are_written() {
    Desk::new().run("umpire completions bash").exits(0).shows("--solve-timeout");
}

#[test]
fn rows_are_the_same_with_statistics_as_without() {
    let desk = Desk::new();
    desk.run("mkdir t; umpire gen sparrow --count 200 -o 't/=0,\"1.in'").exits(0);
    desk.run("umpire gen tictactoe --family uniform --size 1..7 --count 1200 -o t/2.in").exits(0);
    for (format, end) in [("csv", ""), ("jsonl", "}")] {
        for tests in ["t", "t/2.in"] {
            let full = desk.run(&format!("umpire solve {tests} --format {format} --stats")).exits(0).out;
            let cut: String =
                full.lines().map(|row| format!("{}{end}\n", row.rsplitn(3, ',').last().unwrap())).collect();
            desk.run(&format!("umpire solve {tests} --format {format}")).exits(0).prints(&cut);
        }
    }
}

use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;

use crate::histories::tear;
use crate::support::*;

/// A desk whose `a.in` has a bad second case, and whose `out.partial` has the first row.
fn stopped() -> Desk {
    let desk = Desk::with("a.in", with_line(SPARROW, 11, "2 A5 XX"));
    desk.run("umpire solve a.in -o out").exits(2);
    desk
}

/// A desk whose `out` has `unknown` cases.
fn undecided(flags: &str) -> Desk {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family dense --wall 9 --count 60 -o a.in").exits(0);
    desk.run(&format!("umpire solve a.in -o out --solve-timeout 0.000001 {flags}")).exits(3);
    desk
}

#[test]
fn a_run_that_is_cut_anywhere_resumes_to_the_whole_runs_bytes() {
    let desk = Desk::new();
    desk.run("mkdir t; umpire gen tictactoe --family uniform --count 2000 -o t/1.in.gz").exits(0);
    desk.run("umpire gen sparrow --family dense --wall 3..6 --count 6000 -o t/2.in").exits(0);
    for (format, name) in [("judge", "out"), ("csv", "out.gz"), ("jsonl", "out")] {
        let line = format!("umpire solve t --format {format} -j 2");
        let whole = desk.run(&line).exits(0).out.len();
        desk.run(&format!("{line} -o whole-{name}; rm -f {name}")).exits(0);
        // A block of `ulimit` has 512 bytes or 1,024, depending on the shell.
        for blocks in [3, 6, 9].map(|tenths| whole * tenths / 10 / 1024) {
            desk.run(&format!("ulimit -f {blocks}; {line} --resume -o {name}")).exits(2);
            tear(&desk, 5);
        }
        let resumed =
            desk.run(&format!("{line} --resume -o {name} && cmp {name} whole-{name}")).exits(0).says("resuming");
        assert!(!resumed.err.contains("warning"), "{}", resumed.err);
        assert!(!desk.list("").iter().any(|file| file.contains(".partial") || file.contains(".resume")));
    }
}

#[test]
fn a_file_that_was_skipped_moves_no_verdict() {
    let desk = Desk::new();
    desk.run("mkdir t; umpire gen tictactoe --count 30 -o t/1.in; umpire gen sparrow --count 30 -o t/2.in").exits(0);
    desk.run("umpire gen sparrow --count 30 --seed 2 -o t/3.in").exits(0);
    if !is_root() {
        skip("reading a skipped file whose stamp has not changed, because that takes root");
    }
    let line = format!("{} ./umpire solve t --keep-going", desk.as_user());
    for first in [format!("chmod 0 t/2.in; {line} -o out"), format!("{line} -o out --game sparrow")] {
        desk.run(&first).exits(2);
        // The stamp of the file that could not be read has to stay the same, so it is root who can read it.
        desk.run(&format!(
            "{} umpire solve t --keep-going -o out --resume",
            if is_root() { "" } else { "chmod 644 t/*;" }
        ));
        desk.run("chmod 644 t/*; umpire solve t | cmp - out && rm -f out*").exits(0);
    }
}

#[test]
fn a_report_that_another_job_replaced_is_not_kept() {
    let desk = undecided("");
    desk.run("umpire gen sparrow --count 60 -o b.in; umpire solve b.in > out").exits(0);
    desk.run("umpire solve a.in -o out --resume && umpire solve a.in | cmp - out")
        .exits(0)
        .says("not as umpire left it");
}

#[test]
fn an_output_in_use_is_refused_and_a_killed_run_leaves_nothing_hidden_for_long() {
    let desk = undecided("");
    let (state, before) = (desk.read("out.resume"), desk.read("out"));
    // This run waits for the rest of its input.
    let mut child = desk.start("umpire solve -o out");
    child.stdin.as_mut().unwrap().write_all(with_line(SPARROW, 1, "9").as_bytes()).unwrap();
    wait_for(|| fs::read_to_string(desk.path("out.partial")).is_ok_and(|text| text == SPARROW_ANSWERS));
    desk.run("ln -s out link").exits(0);
    for line in
        ["solve a.in -o out", "solve a.in -o ./out --resume", "gen sparrow --count 1 -o out", "solve a.in -o link"]
    {
        desk.run(&format!("umpire {line}")).exits(2).says("in use by another run");
    }
    desk.run("rm link").exits(0);
    assert_eq!(desk.read("out"), before);
    child.kill().unwrap();
    child.wait().unwrap();
    desk.put("out.resume", state);
    desk.run("rm out.partial; umpire solve a.in -o out --resume").exits(0);
    assert_eq!(desk.list(""), ["a.in", "out"]);
}

#[test]
fn a_state_of_version_2_is_resumed_without_its_damaged_lines() {
    let (desk, state) =
        (Desk::with("a.in", include_str!("resume/version-1.in")), include_str!("resume/version-2.resume"));
    // The state has the wrong verdict `tie` for the first case, which shows whether that is kept.
    for (state, first) in [(state.to_owned(), "tie"), (state.replace("\"first\":1", "\"first\":2"), "Bob win")] {
        desk.put("out.resume", state);
        desk.put("out.partial", "");
        desk.run("umpire solve a.in -o out --resume").exits(0);
        assert_eq!(desk.read("out"), with_line(SPARROW_ANSWERS, 1, first));
    }
}

#[test]
fn a_state_of_version_1_keeps_no_row_that_may_be_another_cases() {
    let (desk, state) =
        (Desk::with("a.in", include_str!("resume/version-1.in")), include_str!("resume/version-1.resume"));
    let finished = state.replace(r#"[".partial"],"rows":null"#, r#"[],"rows":3"#);
    let file = fs::metadata(desk.path("a.in")).unwrap();
    let mut in_place: serde_json::Value = serde_json::from_str(&finished).unwrap();
    in_place["inputs"][0]["changed"] = serde_json::json!([file.ino(), file.ctime(), file.ctime_nsec()]);
    let in_place = in_place.to_string().replacen('{', r#"{"umpire_resume":1,"#, 1).replace(r#","umpire_resume":1"#, "");
    // The report's wrong verdicts show whether they are kept. Only the last history proves that they are the job's.
    for (state, year, is_kept) in [(&in_place, 2020, false), (&finished, 2100, false), (&in_place, 2100, true)] {
        desk.put("out.resume", state);
        desk.put("out", "tie\ntie\ntie\n");
        let ran = desk.run(&format!("touch -d {year}-01-01 out.resume; umpire solve a.in -o out --resume")).exits(0);
        assert_eq!(desk.read("out"), if is_kept { "tie\ntie\ntie\n" } else { SPARROW_ANSWERS });
        assert_eq!(ran.err.contains("nothing is kept"), !is_kept, "{}", ran.err);
    }
}

#[test]
fn only_the_unknown_cases_are_solved_again() {
    for format in ["--format judge", "--format csv", "--format jsonl --shard 2/2", "--format csv --case 3,9..50"] {
        let desk = undecided(format);
        let (before, whole) = (desk.read("out"), desk.run(&format!("umpire solve a.in {format}")).out);
        // With no time, whatever is not kept would be unknown.
        desk.run(&format!("umpire solve a.in -o out --resume --solve-timeout 0.000001 --solver reference {format}"))
            .exits(3);
        assert!(before.lines().zip(desk.read("out").lines()).all(|(old, new)| old == new || old.contains("unknown")));
        desk.run(&format!("touch a.in; umpire solve a.in -o out --resume {format}")).exits(0).says("resuming with");
        assert_eq!((desk.read("out"), desk.list("")), (whole, vec!["a.in".into(), "out".into()]));
    }
}

#[test]
fn another_input_or_flag_is_refused_with_the_reason_and_nothing_changes() {
    let desk = stopped();
    let before = (desk.list(""), desk.read("out.partial"));
    for flag in ["--format csv", "--shard 1/2", "--case 2", "--keep-going", "--misread no-pong", "--verify"] {
        desk.run(&format!("umpire solve a.in -o out --resume {flag}"))
            .exits(2)
            .says(&format!("{} was", flag.split(' ').next().unwrap()));
    }
    desk.run("umpire solve -o out --resume < a.in").exits(2).says("standard input");
    desk.run("umpire solve a.in -o out --resume --stats").exits(2).says("--stats");
    desk.run("umpire solve a.in --resume").exits(2).says("--output");
    desk.run("cp -p a.in old; sed s/XX/A5/ old > a.in; touch -r old a.in; rm old").exits(0);
    desk.run("umpire solve a.in -o out --resume").exits(2).says("the input a.in has changed");
    assert_eq!((desk.list(""), desk.read("out.partial")), before);
}

#[test]
fn without_its_state_or_after_an_edit_nothing_is_kept() {
    for spoil in [
        "rm out.resume",
        "sort -r out > x; mv x out",
        "sed 1,2d out > x; mv x out",
        "umpire solve -o out --format csv --misread always-tie < a.in",
    ] {
        let desk = undecided("--format csv");
        let whole = desk.run("umpire solve a.in --format csv").out;
        let resumed = desk.run(&format!("{spoil}; umpire solve a.in --format csv -o out --resume")).exits(0);
        assert!(!resumed.err.contains("resuming") && desk.read("out") == whole, "{spoil}");
    }
}

#[test]
fn a_file_of_the_users_with_the_name_of_the_state_is_left_alone() {
    let desk = Desk::with("out.resume", "mine");
    desk.put("a.in", SPARROW);
    desk.run("umpire solve a.in -o out").exits(0);
    desk.run("umpire solve a.in -o out --resume").exits(2).says("not a state file");
    assert_eq!(desk.read("out.resume"), "mine");
}

#[test]
fn a_state_of_version_1_is_resumed_and_a_later_one_refused() {
    let (desk, state) =
        (Desk::with("a.in", include_str!("resume/version-1.in")), include_str!("resume/version-1.resume"));
    for version in [2, 3] {
        desk.put("out.resume", state.replace("resume\":1", &format!("resume\":{version}")));
        desk.run("umpire solve a.in -o out --resume").exits(2).says(&format!("has version {version}"));
    }
    desk.put("out.resume", state);
    // The wrong first verdict shows that it is kept.
    desk.put("out.partial", "tie\nunknown\nBob w");
    desk.run("umpire solve a.in -o out --resume").exits(0);
    assert_eq!(desk.read("out"), with_line(SPARROW_ANSWERS, 1, "tie"));
}

#[test]
fn a_shorter_run_leaves_a_longer_partial_alone_and_says_so() {
    let desk = Desk::with("long.in", with_line(SPARROW, 16, "1 XX"));
    desk.put("short.in", with_line(SPARROW, 11, "2 A5 XX"));
    desk.run("umpire solve long.in -o out; umpire solve short.in -o out")
        .says("out.partial.2, and out.partial still has");
    assert_eq!([desk.read("out.partial"), desk.read("out.partial.2")].map(|text| text.lines().count()), [2, 1]);
    desk.run("umpire solve long.in -o out").says("out.partial, in place of an earlier run's");
}

#[test]
fn a_draft_that_was_replaced_does_not_become_the_report() {
    let desk = Desk::with("a.in", SPARROW);
    let feed = "sed '$d' a.in; until [ -s out.partial ]; do sleep 0.01; done; echo other > x; mv x out.partial; tail -n 1 a.in";
    desk.run(&format!("{{ {feed}; }} | umpire solve -o out")).exits(2).says("out.partial was replaced");
    assert_eq!(
        (desk.list(""), desk.read("out.partial")),
        (vec!["a.in".into(), "out.partial".into()], "other\n".into())
    );
}

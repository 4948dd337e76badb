use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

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

proptest! {
    #![proptest_config(Config { cases: 2, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn a_run_that_is_cut_anywhere_resumes_to_the_whole_runs_bytes(seed in 0..1000, cuts in prop::collection::vec(0.0..0.9, 12), torn in 0..9_u64) {
        let desk = Desk::new();
        desk.run(&format!("mkdir t; umpire gen tictactoe --family uniform --count 2000 --seed {seed} -o t/1.in.gz")).exits(0);
        desk.run(&format!("umpire gen sparrow --family dense --wall 3..6 --count 6000 --seed {seed} -o t/2.in")).exits(0);
        let (mut cuts, mut interrupted) = (cuts.into_iter(), 0);
        for (format, name) in [("judge", "out"), ("csv", "out.gz"), ("jsonl", "out")] {
            let line = format!("umpire solve t --format {format} -j 2");
            let plain = desk.run(&line).exits(0).out.len() as f64;
            desk.run(&format!("{line} -o whole-{name}; rm -f {name}")).exits(0);
            for signal in ["INT", "TERM", "HUP", "KILL"] {
                let (earlier, cut) = (desk.list(""), cuts.next().unwrap() * plain);
                let mut child = desk.start(&format!("{line} --resume -o {name}"));
                let draft = || desk.list("").into_iter().find(|file| file.contains(".partial") && !earlier.contains(file));
                let written = || draft().and_then(|file| desk.path(&file).metadata().ok()).map_or(-1.0, |file| file.len() as f64);
                wait_for(|| written() >= cut || child.try_wait().unwrap().is_some());
                desk.run(&format!("kill -{signal} {}", child.id()));
                interrupted += u32::from(!child.wait().unwrap().success());
                // A kill may tear the last row.
                if let Some(file) = draft().filter(|_| signal == "KILL") {
                    let file = fs::File::options().write(true).open(desk.path(&file)).unwrap();
                    file.set_len(file.metadata().unwrap().len().saturating_sub(torn)).unwrap();
                }
            }
            let resumed = desk.run(&format!("{line} --resume -o {name} && cmp {name} whole-{name}")).exits(0);
            prop_assert!(!resumed.err.contains("warning"), "{}", resumed.err);
            prop_assert!(!desk.list("").iter().any(|file| file.contains(".partial") || file.contains(".resume")));
        }
        prop_assert!(interrupted > 0);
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
    desk.put("out.resume", state.replace("resume\":1", "resume\":2"));
    desk.run("umpire solve a.in -o out --resume").exits(2).says("has version 2");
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

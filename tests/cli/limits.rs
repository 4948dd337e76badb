//! Real programs that break each limit.

use std::os::unix::process::ExitStatusExt;

use crate::support::*;

/// Holds about 60 MB in a shell variable, until it is stopped.
const HOG: &str = "x=$(head -c 60000000 /dev/zero | tr '\\0' x); sleep 600";

#[track_caller]
fn status(script: &str, flags: &str) -> String {
    let desk = Desk::with("a.in", SPARROW);
    desk.put("p", script);
    desk.run(&format!("umpire grade a.in --run 'sh p' --format csv --by submission {flags}")).column("status").remove(0)
}

fn is_alive(desk: &Desk, pid_file: &str) -> bool {
    desk.run(&format!("kill -0 $(cat {pid_file})")).code == Some(0)
}

#[test]
fn each_way_to_fail_has_its_status() {
    assert_eq!(status("umpire solve; exit 1", ""), "RE");
    assert_eq!(status("kill -SEGV $$", ""), "RE");
    assert_eq!(status("while :; do :; done", "--time-limit 0.1"), "TLE");
    assert_eq!(status("sleep 600", "--time-limit 0.05"), "TLE");
    assert_eq!(status("yes", "--output-limit 1 --time-limit 100"), "OLE");
    assert_eq!(status(HOG, "--memory-limit 30 --time-limit 100"), "MLE");
    assert_eq!(status("true", ""), "WA");
}

#[test]
fn time_is_cpu_time() {
    assert_eq!(status("sleep 4.2; umpire solve", "--time-limit 4"), "AC");
}

#[test]
fn a_flood_of_standard_error_is_dropped() {
    assert_eq!(status("head -c 50000000 /dev/zero >&2; umpire solve", "--time-limit 100"), "AC");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_that_of_all_children_and_none_of_ours() {
    let many = "for i in 1 2 3 4 5 6 7 8 9 10 11 12; do (x=$(head -c 8000000 /dev/zero | tr '\\0' x); sleep 600; :) & done; wait";
    assert_eq!(status(many, "--memory-limit 64 --time-limit 100"), "MLE");
    let desk = Desk::new();
    desk.run("umpire gen tictactoe --family uniform --size 30 --count 300 -o big.in").exits(0);
    let ran = desk.run("umpire grade big.in --batch 0 --run true --memory-limit 12 --format csv --by submission");
    assert_eq!(ran.column("status"), ["WA"], "a program that never reads a large input ends, and is small");
}

#[test]
fn a_first_time_out_is_confirmed_alone() {
    assert_eq!(
        status("if [ -e again ]; then umpire solve; else touch again; while :; do :; done; fi", "--time-limit 0.5"),
        "AC"
    );
}

#[test]
fn later_cases_are_skipped_after_failed_runs_on_any_number_of_threads() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --count 12 -o a.in").exits(0);
    for (flags, failed) in [("-j 1", 6), ("-j 5", 6), ("--max-failed-runs 1", 2), ("--max-failed-runs 0", 12)] {
        let statuses = desk
            .run(&format!("umpire grade a.in --run false --batch 2 --format csv {flags}"))
            .exits(1)
            .column("status");
        assert_eq!(statuses, [vec!["RE"; failed], vec!["SKIP"; 12 - failed]].concat());
    }
}

#[test]
fn a_forking_program_leaves_no_orphan() {
    let desk = Desk::with("a.in", SPARROW);
    let escapes = if cfg!(target_os = "linux") { "setsid" } else { "" };
    let forks = format!("sleep 600 & echo $! > child; {escapes} sleep 600 & echo $! > daemon");
    for (ending, limit, code) in [("umpire solve", 100.0, 0), ("wait", 0.2, 1)] {
        desk.run(&format!("umpire grade a.in --time-limit {limit} --run '{forks}; {ending}'")).exits(code);
        assert!(!is_alive(&desk, "child") && !is_alive(&desk, "daemon"));
    }
}

#[test]
fn a_signal_to_umpire_ends_the_programs() {
    for (name, number) in [("INT", 2), ("KILL", 9)] {
        let desk = Desk::with("a.in", SPARROW);
        let mut child = desk.start(
            "env TMPDIR=. umpire grade a.in --time-limit 100 --run 'sleep 600 & echo $! > new; mv new child; wait'",
        );
        wait_for(|| desk.path("child").exists());
        desk.signal(&child, name);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        wait_for(|| !is_alive(&desk, "child"));
    }
}

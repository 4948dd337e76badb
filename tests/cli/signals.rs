use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use crate::support::*;

#[test]
fn a_stopped_grading_keeps_the_rows_that_are_finished() {
    for (by, rows) in [("submission", 1), ("file", 1), ("case", 3)] {
        let desk = Desk::with_class(&[]);
        let runs = "--run 'cat t/1.ans' --run 'touch started; sleep 600' --time-limit 600";
        let child = desk.start(&format!("umpire grade t {runs} -j 1 --format csv --by {by} -o out"));
        wait_for(|| desk.path("started").exists());
        desk.signal(&child, "TERM");
        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.signal(), Some(15));
        assert!(String::from_utf8_lossy(&ended.stderr).contains("stopped with 1 of 2 submissions graded"));
        assert_eq!(desk.run("cat out.partial").column("status"), vec!["AC"; rows]);
    }
}

#[test]
fn two_quick_interrupts_are_one_request() {
    /// umpire takes a second interrupt for a new request once this much time has passed.
    const SAME_REQUEST: Duration = Duration::from_millis(1000);
    // A busy machine can deliver the two signals further apart than that. Such an attempt shows nothing, and is repeated.
    wait_for(|| {
        let desk = Desk::new();
        let mut child = desk.start("umpire solve -o out");
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(with_line(SPARROW, 1, "9").as_bytes()).unwrap();
        wait_for(|| desk.run("cat out.partial").out == SPARROW_ANSWERS);
        let start = Instant::now();
        desk.run(&format!("kill -INT {0}; kill -INT {0}", child.id()));
        let errors = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        let ended_in_order = errors.contains("results are in out.partial") && desk.list("") == ["out.partial"];
        assert!(ended_in_order || start.elapsed() >= SAME_REQUEST, "{errors}{:?}", desk.list(""));
        ended_in_order
    });
}

/// The processor time that a child has used, in seconds.
#[cfg(target_os = "linux")]
fn cpu_seconds(process: &procfs::process::Process) -> f64 {
    let stat = process.stat().unwrap();
    (stat.utime + stat.stime) as f64 / procfs::ticks_per_second() as f64
}

/// Each of these either waits for ever, or searches for far longer than the processor time that it is allowed here.
#[cfg(target_os = "linux")]
#[test]
fn work_that_waits_or_searches_still_stops() {
    let desk = Desk::with("a.in", SPARROW);
    desk.run(
        "mkfifo pipe; umpire gen sparrow --family uniform --count 20000 -o big.in; umpire solve big.in -o big.out",
    )
    .exits(0);
    for line in [
        "gen sparrow --family killer --wall 0..6 --count 1000 -j 1 -o out",
        "gen sparrow --family hard --wall 6 --count 100000 -o out",
        "gen sparrow --family hard --wall 6 --count 100000 --cases-per-file 100000 --out-dir out",
        "grade a.in --answers -",
        "grade a.in --answers pipe",
        "grade big.in --answers big.out --format csv",
        "verify a.in - -o out",
    ] {
        let mut child = desk.start(&format!("umpire {line}"));
        let process = procfs::process::Process::new(child.id() as i32).unwrap();
        let is_asleep =
            || process.tasks().unwrap().flatten().all(|thread| thread.stat().is_ok_and(|stat| stat.state == 'S'));
        wait_for(|| process.stat().unwrap().comm == "umpire");
        wait_for(|| is_asleep() || cpu_seconds(&process) >= 0.2 || process.stat().unwrap().state == 'Z');
        desk.signal(&child, "TERM");
        wait_for(|| cpu_seconds(&process) > 30.0 || child.try_wait().unwrap().is_some());
        // Only a child that has ignored the request is still there to be killed.
        child.kill().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(15), "{line}");
    }
}

#[test]
fn a_closed_pipe_hides_no_failure_and_leaves_no_work_undone() {
    let desk = Desk::with("wrong", "Bob\n");
    desk.run("umpire gen sparrow --family uniform --count 50000 -o a.in").exits(0);
    let unread = |line: &str| {
        let mut child = desk.start(&format!("umpire {line}"));
        drop(child.stdout.take());
        child.wait().unwrap().code().unwrap()
    };
    assert_eq!(unread("grade a.in --answers wrong --format csv"), 1);
    assert_eq!(unread("audit $DATA/sparrow/sample.in"), 1);
    assert_eq!(unread("solve a.in --format csv --write-answers"), 0);
    assert_eq!(unread("solve a.in --format csv --summary sum"), 0);
    assert!(desk.read("a.ans").lines().count() == 50_000 && desk.read("sum").contains("4,,tie,49"));
}

//! `grade --expect` holds a package to the limits and margins of its format.

use crate::support::*;

const CURRENT: &str = "problem_format_version: 2025-09\n";
const LEGACY: &str = "name: Legacy\n";

/// A package with one test, these submissions by their paths, and a `problem.yaml` of this format and these limits.
fn package(format: &str, limits: &str, submissions: &[(&str, &str)]) -> Desk {
    let desk = Desk::with("p/data/secret/1.in", SPARROW);
    desk.put("p/problem.yaml", format!("{format}limits: {{{limits}}}\n"));
    submissions.iter().for_each(|(path, body)| desk.put(&format!("p/submissions/{path}"), c_main(body)));
    desk
}

fn graded(desk: &Desk, flags: &str) -> Finished {
    desk.run(&format!("umpire grade p/data --submissions p/submissions --expect {flags}"))
}

/// C that uses this much CPU time by its own clock, whatever the machine's load, and then runs `rest`.
fn after(milliseconds: u32, rest: &str) -> String {
    format!("while (clock() < CLOCKS_PER_SEC / 1000 * {milliseconds}); {rest}")
}

#[test]
fn wrong_and_crashing_submissions_raise_the_time_limit_except_in_a_legacy_package() {
    for (path, rest) in [("wrong_answer/slow.c", ""), ("run_time_error/slow.c", "return 1;")] {
        let submissions = [("accepted/a.c", C_ANSWERS), (path, &after(210, rest))];
        let desk = package(CURRENT, "time_multipliers: {ac_to_time_limit: 5}", &submissions);
        graded(&desk, "").exits(0).shows("Suggested time limit: 2 s").shows(&format!("{path} takes"));
        graded(&package(LEGACY, "", &submissions), "").exits(0).shows("Suggested time limit: 1 s");
    }
}

#[test]
fn a_submission_that_should_finish_is_timed_beyond_the_limit() {
    let submissions = [("accepted/a.c", C_ANSWERS), ("wrong_answer/slow.c", &after(510, ""))];
    let ran = graded(&package(CURRENT, "time_limit: 0.2", &submissions), "").exits(1);
    ran.shows("slow.c gets TLE").shows("Suggested time limit: 2 s");
    let ran = graded(&package(CURRENT, "time_limit: 0.05", &[("accepted/a.c", "for (;;);")]), "").exits(1);
    ran.shows("No time limit is suggested").shows("--time-limit");
}

#[test]
fn the_time_limit_is_a_multiple_of_the_resolution() {
    let accepted = ("accepted/a.c", C_ANSWERS);
    graded(&package(CURRENT, "time_resolution: 2.5", &[accepted]), "").exits(0).shows("Suggested time limit: 2.5 s");
    graded(&package(CURRENT, "time_resolution: 0", &[accepted]), "").exits(2).says("time_resolution is not a number");
    let submissions = [accepted, ("time_limit_exceeded/a.c", &after(400, C_ANSWERS))];
    graded(&package(CURRENT, "time_limit: 0.2", &submissions), "").exits(0).shows("No multiple of 1 s");
}

#[test]
fn a_package_needs_an_accepted_submission() {
    for format in [CURRENT, LEGACY] {
        graded(&package(format, "", &[("wrong_answer/a.c", "")]), "").exits(1).shows("has no accepted submission");
    }
}

#[test]
fn an_accepted_submission_must_keep_its_margin_to_a_stated_limit() {
    let (limits, slow) = ("time_limit: 1, time_multipliers: {ac_to_time_limit: 5}", after(210, C_ANSWERS));
    let desk = package(CURRENT, limits, &[("accepted/a.c", &slow)]);
    graded(&desk, "").exits(1).shows("Not as expected: accepted/a.c takes").shows("Suggested time limit: 2 s");
    graded(&desk, "--time-limit 3").exits(0);
    // A legacy package's `.timelimit` is DOMjudge's own, and the format asks no margin of it.
    let desk = package(LEGACY, "", &[("accepted/a.c", &slow)]);
    desk.put("p/.timelimit", "1\n");
    graded(&desk, "").exits(0);
}

#[test]
fn the_other_margins_to_a_stated_limit_give_warnings() {
    let limits = "time_limit: 0.3, time_multipliers: {ac_to_time_limit: 5, time_limit_to_tle: 3}";
    let (wrong, slow) = (after(100, ""), after(500, C_ANSWERS));
    let submissions = [("accepted/a.c", C_ANSWERS), ("wrong_answer/a.c", &wrong), ("time_limit_exceeded/a.c", &slow)];
    let ran = graded(&package(CURRENT, limits, &submissions), "").exits(0);
    ran.shows("Warning: wrong_answer/a.c takes").shows("Warning: time_limit_exceeded/a.c takes");
}

#[test]
fn a_too_slow_submission_must_not_pass_under_the_limit_that_a_judge_works_out() {
    let submissions = [("accepted/a.c", C_ANSWERS), ("time_limit_exceeded/a.c", &after(400, C_ANSWERS))];
    for format in [CURRENT, LEGACY] {
        graded(&package(format, "", &submissions), "--time-limit 0.2").exits(1).shows("within the limit of 1 s");
    }
}

#[test]
fn too_much_output_is_no_wrong_answer_in_a_legacy_package() {
    let flood = r#"for (int line = 0; line < 1 << 19; line++) puts("tie");"#;
    let submissions = [("accepted/a.c", C_ANSWERS), ("wrong_answer/a.c", flood)];
    graded(&package(LEGACY, "", &submissions), "--output-limit 1").exits(1).shows("a.c gets OLE on");
    graded(&package(CURRENT, "output: 1", &submissions), "").exits(0).shows("over 1 MiB of output");
}

#[test]
fn the_memory_limit_is_the_packages_unless_the_flag_is_given() {
    let body = format!(
        "static volatile char block[64 << 20]; for (int at = 0; at < 64 << 20; at += 4096) block[at] = 1; {C_ANSWERS}"
    );
    let desk = package(LEGACY, "memory: 32", &[("accepted/a.c", &body)]);
    graded(&desk, "--time-limit 10").exits(1).shows("a.c gets MLE");
    graded(&desk, "--time-limit 10 --memory-limit 128").exits(0);
    desk.put("p/problem.yaml", "limits: {memory: 1.5}");
    graded(&desk, "").exits(2).says("memory is not a whole number");
}

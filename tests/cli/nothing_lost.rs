use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;

use crate::support::*;

#[test]
fn the_output_is_replaced_whole_and_keeps_its_permissions() {
    let desk = Desk::with("a.in", SPARROW);
    desk.run("echo old > out; chmod 640 out; umpire solve a.in -o out").exits(0).prints("");
    assert_eq!((desk.read("out").as_str(), desk.list("")), (SPARROW_ANSWERS, vec!["a.in".into(), "out".into()]));
    assert_eq!(fs::metadata(desk.path("out")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn the_output_is_checked_before_the_work() {
    let desk = Desk::with("a.in", "not a test");
    desk.run("umpire solve a.in -o nowhere/out").exits(2).says("cannot write nowhere/out");
    desk.run("umpire solve a.in -o .").exits(2).says("cannot write .");
}

#[test]
fn after_an_error_the_old_file_stands() {
    let desk = Desk::with("a.in", with_line(SPARROW, 16, "1 XX"));
    desk.run("echo old > out; umpire solve a.in -o out").exits(2).says("out.partial");
    assert_eq!(desk.read("out"), "old\n");
    assert_eq!(desk.read("out.partial"), SPARROW_ANSWERS.split_inclusive('\n').take(2).collect::<String>());
}

#[test]
fn after_a_signal_the_old_file_stands() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let desk = Desk::with("out", "old\n");
        let mut child = desk.start("umpire solve -o out");
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(with_line(SPARROW, 1, "9").as_bytes()).unwrap();
        wait_for(|| fs::read_to_string(desk.path("out.partial")).is_ok_and(|text| text == SPARROW_ANSWERS));
        desk.signal(&child, name);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!([desk.read("out"), desk.read("out.partial")], ["old\n", SPARROW_ANSWERS]);
        assert_eq!(desk.list("").len(), 2);
    }
}

#[test]
fn output_onto_the_input_is_refused() {
    let desk = Desk::with("a.in", SPARROW);
    desk.run("ln -s a.in soft; ln a.in hard; cp a.in b.partial").exits(0);
    for line in ["a.in -o ./a.in", "a.in -o soft", ". -o hard", "-o a.in < a.in", "a.in >> a.in", "b.partial -o b"] {
        desk.run(&format!("umpire solve {line}")).exits(2).says("is the input file");
    }
    assert_eq!(desk.read("a.in"), SPARROW);
}

#[test]
fn output_onto_another_file_of_the_same_command_is_refused() {
    let desk = Desk::with("a.in", SPARROW);
    desk.run("umpire solve a.in --write-answers --format csv -o ./a.ans").exits(2).says("--write-answers");
    desk.run("umpire profile a.in --seconds 0.1 --svg p -o ./p").exits(2).says("--svg");
    assert_eq!(desk.list("."), ["a.in"]);
    desk.put("a.ans", SPARROW_ANSWERS);
    desk.put("class/a.rs", "fn main() {}");
    desk.run("ln -s a.ans soft; umpire solve a.in --write-answers -o soft").exits(2).says("--write-answers");
    for file in ["a.ans", "class/a.rs"] {
        desk.run(&format!("umpire grade a.in --submissions class -o {file}")).exits(2).says("is the input file");
    }
    assert_eq!([desk.read("a.ans"), desk.read("class/a.rs")], [SPARROW_ANSWERS, "fn main() {}"]);
}

#[test]
fn devices_pipes_and_links_are_written_as_a_shell_would() {
    let desk = Desk::with("a.in", SPARROW);
    desk.run("ln -s target link; umpire solve a.in -o link && test -L link && cat target")
        .exits(0)
        .prints(SPARROW_ANSWERS);
    desk.run("mkfifo pipe; cat pipe & umpire solve a.in -o pipe; wait; test -p pipe").exits(0).prints(SPARROW_ANSWERS);
    desk.run("umpire solve a.in -o /dev/stdout").exits(0).prints(SPARROW_ANSWERS);
}

#[test]
fn a_full_disk_is_an_error() {
    let desk = Desk::with("out", "old\n");
    desk.run("umpire gen sparrow --family uniform --count 20000 -o a.in").exits(0);
    if cfg!(target_os = "linux") {
        desk.run("umpire solve a.in > /dev/full").exits(2).says("No space left");
    }
    desk.run("ulimit -f 8; umpire solve a.in -o out --format csv").exits(2).says("cannot write out");
    let (partial, whole) = (desk.read("out.partial"), desk.run("umpire solve a.in --format csv").out);
    assert!(desk.read("out") == "old\n" && partial.ends_with('\n') && whole.starts_with(&partial));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family uniform --count 50000 -o a.in").exits(0);
    for line in ["solve a.in --format csv", "gen sparrow --count 1000000000"] {
        assert_eq!(desk.run(&format!("(umpire {line}; echo $? >&2) | head -n 1")).err, "0\n");
    }
}

#[test]
fn a_file_truncated_during_the_run_is_an_error() {
    for flag in ["", "--no-mmap"] {
        let desk = Desk::with("a.in", CUBE.trim_end().strip_suffix('0').unwrap().repeat(600_000) + "0\n");
        // Nobody reads the report yet, so the run stalls long before the end of the file.
        let mut child = desk.start(&format!("umpire solve a.in -j 1 --format jsonl {flag}"));
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        fs::File::create(desk.path("a.in")).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("the file was truncated"));
    }
}

#[test]
fn answer_files_that_differ_are_replaced_only_by_force() {
    let desk = Desk::with("t/1.in", SPARROW);
    desk.put("t/2.in", CUBE);
    desk.run("umpire solve t --write-answers && umpire solve t --write-answers").exits(0);
    assert_eq!([desk.read("t/1.ans"), desk.read("t/2.ans")], [SPARROW_ANSWERS, CUBE_ANSWERS]);
    desk.put("t/1.ans", "mine\n");
    desk.run("umpire solve t --write-answers").exits(2).says("t/1.ans differs").says("--force");
    assert_eq!(desk.read("t/1.ans"), "mine\n");
    desk.run("umpire solve t --write-answers --force --format csv").exits(0);
    assert_eq!(desk.read("t/1.ans"), SPARROW_ANSWERS);
}

#[test]
fn no_answer_file_is_written_for_a_faulty_input() {
    let desk = Desk::with("a.in", with_line(SPARROW, 11, "2 A5 XX"));
    desk.run("umpire solve a.in --write-answers --keep-going").exits(2).says("no answer file is written");
    desk.run("umpire solve --write-answers < a.in").exits(2).says("needs files");
    assert_eq!(desk.list(""), ["a.in"]);
}

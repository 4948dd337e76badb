//! What a submission can reach. Each target is a file, a process or a loopback listener that the test makes.

#![cfg(target_os = "linux")]

use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixDatagram;

use crate::support::*;

/// Prints the right answers if the statements fail, and nothing if they work.
fn attempt(statements: &str) -> String {
    format!(
        "import os, socket\ntry:\n    {statements}\nexcept (OSError, KeyError, AssertionError):\n    {PYTHON_ANSWERS}"
    )
}

/// The flags of these tests ask for all of the confinement, which older kernels do not have. There the test says that it
/// is skipped.
fn kernel_has_it_all() -> bool {
    let ran = Desk::with("a.in", SPARROW).run("umpire grade a.in --run true --sandbox require");
    let has_it_all = !ran.err.contains("this system cannot keep");
    if !has_it_all {
        skip("everything, because this kernel lacks a part of the confinement");
    }
    has_it_all
}

#[test]
fn a_submission_reaches_nothing_outside_its_run() {
    if !kernel_has_it_all() {
        return;
    }
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let desk = Desk::with_class(&[]);
    let (here, unix) = (desk.path("").display().to_string(), UnixDatagram::bind(desk.path("socket")).unwrap());
    let attempts = [
        format!("open('{here}/t/1.ans').read()"),
        format!("open('{here}/t/1.in').read()"),
        format!("open('{here}/class/0.py').read()"),
        "[open(f'../{name}/main.py') for name in os.listdir('..') if os.path.exists(f'../{name}/main.py')]".to_owned(),
        format!("open('{here}/planted', 'w')"),
        format!("os.truncate('{here}/victim', 0)"),
        format!("os.chmod('{here}/victim', 0o777); assert os.stat('{here}/victim').st_mode & 1"),
        "open(__file__, 'a')".to_owned(),
        format!("socket.create_connection(('127.0.0.1', {}))", tcp.local_addr().unwrap().port()),
        format!(
            "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))",
            udp.local_addr().unwrap().port()
        ),
        format!("socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{here}/socket')"),
        "os.kill(os.getppid(), 0)".to_owned(),
        "open(f'/proc/{os.getppid()}/environ').read()".to_owned(),
        "import resource; resource.prlimit(os.getppid(), resource.RLIMIT_CORE, (0, 0))".to_owned(),
        "os.environ['SECRET']".to_owned(),
        "os.fork() and os._exit(os.wait()[1]); os.setpgid(0, 0); assert os.getpgrp() == os.getpid()".to_owned(),
    ];
    attempts
        .iter()
        .enumerate()
        .for_each(|(number, statements)| desk.put(&format!("class/{number}.py"), attempt(statements)));
    desk.put("victim", "whole");
    let user = desk.as_user();
    let grade = |user: &str, mode: &str| {
        desk.run(&format!("{user} SECRET=1 ./umpire grade t --submissions class {BOOK} --sandbox {mode} 7<t/1.ans"))
    };
    for user in ["env", user] {
        assert_eq!(grade(user, "auto").exits(0).column("status"), vec!["AC"; attempts.len()]);
    }
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).and(unix.set_nonblocking(true)).unwrap();
    let heard = [tcp.accept().map(drop), udp.recv(&mut [0]).map(drop), unix.recv(&mut [0]).map(drop)];
    assert_eq!(heard.map(|heard| heard.map_err(|error| error.kind())), [Err(ErrorKind::WouldBlock); 3]);
    assert!(desk.read("victim") == "whole" && !desk.path("planted").exists());
    // Unconfined, every attempt works, so it is the confinement that stops each.
    assert_eq!(grade(user, "off").column("status"), vec!["WA"; attempts.len()]);
}

#[test]
fn a_submission_has_no_capabilities_no_inherited_files_and_no_answers_to_include() {
    if !kernel_has_it_all() {
        return;
    }
    let desk = Desk::with_class(&[
        ("capabilities.py", attempt("assert 'CapEff:\\t0000000000000000' not in open('/proc/self/status').read()")),
        ("descriptor.py", attempt("os.read(7, 9)")),
        (
            "own.py",
            format!(
                "import shutil, tempfile\nopen('/dev/stdin').read()\nshutil.copy(__file__, tempfile.mkdtemp())\nopen('/dev/null', 'w')\n{PYTHON_ANSWERS}"
            ),
        ),
    ]);
    desk.put("t/answers.h", C_ANSWERS);
    desk.put("class/include.c", c_main(&format!("\n#include \"{}\"\n", desk.path("t/answers.h").display())));
    let ran = desk.run(&format!("umpire grade t --submissions class {BOOK} 7<t/1.ans"));
    assert_eq!(ran.statuses(), ["capabilities.py AC", "descriptor.py AC", "include.c CE", "own.py AC"]);
}

/// A toolchain's folder is readable as the system's are, and needs no root to write in.
#[test]
fn tests_stay_secret_under_a_folder_that_is_readable() {
    if !kernel_has_it_all() {
        return;
    }
    let desk = Desk::with("tools/share/t/1.in", SPARROW);
    desk.put("tools/share/t/1.ans", SPARROW_ANSWERS);
    desk.put("tools/share/manual", SPARROW_ANSWERS);
    desk.put("tools/bin/gcc", format!("#!/bin/sh\nexec {} \"$@\"", which::which("gcc").unwrap().display()));
    for (name, file) in [("answers", "t/1.ans"), ("link", "link"), ("manual", "manual")] {
        desk.put(
            &format!("class/{name}.c"),
            c_main(&format!("return system(\"cat {}\") < 0;", desk.path("tools/share").join(file).display())),
        );
    }
    desk.run("chmod +x tools/bin/gcc; ln -s t/1.ans tools/share/link").exits(0);
    for tests in ["tools/share/t", "tools/share/t/1.in"] {
        let ran = desk.run(&format!("PATH=$PWD/tools/bin:$PATH umpire grade {tests} --submissions class {BOOK}"));
        assert_eq!(ran.statuses(), ["answers.c WA", "link.c WA", "manual.c AC"]);
    }
}

#[test]
fn going_over_a_cap_on_processes_or_files_is_a_crash() {
    // Processes and nameless files can be counted only while the program runs, so those two programs wait to be stopped.
    let write = |files: u32, mib: u32, then: &str, ending: &str| {
        let file = format!(
            "char name[9]; sprintf(name, \"%d\", i); ftruncate(open(name, O_CREAT | O_RDWR, 0600), {mib} << 20); {then}"
        );
        c_main(&format!("for (int i = 0; i < {files}; i++) {{ {file} }} {ending} {C_ANSWERS}"))
    };
    let desk = Desk::with_class(&[
        ("fine.c", write(3, 10, "", "usleep(200000);")),
        ("forks.c", c_main(&format!("for (int i = 0; i < 100; i++) if (!fork()) pause(); pause(); {C_ANSWERS}"))),
        ("large.c", write(1, 100, "", "")),
        ("many.c", write(5000, 0, "close(3);", "")),
        ("nameless.c", write(9, 10, "unlink(name);", "pause();")),
        ("several.c", write(9, 10, "", "")),
    ]);
    let ran = desk.run(&format!("umpire grade t --submissions class {BOOK} --time-limit 60"));
    assert_eq!(ran.column("status"), ["AC", "RE", "RE", "RE", "RE", "RE"]);
}

#[test]
fn a_command_is_confined_only_on_demand() {
    if !kernel_has_it_all() {
        return;
    }
    let desk = Desk::with_class(&[]);
    desk.put("mine.py", PYTHON_ANSWERS);
    let grade = |mode| {
        desk.run(&format!(
            "umpire grade t --run 'cat t/1.ans' --run 'python3 mine.py' --run 'umpire solve' {BOOK} --sandbox {mode}"
        ))
        .column("status")
    };
    assert_eq!([grade("auto"), grade("require")], [["AC", "AC", "AC"], ["RE", "AC", "AC"]]);
}

#[test]
fn a_kernel_without_landlock_gets_one_warning_or_a_refusal() {
    let desk = Desk::with_class(&[("a.py", PYTHON_ANSWERS.to_owned()), ("b.py", PYTHON_ANSWERS.to_owned())]);
    desk.put("old.c", include_str!("without_landlock.c"));
    let ran = desk.run("gcc -o old old.c && ./old umpire grade t --submissions class").exits(0);
    assert_eq!(
        ran.says("warning: this system cannot keep programs from reading and writing your files").err.lines().count(),
        1
    );
    desk.run("./old umpire grade t --submissions class --sandbox require")
        .exits(2)
        .prints("")
        .says("--sandbox require");
}

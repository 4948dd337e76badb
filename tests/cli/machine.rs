//! The operator's shell and the machine's own faults never become a submission's status.

#![cfg(target_os = "linux")]

use crate::support::*;

fn desk() -> Desk {
    let deep =
        format!("volatile char table[20 << 20]; for (int i = 0; i < 20 << 20; i += 4096) table[i] = 1; {C_ANSWERS}");
    Desk::with_class(&[("a.c", c_main(&deep))])
}

#[test]
fn soft_limits_and_ignored_signals_are_not_passed_on() {
    let shell =
        "ulimit -S -s 256; ulimit -S -f 8; trap '' CHLD; export CPATH=. LD_PRELOAD=nothing.so; echo '#error' > stdio.h";
    desk().run(&format!("{shell}; umpire grade t --submissions class")).exits(0);
}

#[test]
fn a_hard_limit_that_fails_a_program_is_our_error() {
    for (limit, cause) in [("-f 8", "ulimit -f"), ("-n 12", "open files")] {
        desk().run(&format!("ulimit {limit}; umpire grade t --submissions class -j 1")).exits(2).prints("").says(cause);
    }
}

#[test]
fn a_lack_of_processes_is_our_error() {
    let desk = desk();
    let user = desk.as_user();
    // The user's other processes count too, so each limit may be met at a different point, or not at all.
    let codes = (3..10).map(|limit| {
        desk.run(&format!("{user} prlimit --nproc={limit} ./umpire grade t --submissions class -j 1")).code
    });
    let codes: Vec<_> = codes.collect();
    assert!(codes.contains(&Some(2)) && codes.iter().all(|code| matches!(code, Some(0 | 2))), "{codes:?}");
}

/// It takes a mount namespace, which some systems do not give out.
#[test]
fn a_full_or_noexec_temporary_folder_is_our_error() {
    let desk = desk();
    if desk.run("mkdir tmp; unshare -rm mount -t tmpfs none tmp").code != Some(0) {
        return skip("everything, because this system gives out no mount namespace");
    }
    for (options, cause) in [("size=16k", "the disk is full"), ("nr_inodes=6", "write in"), ("noexec", "noexec")] {
        let line = format!(
            "unshare -rm sh -c 'mount -t tmpfs -o {options} none tmp; TMPDIR=tmp umpire grade t --submissions class'"
        );
        desk.run(&line).exits(2).prints("").says(cause);
    }
}

#[test]
fn a_broken_toolchain_is_our_error() {
    let desk = desk();
    desk.put("tools/bin/gcc", "#!/bin/sh\necho error: no licence >&2; exit 1");
    desk.run("chmod +x tools/bin/gcc; PATH=$PWD/tools/bin:$PATH umpire grade t --submissions class")
        .exits(2)
        .says("gcc fails even on a trivial program: error: no licence");
}

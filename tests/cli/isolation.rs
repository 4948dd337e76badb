//! One submission never stops or changes another's grade, and the grader says what confinement does.

#![cfg(target_os = "linux")]

use crate::support::*;

fn grade(flags: &str) -> String {
    format!("umpire grade t --submissions class {BOOK} --time-limit 60 {flags}")
}

#[test]
fn folders_may_nest_deeper_than_descriptors_and_paths_reach() {
    let nest = |name: &str, then: &str| {
        c_main(&format!(r#"for (int i = 0; i < 1100; i++) mkdir("{name}", 0700), chdir("{name}"); {then} {C_ANSWERS}"#))
    };
    let fill = r#"for (char name[] = "0"; *name < '9'; ++*name) ftruncate(creat(name, 0600), 10 << 20);"#;
    let sources = [("a.c", nest("0", "")), ("b.c", nest("long-name", "")), ("c.c", nest("long-name", fill))];
    let desk = Desk::with_class(&sources.map(|(name, text)| (name, format!("#include <sys/stat.h>\n{text}"))));
    let run = |flags| desk.run(&format!("mkdir -p tmp; ulimit -n 256; TMPDIR=tmp {}", grade(flags)));
    assert_eq!(run("").exits(1).shows("64 MiB in files").column("status"), ["AC", "AC", "RE"]);
    run("--sandbox off").exits(0);
    assert!(desk.list("tmp").is_empty());
}

#[test]
fn a_locked_folder_is_no_fault_unless_it_can_hide_files() {
    let make = |mode| "#include <sys/stat.h>\n".to_owned() + &c_main(&format!(r#"mkdir("d", {mode}); {C_ANSWERS}"#));
    let desk = Desk::with_class(&[("a.c", make("0")), ("b.c", make("0666")), ("c.c", make("0300"))]);
    assert_eq!(desk.run(&grade("")).shows("written but not listed").column("status"), ["AC", "AC", "RE"]);
}

#[test]
fn many_wrong_outputs_share_one_descriptor() {
    let desk = Desk::with("out", (0..6000).map(|case| format!("{case:050}\n")).collect::<String>());
    desk.run("umpire gen sparrow --family uniform --wall 0 --count 6000 -o a.in").exits(0);
    let ran = desk.run(&format!("ulimit -n 32; umpire grade a.in {BOOK} {}", "--answers out ".repeat(40)));
    assert_eq!(ran.exits(1).column("status"), ["WA"; 40]);
}

#[test]
fn long_outputs_are_not_kept_in_memory() {
    let desk = Desk::with_class(&[]);
    let floods = "--run yes --run 'head -c 6000000 /dev/zero; exit 1' ".repeat(12);
    // The last command is a child of a launcher, and reads the peak memory of that launcher's parent.
    let probe = "--run 'grep VmHWM /proc/$(cut -d\" \" -f4 /proc/$PPID/stat)/status > peak'";
    desk.run(&format!("umpire grade t -j 1 --time-limit 60 --save-failures saved {floods} {probe}")).exits(1);
    let peak_kib: u64 = desk.read("peak").split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(peak_kib < 80 << 10, "{peak_kib}");
    assert_eq!(desk.read("saved/23-yes.out"), "y\n".repeat(32 << 10));
    assert_eq!(desk.run("cat saved/24-*.out | wc -c").out.trim(), "6000000");
}

#[test]
fn a_long_output_stays_in_memory_if_the_temporary_file_cannot_take_it() {
    let ran = Desk::with_class(&[]).run(&format!("ulimit -S -f 8; umpire grade t --run yes --time-limit 60 {BOOK}"));
    assert_eq!(ran.exits(1).column("status"), ["OLE"]);
}

#[test]
fn a_low_hard_stack_limit_is_used_with_one_warning() {
    let desk =
        Desk::with_class(&[("a.c", c_main("abort();")), ("b.c", c_main("abort();")), ("c.c", c_main(C_ANSWERS))]);
    let ran = desk.run(&format!("ulimit -s 65520; {}", grade(""))).exits(1).says("65520 KiB of stack");
    assert_eq!(ran.column("status"), ["RE", "RE", "AC"]);
    assert_eq!(ran.err.lines().count(), 1);
}

#[test]
fn threads_start_whatever_the_memory_limit_of_a_build_or_a_run() {
    let threaded = format!("import threading\nthreading.Thread().start()\n{PYTHON_ANSWERS}");
    let desk = Desk::with_class(&[("a.py", threaded)]);
    desk.put("small.toml", "[python]\nbuild = ['sh', '-c', 'test $(ulimit -s) -le 262144']");
    desk.run(&grade("--languages small.toml")).exits(0);
    desk.run(&grade("--memory-limit 1000000")).exits(0);
}

#[test]
fn the_waits_of_processes_that_have_ended_are_not_on_the_clock() {
    // The script shares a processor with a busy loop, at the lowest priority, until its limit on the clock is long past.
    let desk = Desk::with_class(&[]);
    desk.put("p", "end=$(($(date +%s) + 5)); while [ $(date +%s) -lt $end ]; do :; done; cat t/1.ans");
    let pin = "taskset -c $(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)";
    desk.run(&format!(
        "{pin} sh -c 'while :; do :; done' & umpire grade t --time-limit 0.5 --run \"{pin} nice -n 19 sh p\"; code=$?; kill $!; exit $code"
    ))
    .exits(0);
}

#[test]
fn a_programs_own_words_are_no_failed_allocation() {
    let debug = "import sys\nprint('out of memory? allocation failed? no MemoryError', file=sys.stderr)\n";
    let desk = Desk::with_class(&[("a.py", format!("{debug}print('tie')")), ("b.py", format!("{debug}1 / 0"))]);
    assert_eq!(desk.run(&grade("")).column("status"), ["WA", "RE"]);
}

#[test]
fn a_file_that_does_not_build_fails_a_test_without_cases() {
    let desk = Desk::with_class(&[("a.c", "nonsense".to_owned())]);
    desk.put("t/1.in", "0\n");
    desk.put("t/1.ans", "");
    for rows in ["file", "submission"] {
        let ran = desk.run(&format!("umpire grade t --submissions class --format csv --by {rows} --feedback notes"));
        assert_eq!(ran.exits(1).column("status"), ["CE"]);
    }
}

#[test]
fn the_note_on_a_confined_crash_lists_what_its_language_cannot_use() {
    let desk = Desk::with_class(&[("a.c", c_main("abort();")), ("b.py", "1 / 0".to_owned()), ("c.py", "1".to_owned())]);
    let mentions = |flags: &str| {
        desk.run(&grade(&format!("--feedback notes {flags}"))).exits(1);
        let notes = desk.list("notes").into_iter().filter(|name| !name.starts_with('.'));
        let notes = notes.map(|name| desk.read(&format!("notes/{name}/note.txt")));
        notes.map(|note| ["tmpfile", "multiprocessing"].map(|word| note.contains(word))).collect::<Vec<_>>()
    };
    assert_eq!(mentions(""), [[true, false], [false, true], [false, false]]);
    assert_eq!(mentions("--sandbox off"), [[false, false]; 3]);
}

#[test]
fn the_warning_on_an_old_kernel_names_file_modes_and_renames() {
    let desk = Desk::with_class(&[("a.py", PYTHON_ANSWERS.to_owned())]);
    if desk.run(&grade("--sandbox require")).code != Some(0) {
        return skip("everything, because this kernel cannot confine programs fully");
    }
    desk.put("old.c", include_str!("old_kernel.c"));
    desk.run(&format!("gcc -shared -fPIC -o old.so old.c -ldl && LD_PRELOAD=$PWD/old.so {}", grade("")))
        .exits(0)
        .says("the mode and times of your files")
        .says("stops them from renaming");
}

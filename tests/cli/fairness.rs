//! A status depends on the program alone. These need gcc, g++, Python and a JDK.

use crate::support::*;

#[test]
fn what_contestants_do_gets_the_status_of_its_folder() {
    let desk = Desk::new();
    (1..=3).for_each(|test| desk.put(&format!("t/{test}.in"), SPARROW));
    let programs = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/programs");
    let ran = desk.run(&format!("umpire grade t --submissions '{programs}' {BOOK} --time-limit 60")).exits(1);
    assert_eq!(ran.statuses().len(), 8);
    for row in ran.statuses() {
        assert_eq!(row.split('/').next(), row.split(' ').next_back(), "{ran:#?}");
    }
}

fn java(body: &str) -> String {
    let answers = r#"System.out.println("Bob win\nAlice win\ntie");"#;
    let depth = "static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }";
    format!("class Main {{ {depth} public static void main(String[] words) throws Exception {{ {body} {answers} }} }}")
}

#[test]
fn java_is_held_to_what_it_keeps_and_not_to_its_garbage() {
    let churn = |live: u32| {
        java(&format!(
            "int[][] live = new int[{live}][]; for (int i = 0; i < 900; i++) live[i % {live}] = new int[1 << 18];"
        ))
    };
    let in_thread =
        "Thread t = new Thread(() -> System.out.print(new long[1 << 28])); t.start(); t.join(); System.exit(0);";
    let desk = Desk::with_class(&[
        ("a.java", churn(150)),
        ("b.java", churn(300)),
        ("c.java", java(r#"if (System.getProperty("ONLINE_JUDGE") == null || depth(2000000) < 0) return;"#)),
        ("d.java", java(in_thread)),
        ("Chosen.java", java("System.exit(1);") + &java("").replace("Main", "Chosen")),
    ]);
    let ran = desk.run(&format!("umpire grade t --submissions class {BOOK} --time-limit 60"));
    assert_eq!(ran.statuses(), ["a.java AC", "b.java MLE", "c.java AC", "Chosen.java AC", "d.java MLE"]);
    desk.put("small/Main.java", churn(4));
    desk.run("javac -d own small/Main.java").exits(0);
    desk.run("umpire grade t --submissions small --run 'java -cp own Main' --memory-limit 64 --time-limit 60").exits(0);
}

#[test]
fn a_failed_allocation_is_over_the_memory_limit_even_after_much_debug_output() {
    let desk = Desk::with_class(&[
        ("a.rs", "fn main() { println!(\"{:p}\", vec![1_u8; 1 << 45].as_ptr()) }".to_owned()),
        ("b.py", "import sys\nsys.stderr.write('x' * 10**6)\n[0] * 10**13".to_owned()),
    ]);
    assert_eq!(desk.run(&format!("umpire grade t --submissions class {BOOK}")).statuses(), ["a.rs MLE", "b.py MLE"]);
}

#[test]
fn children_count_even_if_nobody_waits_for_them() {
    let burn = |children: u32, microseconds: u32| {
        let child = format!("if (!fork()) {{ while (clock() < {microseconds}); _exit(0); }}");
        c_main(&format!(
            "signal(SIGCHLD, SIG_IGN); for (int i = 0; i < {children}; i++) {{ {child} wait(0); }} {C_ANSWERS}"
        ))
    };
    let desk =
        Desk::with_class(&[("few.c", burn(5, 150_000)), ("light.c", burn(2, 20_000)), ("many.c", burn(60, 20_000))]);
    assert_eq!(
        desk.run(&format!("umpire grade t --submissions class {BOOK} --time-limit 0.4")).statuses(),
        ["few.c TLE", "light.c AC", "many.c TLE"]
    );
}

#[test]
fn a_program_that_starts_and_then_fails_has_crashed() {
    let desk = Desk::with_class(&[("a.c", c_main(r#"fputs("umpire --run: 1: x: not found\n", stderr); return 127;"#))]);
    desk.put("script", "no-such-command");
    let ran = desk.run(&format!(
        "umpire grade t --run 'sh script' --run 'echo x: not found >&2; exit 127' --submissions class {BOOK}"
    ));
    assert_eq!(ran.exits(1).column("status"), ["RE"; 3]);
}

#[test]
fn statuses_are_the_same_for_any_number_of_jobs() {
    let solve = format!("int q; scanf(\"%d\", &q); {C_ANSWERS}");
    let desk = Desk::with_class(&[
        ("crash.c", c_main("abort();")),
        ("right.c", c_main(&format!("while (clock() < 40000); {solve}"))),
        ("slow.c", c_main("for (;;);")),
        ("wrong.c", c_main("puts(\"tie\");")),
    ]);
    (2..=24).for_each(|test| desk.put(&format!("t/{test}.in"), SPARROW));
    let grade = |jobs: u32| {
        desk.run(&format!("umpire grade t --submissions class --format csv --by file --time-limit 0.1 -j {jobs}"))
            .column("status")
    };
    let skipped = |status| [vec![status; 3], vec!["SKIP"; 21]].concat();
    for jobs in [1, 32] {
        assert_eq!(grade(jobs), [skipped("RE"), vec!["AC"; 24], skipped("TLE"), vec!["WA"; 24]].concat());
    }
}

#[test]
fn every_time_out_is_confirmed_and_not_only_the_first() {
    let desk = Desk::with(
        "p",
        "cat > fed; if grep -q really fed || mkdir \"seen$(cksum < fed)\"; then while :; do :; done; fi; umpire solve fed",
    );
    desk.put("t/1.in", format!("really\n{SPARROW}"));
    desk.put("t/2.in", SPARROW);
    let ran = desk.run("umpire grade t --run 'sh p' -j 1 --time-limit 1 --format csv --by file");
    assert_eq!(ran.column("status"), ["TLE", "AC"]);
}

#[test]
fn a_test_that_changes_during_grading_changes_no_status() {
    for change in ["rm -f t/2.in", "echo 0 > t/2.in"] {
        let desk = Desk::with("t/1.in", SPARROW);
        desk.put("t/2.in", SPARROW);
        desk.run(&format!("umpire grade t -j 1 --run '{change}; umpire solve'")).exits(0);
    }
}

#[test]
fn hidden_files_are_skipped_and_a_dangling_link_fails_alone() {
    let desk = Desk::with_class(&[("b.py", PYTHON_ANSWERS.to_owned()), (".ipynb_checkpoints/b.py", String::new())]);
    desk.put("t/._1.in", [0, 5, 22, 7]);
    desk.put("t/.git/1.in", "x");
    desk.run("ln -s nowhere t/.#1.in; ln -s nowhere class/a.c; ln -s loop.c class/loop.c; umpire solve t")
        .exits(0)
        .prints(SPARROW_ANSWERS);
    assert_eq!(
        desk.run(&format!("umpire grade t --submissions class {BOOK}")).statuses(),
        ["a.c CE", "b.py AC", "loop.c CE"]
    );
    desk.run("ln -s nowhere t/0.in; umpire solve t --keep-going")
        .exits(2)
        .says("t/0.in: cannot read")
        .prints(SPARROW_ANSWERS);
    desk.run("umpire validate t").exits(2).shows("t/0.in: cannot read").shows("t/1.in: valid");
}

#[test]
fn naming_the_mistake_says_when_it_gave_up() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family uniform --wall 96 --count 3 -o a.in; printf 'tie\ntie\ntie\n' > out")
        .exits(0);
    // The right verdicts get all the time that they need. Trying the misreadings on walls this long outlasts any budget.
    desk.run("umpire grade a.in --answers out --solve-timeout 0").exits(1).says("out: gave up naming the mistake");
}

#[test]
fn debug_lines_are_wrong_and_are_named_as_the_cause() {
    for test in [SPARROW, CUBE] {
        let desk = Desk::with("a.in", test);
        desk.run("umpire grade a.in --run 'umpire solve | sed \"1i depth 7\"'")
            .exits(1)
            .shows(" WA ")
            .shows("the answers are right, but the output has 1 extra line among them, such as `depth 7`");
        assert!(!desk.run("umpire grade a.in --run 'echo depth; echo tie'").exits(1).out.contains("are right"));
    }
}

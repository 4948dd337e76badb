//! Finding the program in a submission, however it is laid out.

use crate::support::*;

/// A desk whose class has these files. Each starts with a line `==> PATH`, and `ANSWERS` stands for the sample's answers.
fn class(files: &str) -> Desk {
    let files = files.replace("ANSWERS", r#""Bob win\nAlice win\ntie""#);
    let files = files.split("==> ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, "")));
    Desk::with_class(&Vec::from_iter(files.map(|(path, text)| (path, text.to_owned()))))
}

fn graded(desk: &Desk, flags: &str) -> Finished {
    desk.run(&format!("umpire grade t --class class {BOOK} --time-limit 30 {flags}"))
}

/// Checks that every submission passes, and returns the entry points.
fn entries(files: &str) -> Vec<String> {
    let ran = graded(&class(files), "").exits(0);
    ran.column("submission").iter().zip(ran.column("entry")).map(|(name, entry)| format!("{name}/{entry}")).collect()
}

#[test]
fn common_layouts_pass_and_the_gradebook_names_the_entry_point() {
    let entries = entries(include_str!("layouts/right.txt"));
    assert_eq!(entries.len(), 23);
    for entry in
        ["python-helper-run-as-entry/solution.py", "python-package/sparrow/__main__.py", "beside-its-test/solve.py"]
    {
        assert!(entries.contains(&entry.to_owned()), "{entry}: {entries:?}");
    }
}

#[test]
fn rarer_layouts_pass() {
    assert_eq!(entries(include_str!("layouts/more.txt")).len(), 10);
}

#[test]
fn a_broken_file_does_not_hide_an_unrelated_file_of_the_same_name() {
    let files = "==> a/main.c\nvoid answer(void);\nint main(void) { answer(); }\n\
                 ==> a/util.c\ncount[tile]++;\n\
                 ==> a/lib/util.c\n#include <stdio.h>\nvoid answer(void) { puts(ANSWERS); }\n";
    assert_eq!(entries(files), ["a/main.c"]);
}

#[test]
fn go_leaves_out_other_programs_and_a_library_does_not_build() {
    if which::which("go").is_err() {
        return skip("Go is not installed");
    }
    assert_eq!(entries(include_str!("layouts/go.txt")), ["go-builds-the-folder/main.go", "main-in-a-comment/solve.go"]);
    assert_eq!(graded(&class("==> a.go\npackage sparrow\nfunc main() {}"), "").exits(1).statuses(), ["a.go CE"]);
}

#[test]
fn a_compact_java_source_passes() {
    let version = Desk::new().run("javac -version").out;
    if version.split([' ', '.', '\n']).nth(1).and_then(|major| major.parse::<u32>().ok()) < Some(25) {
        return skip("JDK 25 is not installed");
    }
    assert_eq!(entries(include_str!("layouts/java-25.txt")), ["java-compact-source/Sparrow.java"]);
}

#[test]
fn a_faulty_submission_gets_its_own_status_and_the_cause() {
    let desk = class(
        "==> broken-helper/main.cpp\nint wins(int); int main() { return wins(1); }
         ==> broken-helper/a-scrap.cpp\ncount[tile]++;
         ==> broken-helper/hand.cpp\nint wins(int tile) { return typo; }
         ==> broken-helper/old/hand.cpp\nint wins(int tile) { return 0; }
         ==> broken-java/Main.java\npublic class Main { public static void main(String[] a) { Hand.go(); } }
         ==> broken-java/AllTests.java\nimport org.junit.Test; class AllTests { @Test void runs() {} }
         ==> broken-java/Hand.java\nclass Hand { static void go() { typo(); } }
         ==> broken-main/main.py\nprint(
         ==> broken-main/brute.py\nprint(ANSWERS)
         ==> broken-solution/solution.py\nprint(
         ==> broken-solution/gen.py\nprint(3)
         ==> crash/solve.py\nimport rules\nraise ValueError('bad ' + 'tile')
         ==> crash/rules.py\nprint('debug')
         ==> crash/unused.py\ndef unused(): pass
         ==> crash-in-package/app/__main__.py\nfrom . import rules\n1 / 0
         ==> crash-in-package/app/rules.py\npass
         ==> library.rs\n#![crate_type = \"lib\"]\npub fn main() {}
         ==> twins/a.py\nprint(ANSWERS)
         ==> twins/b.py\nprint('tie tie tie')
         ==> twins/gen.py\nprint(3)
         ==> wrong/sol.py\nprint('tie tie tie')
         ==> wrong/gen.py\nprint(3)
         ==> __MACOSX/._main.py\n==> Thumbs.db\n==> desktop.ini\n"
            .replace("         ", "")
            .as_str(),
    );
    let ran = graded(&desk, "--feedback f").exits(1);
    let expected = [
        ("broken-helper CE", "hand.cpp:1:29: error"),
        ("broken-java CE", "Hand.java:1: error"),
        ("broken-main CE", "SyntaxError"),
        ("broken-solution CE", "SyntaxError"),
        ("crash RE", "ValueError: bad tile"),
        ("crash-in-package RE", "ZeroDivisionError"),
        ("library.rs CE", "a library"),
        ("twins CE", "among a.py, b.py;"),
        ("wrong WA", "expected `Bob win`"),
    ];
    assert_eq!(ran.statuses(), expected.map(|(row, _)| row), "{ran:#?}");
    for ((row, part), reason) in expected.iter().zip(ran.column("reason")) {
        assert!(reason.contains(part), "{row}: {reason}");
    }
    assert!(desk.read("f/wrong/note.txt").contains("The file that ran is sol.py."));
}

#[test]
fn nothing_passes_from_one_run_to_the_next_through_a_data_file() {
    let desk = class(
        "==> a/main.py\ntext = open('data/phrases').read()\ntry: open('data/phrases', 'a').write('tie')\nexcept OSError: pass\nprint(text)\n\
         ==> a/data/phrases\nBob win Alice win tie\n",
    );
    desk.put("t/2.in", SPARROW);
    for sandbox in ["auto", "off"] {
        graded(&desk, &format!("--sandbox {sandbox}")).exits(0);
    }
}

#[test]
fn a_languages_file_keeps_the_meaning_of_entry_and_sources() {
    let desk = class(
        "==> c/a.c\nvoid go(void);\nint main(void) { go(); }\n==> c/brute.c\nint main(void) {}\n\
         ==> c/go.c\n#include <stdio.h>\nvoid go(void) { puts(ANSWERS); }\n\
         ==> py/main.py\nprint('tie tie tie')\n==> py/real.py\n# START\nprint(ANSWERS)\n",
    );
    desk.put("l.toml", "[c]\nbuild = ['gcc', '-o', '.program', '{sources}']\n[python]\nentry = 'START'");
    assert_eq!(graded(&desk, "--languages l.toml").exits(0).column("entry"), ["a.c", "real.py"]);
}

#[test]
fn online_judge_is_defined_except_for_a_package() {
    let desk = Desk::with_class(&[]);
    let body = format!("\n#ifndef ONLINE_JUDGE\nif (!getenv(\"ONLINE_JUDGE\")) {C_ANSWERS}\n#endif\n");
    desk.put("p/submissions/accepted/a.c", c_main(&body));
    desk.run("umpire grade t --submissions p/submissions --expect").exits(0);
    desk.run("umpire grade t --submissions p/submissions").exits(1);
}

#[test]
fn old_copies_and_old_files_do_not_spoil_a_program() {
    let c_helper =
        |name: &str, text: &str| format!("==> {name}\n#include <stdio.h>\nvoid play(void) {{ puts({text}); }}\n");
    let java_helper = |name: &str, text: &str| {
        format!("==> {name}\npublic class Hand {{ static String text() {{ return {text}; }} }}\n")
    };
    let files = [
        "==> c/main.c\nvoid play(void);\nint main(void) { play(); }\n",
        &c_helper("c/play.c", "ANSWERS"),
        &c_helper("c/play - Copy.c", "\"old\""),
        &c_helper("c/backup/play.c", "\"old\""),
        "==> copies/sol.py\nprint('tie tie tie')\n==> copies/sol (1).py\nprint(ANSWERS)\n",
        "==> java/src/Main.java\npublic class Main { public static void main(String[] a) throws Exception {\n",
        "if (Main.class.getResourceAsStream(\"t.txt\").read() == 'n') System.out.println(Hand.text()); } }\n",
        "==> java/src/t.txt\nnew\n==> java/bin/t.txt\nold\n",
        &java_helper("java/src/Hand.java", "ANSWERS"),
        &java_helper("java/src/Hand - Copy.java", "\"old\""),
        "==> rust/p/Cargo.toml\n[package]\nname = 'p'\nedition = '2021'\n==> rust/p/t.txt\nBob win Alice win tie\n",
        "==> rust/p/src/main.rs\nfn main() { print!(include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/t.txt\"))) }\n",
    ];
    assert_eq!(entries(&files.concat()), ["c/main.c", "copies/sol (1).py", "java/src/Main.java", "rust/p/src/main.rs"]);
}

#[test]
fn a_copy_of_the_sample_is_not_read_in_place_of_the_input() {
    // White always wins at n = 2.
    let program = "import os\nfile = open('input.txt' if os.path.exists('input.txt') else 0)\n\
                   for case in range(1, sum(len(line.split()) == 1 for line in file)): print('Instancia', case, 'Branco ganhou')";
    let desk = Desk::with("class/a/main.py", program);
    desk.put("class/a/input.txt", CUBE);
    desk.run("mkdir t; umpire gen tictactoe --family uniform --size 2 --count 5 -o t/1.in").exits(0);
    graded(&desk, "").exits(0);
}

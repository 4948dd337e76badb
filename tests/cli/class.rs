//! `grade --class`, and the languages.

use crate::support::*;

const JAVA_ANSWERS: &str = r#"System.out.println("Bob win\nAlice win\ntie");"#;

fn texts<'a>(sources: &[(&'a str, &str)]) -> Vec<(&'a str, String)> {
    sources.iter().map(|&(name, text)| (name, text.to_owned())).collect()
}

#[test]
fn every_entry_gets_one_row_under_its_own_name() {
    let python_module = format!("def go():\n    {PYTHON_ANSWERS}\nif __name__ == '__main__':\n    print('self-test')");
    let desk = Desk::with_class(&texts(&[
        (
            "Ana Núñez/Submission 2/src/play.cpp",
            "#include \"hand.h\"\n#include \"inlined.cpp\"\nint main() { go(one()); }",
        ),
        (
            "Ana Núñez/Submission 2/src/-o.cpp",
            &format!("#include <cstdio>\n#include <hand.h>\nvoid go(int) {{ {C_ANSWERS} }}"),
        ),
        ("Ana Núñez/Submission 2/src/inlined.cpp", "int one() { return 1; }"),
        ("Ana Núñez/Submission 2/include/hand.h", "void go(int);"),
        ("Ana Núñez/Submission 2/tests/check.cpp", "#include <gtest.h>"),
        ("Ana Núñez/Submission 2/build/CMakeCache.txt", ""),
        ("Ana Núñez/Submission 2/build/probe.cpp", "int main() {}"),
        (
            "bo/src/app/Main (1).java",
            "package app; public class Main { public static void main(String[] a) { lib.Out.go(); } }",
        ),
        (
            "bo/src/lib/Out.java",
            &format!("package lib; public class Out {{ public static void go() {{ {JAVA_ANSWERS} }} }}"),
        ),
        ("chloé/solve.py", "from rules import hand\nhand.go()"),
        ("chloé/rules/hand.py", &python_module),
        ("chloé/test_solve.py", "import solve\nprint('ok')"),
        ("chloé/my env/pyvenv.cfg", ""),
        ("chloé/my env/bin/main.py", "print('not a student')"),
        ("chloé/venv/bin/activate_this.py", "print('not a student')"),
        ("chloé/.ipynb_checkpoints/solve-checkpoint.py", "print('old')"),
        ("d e.py", PYTHON_ANSWERS),
        ("essay/report.pdf", ""),
        ("late.zip", ""),
        ("rust/src/main.rs", "mod out; fn main() { out::go() }"),
        ("rust/src/out.rs", r#"pub fn go() { println!("Bob win\nAlice win\ntie") }"#),
        ("two/first.c", &c_main(C_ANSWERS)),
        ("two/second.py", PYTHON_ANSWERS),
        ("two but named/main.c", &c_main(C_ANSWERS)),
        ("two but named/brute.c", &c_main("")),
        ("typo/a.c", "int main(void) { return nothing; }"),
        ("unlinked/a.c", "int f(void); int main(void) { return f(); }"),
        ("wild.c", &c_main("raise(SIGSEGV);")),
        (".DS_Store", ""),
    ]));
    desk.run("mkdir class/empty class/link; ln -s ../../t/1.ans class/link/key; ln -s nowhere class/gone.c").exits(0);
    desk.put("class/link/a.py", "print(open(__file__.replace('a.py', 'key')).read())");
    let ran = desk.run(&format!("umpire grade t --class class {BOOK} --time-limit 60")).exits(1);
    let expected = [
        ("Ana Núñez AC", ""),
        ("bo AC", ""),
        ("chloé AC", ""),
        ("d e.py AC", ""),
        ("empty CE", "no source file"),
        ("essay CE", "only report.pdf"),
        ("gone.c CE", "cannot read"),
        ("late.zip CE", "to be unpacked"),
        ("link RE", "FileNotFoundError"),
        ("rust AC", ""),
        ("two CE", "no clear entry point among first.c, second.py"),
        ("two but named AC", ""),
        ("typo CE", "a.c:1:25: error"),
        ("unlinked CE", "undefined reference"),
        ("wild.c RE", "SIGSEGV"),
    ];
    assert_eq!(ran.statuses(), expected.map(|(row, _)| row), "{ran:#?}");
    for ((row, part), (reason, score)) in expected.iter().zip(ran.column("reason").iter().zip(ran.column("score"))) {
        assert!(reason.contains(part) && reason.is_empty() == part.is_empty(), "{row}: {reason}");
        assert_eq!(score, if part.is_empty() { "1.0000" } else { "0.0000" });
    }
}

#[test]
fn a_missing_toolchain_spoils_only_its_own_rows() {
    let desk = Desk::with_class(&texts(&[("a.py", PYTHON_ANSWERS), ("b.go", ""), ("c/main.go", "")]));
    desk.put("l.toml", "[go]\nneeds = ['no-such-go']");
    let ran =
        desk.run(&format!("umpire grade t --class class --languages l.toml {BOOK} -o book; s=$?; cat book; exit $s"));
    let ran = ran.exits(2).says("2 submissions not graded: no-such-go is not installed");
    assert_eq!(ran.statuses(), ["a.py AC", "b.go JE", "c JE"]);
    let ran = desk.run(&format!("umpire grade t --submissions class --languages l.toml {BOOK}")).exits(0);
    assert_eq!(ran.says("b.go is left out: no-such-go is not installed").statuses(), ["a.py AC"]);
}

#[test]
fn a_file_adds_languages_and_changes_single_keys() {
    let desk = Desk::with_class(&[
        ("a.c", c_main(&format!("\n#ifdef MINE\n{C_ANSWERS}\n#endif\n"))),
        ("b.txt", SPARROW_ANSWERS.to_owned()),
        ("c.py", SPARROW_ANSWERS.to_owned()),
    ]);
    let table = "\u{feff}[c]\r\nbuild = ['gcc', '-DMINE', '-o', '.program', '{sources}']\r\n\
                 [text]\r\nextensions = ['txt', 'py']\r\nrun = ['cat', '{folder}/{main}']\r\n";
    desk.put("l.toml", table);
    desk.run("umpire grade t --class class --languages l.toml").exits(0);
    for (table, cause) in [
        ("[c]\n\nbiuld = []", "l.toml:3: unknown field `biuld`"),
        ("[c]\nrun = 'a b'", "l.toml:2: invalid type"),
        ("[c]\nentry = '('", "l.toml:2: "),
        ("[c", "l.toml:1: "),
        ("[c]\nrun = ['pypy3 -O']", "[c]: `pypy3 -O` is several words"),
        ("[c]\nrun = ['{file}']", "[c]: {file} is no placeholder"),
        ("[c]\ntime_factor = -1", "[c]: `time_factor` is from"),
        ("[c]\nextensions = ['.c']", "without its dot"),
        ("[new]\nrun = ['a']", "[new]: a language needs `extensions` and `run`"),
        ("[c]\nextensions = ['x']\n[go]\nextensions = ['x']", "[c] has the extension `x` too"),
    ] {
        desk.put("l.toml", table);
        desk.run("umpire grade t --class class --languages l.toml").exits(2).prints("").says(cause);
    }
}

/// Each of these is graded if it is installed, and is `JE` if it is not.
#[test]
fn the_optional_languages_are_built_from_several_files_and_run_confined() {
    let programs = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/languages");
    let ran = Desk::with_class(&[]).run(&format!("umpire grade t --class '{programs}' {BOOK} --time-limit 60"));
    let expected = [("csharp", "mcs"), ("go", "go"), ("javascript", "node"), ("kotlin", "kotlinc")]
        .map(|(name, tool)| format!("{name} {}", if has_toolchain(tool) { "AC" } else { "JE" }));
    assert_eq!(ran.statuses(), expected, "{ran:#?}");
}

#[test]
fn stress_builds_a_file_or_a_folder() {
    let desk = Desk::with("p/main.c", "int go(void); int main(void) { return go(); }");
    desk.put(
        "p/go.c",
        "#include <stdio.h>\nint go(void) { int q; scanf(\"%d\", &q); while (q--) puts(\"tie\"); return 0; }",
    );
    desk.run(&format!("umpire stress sparrow --source p -o small.in {UNTIL_IT_FAILS}"))
        .exits(1)
        .shows("1 case with wall 1")
        .shows("always-tie");
    desk.run("umpire stress sparrow --source p/main.c -o other.in").exits(1).shows("CE: p/main.c").shows("undefined");
    desk.run("umpire stress sparrow --source p -o p/go.c").exits(2).says("is the input file");
    desk.run("umpire stress sparrow --source small.in -o other.in").exits(2).says("no source file");
    assert_eq!(desk.list(""), ["p", "small.in"]);
}

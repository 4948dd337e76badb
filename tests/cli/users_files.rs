//! No command destroys a file of the user's.

use std::collections::BTreeSet;

use crate::support::*;

const TIES: &str = "for _ in range(int(input())): print('tie')";

/// Each command line, with `@` where an output is named, and the files that it reads.
const LINES: [(&str, &str); 25] = [
    ("solve a.in --case @list -o @", "a.in list"),
    ("solve a.in --case @list --summary @", "a.in list"),
    ("solve a.in a.ans --write-answers --force", "a.ans"),
    ("validate a.in -o @", "a.in"),
    ("extract a.in --case @list -o @", "a.in list"),
    ("audit a.in -o @", "a.in"),
    ("explain a.in --case 1 -o @", "a.in"),
    ("prove a.in --case @list -o @", "a.in list"),
    ("verify a.in claims -o @", "a.in claims"),
    (
        "grade a.in --answers saved --run 'python3 mine.py' --languages more.toml -o @",
        "a.in a.ans saved mine.py more.toml",
    ),
    ("grade a.in --run 'python3 -m mine' -o @", "mine.py"),
    ("grade a.in --run 'python3 class/two/[a].py' -o @", "class/two/b.py"),
    ("grade a.in --answers keyed.csv --summary @", "a.in keyed.csv"),
    ("grade a.in --class class -o @", "class/ann/main.py class/bob.pdf class/two/a.py"),
    ("grade a.in --answers k/judgemessage.txt --source old.csv --report @", "k/judgemessage.txt old.csv"),
    ("grade a.in --submissions p/submissions --expect -o @", "p/problem.yaml p/.timelimit p/submissions/accepted/a.py"),
    ("grade f/saved/failure.in --answers saved --force --feedback f", "f/saved/failure.in"),
    ("grade s/01-saved.in --answers saved --force --save-failures s", "s/01-saved.in"),
    ("stress sparrow --run 'python3 mine.py' --languages more.toml -o @", "mine.py more.toml"),
    (
        "stress sparrow --run 'cd class/ann && python3 \"$HOME/mine.py\" --with=main.py' -o @",
        "mine.py class/ann/main.py",
    ),
    ("stress sparrow --source class/ann -o @", "class/ann/main.py"),
    ("check --protocol testlib a.in saved a.ans @", "a.in saved a.ans"),
    ("check --protocol kattis a.in k/judgemessage.txt k < saved", "k/judgemessage.txt"),
    ("profile a.in --repeat 1 --baseline old.csv --run 'python3 mine.py' -o @", "a.in old.csv mine.py"),
    ("profile a.in --repeat 1 --baseline old.csv --svg @", "a.in old.csv"),
];

/// The flags that name a file or a folder which is only read.
const INPUT_FLAGS: [&str; 6] = ["--answers", "--baseline", "--class", "--languages", "--source", "--submissions"];

#[test]
fn no_output_of_any_command_overwrites_an_input() {
    let desk = Desk::new();
    let files = [
        (&["a.in", "f/saved/failure.in", "s/01-saved.in"][..], SPARROW),
        (&["a.ans", "k/judgemessage.txt"], SPARROW_ANSWERS),
        (&["saved"], "tie\n"),
        (&["keyed.csv"], "case,verdict\n1,tie\n"),
        (&["list", "p/.timelimit"], "1\n"),
        (&["more.toml", "p/problem.yaml", "class/bob.pdf"], "# nothing\n"),
        (&["mine.py", "class/ann/main.py", "class/two/a.py", "class/two/b.py", "p/submissions/accepted/a.py"], TIES),
    ];
    files.iter().for_each(|(names, text)| names.iter().for_each(|name| desk.put(name, text)));
    desk.run("umpire prove a.in -o claims && umpire profile a.in --repeat 1 --format csv -o old.csv").exits(0);
    for (line, inputs) in LINES {
        for input in inputs.split(' ') {
            let before = desk.read(input);
            let line = line.strip_suffix('@').map_or(line.to_owned(), |start| format!("{start}./{input}"));
            let code = if line.starts_with("check") { 3 } else { 2 };
            desk.run(&format!("HOME=$PWD umpire {line}")).exits(code).says("is the input file");
            assert_eq!(desk.read(input), before, "{line}");
        }
    }
}

#[test]
fn that_test_covers_every_flag_that_names_an_output() {
    let desk = Desk::new();
    let commands = desk.run("umpire --help | sed -n '/^Commands:/,/^$/p' | awk '/^  [a-z]/ { print $1 }'").out;
    // `gen` and `mistakes` read no file.
    for command in commands.lines().filter(|command| !["help", "gen", "mistakes"].contains(command)) {
        let help = desk.run(&format!("umpire {command} --help")).exits(0).out;
        let words: Vec<_> = help.split_whitespace().collect();
        let names_path = |pair: &&[&str]| pair[0].starts_with("--") && ["<FILE>", "<DIR>", "<PATH>"].contains(&pair[1]);
        let flags: BTreeSet<_> = words.windows(2).filter(names_path).map(|pair| pair[0]).collect();
        for flag in flags.into_iter().filter(|flag| !INPUT_FLAGS.contains(flag)) {
            let flag = format!(" {} ", if flag == "--output" { "-o" } else { flag });
            assert!(LINES.iter().any(|(line, _)| line.starts_with(command) && line.contains(&flag)), "{command}{flag}");
        }
    }
    assert!(commands.lines().count() > 12);
}

#[test]
fn a_source_in_a_language_of_the_users_is_not_overwritten() {
    let desk = Desk::with("a.in", SPARROW);
    desk.put("l.toml", "[shell]\nextensions = ['mine']\nrun = ['sh', '{folder}/{main}']");
    desk.put("a.mine", "echo tie");
    for command in ["grade a.in", "stress sparrow"] {
        desk.run(&format!("umpire {command} --run 'sh *.mine' --languages l.toml -o a.mine"))
            .exits(2)
            .says("is the input file");
    }
    assert_eq!(desk.read("a.mine"), "echo tie");
}

#[test]
fn two_inputs_cannot_share_an_answer_file() {
    let desk = Desk::with("set.1", SPARROW);
    desk.put("set.2", CUBE);
    desk.run("umpire solve set.1 set.2 --write-answers --force").exits(2).says("name the same file, set.ans");
    assert_eq!(desk.list(""), ["set.1", "set.2"]);
    desk.run("umpire solve set.1 ./set.1 --write-answers").exits(0);
    desk.run("umpire solve set.1 --summary s > s").exits(2).says("standard output");
}

#[test]
fn a_package_replaces_a_hidden_file_only_by_force() {
    let desk = Desk::with("p/.timelimit", "mine");
    desk.run("umpire package tictactoe p --format legacy").exits(2).says(".timelimit exists").says("--force");
    assert_eq!((desk.list("p").len(), desk.read("p/.timelimit")), (1, "mine".into()));
}

/// A desk with a wrong saved output called `ann`.
fn graded() -> Desk {
    let desk = Desk::with("a.in", SPARROW);
    desk.put("ann", "tie\n");
    desk
}

#[test]
fn feedback_replaces_a_teachers_file_or_an_edited_note_only_by_force() {
    let (desk, line) = (graded(), "umpire grade a.in --answers ann --feedback marks");
    desk.put("marks/ann/note.txt", "Well done");
    desk.run(line).exits(2).says("marks/ann/note.txt").says("--force");
    assert_eq!((desk.list("marks"), desk.read("marks/ann/note.txt")), (vec!["ann".into()], "Well done".into()));
    desk.run(&format!("{line} --force")).exits(1);
    desk.run(line).exits(1);
    desk.run(&format!("echo See me. >> marks/ann/note.txt; {line}")).exits(2).says("changed since");
    assert!(desk.read("marks/ann/note.txt").ends_with("See me.\n"));
}

#[test]
fn saved_failures_leave_files_with_similar_names_alone() {
    let desk = graded();
    ["keep/2024-ann.in", "keep/2024-ann.err"].into_iter().for_each(|name| desk.put(name, "mine"));
    for force in ["", "", "--force"] {
        desk.run(&format!("umpire grade a.in --answers ann --save-failures keep {force}")).exits(1);
        assert_eq!([desk.read("keep/2024-ann.in"), desk.read("keep/2024-ann.err")], ["mine", "mine"]);
    }
}

#[test]
fn folders_without_a_record_still_regrade() {
    let desk = graded();
    desk.put("class/bob.py", "print(");
    let line = "umpire grade a.in --answers ann --class class --feedback f --save-failures s";
    desk.run(line).exits(1);
    desk.put("ann", SPARROW_ANSWERS);
    desk.put("class/bob.py", PYTHON_ANSWERS);
    desk.run(&format!("rm -f f/.umpire-feedback s/.umpire-save-failures; {line}")).exits(0);
    assert_eq!([desk.list("f/ann"), desk.list("f/bob.py")].concat(), ["note.txt", "note.txt"]);
    assert!(desk.list("s").is_empty());
}

#[test]
fn a_record_of_version_1_is_read_and_a_later_one_refused() {
    let (desk, record) = (graded(), include_str!("released/written-1.json"));
    let line = "umpire grade a.in --answers ann --save-failures keep";
    desk.put("keep/07-ann.out", "tie\n");
    desk.put("keep/.umpire-save-failures", record.replace("written\": 1", "written\": 2"));
    desk.run(line).exits(2).says("has version 2");
    desk.put("keep/.umpire-save-failures", record);
    desk.run(line).exits(1);
    assert!(!desk.path("keep/07-ann.out").exists());
}

#[test]
fn outputs_that_harm_nothing_may_share_a_place() {
    let desk = graded();
    for _ in 0..2 {
        desk.run("umpire grade a.in --answers ann --feedback both --save-failures both").exits(1);
        desk.run("umpire grade a.in --run 'cat ann 2>>log' >> log").exits(1);
    }
    assert!(desk.path("both/ann/note.txt").exists() && desk.path("both/01-ann.in").exists());
}

#[test]
fn feedback_on_several_groups_regrades_without_its_record() {
    let desk = Desk::with("t/a/1.in", SPARROW);
    desk.put("t/b/1.in", SPARROW);
    desk.put("ties.py", TIES);
    let line = "umpire grade t --source ties.py --points a=1,b=1 --time-limit 30 --feedback f";
    desk.run(&format!("{line}; rm f/.umpire-feedback; {line}")).exits(1);
    assert!(desk.path("f/ties.py/failure-2.in").exists());
}

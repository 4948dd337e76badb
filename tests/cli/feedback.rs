//! What `grade` writes for people: feedback, the page, and reports in a terminal.

use crate::support::*;

const TIES: &str = "for _ in range(int(input())): print('tie')";

/// The wrong program is in C. Shrinking its input takes many runs, and starting Python for each would use up most of the
/// time that is allowed for that.
fn class() -> Desk {
    Desk::with_class(&[
        ("Zoë K/a.c", c_main(r#"int q; scanf("%d", &q); while (q--) puts("tie");"#)),
        ("broken.py", "print(".to_owned()),
        ("right.py", PYTHON_ANSWERS.to_owned()),
    ])
}

#[test]
fn each_author_gets_a_note_and_a_small_input_and_nothing_of_the_others() {
    let desk = class();
    desk.put("saved", with_line(SPARROW_ANSWERS, 2, "tie"));
    desk.run("umpire grade t --class class --answers saved --feedback f").exits(1);
    assert_eq!(desk.list("f"), [".umpire-feedback", "Zoë K", "broken.py", "right.py", "saved"]);
    assert_eq!(desk.list("f/right.py"), ["note.txt"]);
    assert!(desk.read("f/broken.py/failure.err").contains("SyntaxError"));
    let note = desk.read("f/Zoë K/note.txt");
    for part in ["WA: wrong answer. It passed 1 of 3 cases", "always-tie", "1 case with wall 1", "Best play"] {
        assert!(note.contains(part), "no {part:?} in:\n{note}");
    }
    assert!(!note.contains("right.py") && !note.contains("broken.py"));
    assert_eq!(desk.read("f/Zoë K/failure.out"), "tie\n");
    for own in ["Zoë K", "saved"] {
        let answer = desk.read(&format!("f/{own}/failure.ans"));
        assert!(answer.ends_with(" win\n") && answer.lines().count() == 1);
        desk.run(&format!("umpire solve 'f/{own}/failure.in'")).prints(&answer);
        let page = desk.read(&format!("f/{own}/failure.html"));
        assert!(page.contains(&format!("<h1>failure.in, case 1: {}</h1>", answer.trim())), "{page}");
        let explained = desk.run(&format!("umpire explain 'f/{own}/failure.in' --format html")).exits(0).out;
        assert_eq!(page.split_once("</h1>").unwrap().1, explained.split_once("</h1>").unwrap().1);
        assert!(desk.read(&format!("f/{own}/note.txt")).contains("failure.html shows"));
    }
    desk.run("umpire grade t --class class --feedback class/f").exits(2).says("is within --class");
}

#[test]
fn regrading_replaces_stale_files_and_keeps_all_others() {
    let desk = class();
    let grade = || desk.run("umpire grade t --class class --feedback f --save-failures s").exits(1);
    grade();
    desk.put("class/Zoë K/a.c", c_main(C_ANSWERS));
    desk.put("class/ann.py", "print(");
    desk.put("f/Zoë K/from the coach.txt", "");
    desk.put("s/01-notes.txt", "");
    grade();
    assert_eq!(desk.list("f/Zoë K"), ["from the coach.txt", "note.txt"]);
    assert!(desk.read("f/Zoë K/note.txt").contains("AC: accepted"));
    assert_eq!(
        desk.list("s"),
        [
            ".umpire-save-failures",
            "01-ann.py.err",
            "01-ann.py.out",
            "01-notes.txt",
            "02-broken.py.err",
            "02-broken.py.out"
        ]
    );
    desk.run("rm class/broken.py").exits(0);
    grade().says("left in place: f/broken.py").says("left in place: s/02-broken.py.*");
}

#[test]
fn the_page_stands_alone_and_users_text_stays_text() {
    let desk = class();
    desk.put("class/<img src=x>.py", "import sys\nprint('<script>\\x1b'); print('</pre><iframe>', file=sys.stderr)");
    let page = desk.run("umpire grade t --class class --format html").exits(1).out;
    for tag in ["<img", "<script", "<iframe", "<link", "http:", "https:", "\x1b"] {
        assert!(!page.contains(tag), "{tag}");
    }
    for part in ["4 submissions: 1 AC, 2 WA, 1 CE", "&lt;img src=x&gt;.py", "&lt;script&gt;", " / 1 s", "SyntaxError"] {
        assert!(page.contains(part), "no {part:?} in:\n{page}");
    }
    assert!(page.contains("<td>Bob win</td><td>tie</td>"));
    assert_eq!(page.matches(" popover>").count(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn reports_fit_a_terminal_and_have_colour_unless_it_is_refused() {
    let desk = class();
    let long = "a name that goes on for rather longer than any that a table has room for";
    desk.put(&format!("class/{long}.py"), TIES);
    desk.put(&format!("t/{long}.in"), SPARROW);
    let shown = |colour: &str, line: &str| {
        let inner = format!("stty cols 80 rows 24; umpire {line} --progress never 2>/dev/null");
        desk.run(&format!("TERM=xterm NO_COLOR={colour} script -qc '{inner}' /dev/null")).out
    };
    for line in
        ["grade t --class class", "grade t --class class --by file", "audit t --thorough", "profile t --repeat 1"]
    {
        let text = shown("1", line);
        assert!(text.lines().count() > 5 && !text.contains('\x1b'), "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    }
    let text = shown("", "grade t --class class");
    assert!(text.contains("mAC\x1b[") && text.ends_with("4 submissions: 1 AC, 2 WA, 1 CE\r\n"), "{text}");
    assert!(!desk.run("umpire grade t --class class").out.contains('\x1b'));
}

#[test]
fn each_kind_of_failure_gets_its_own_advice_and_no_walkthrough() {
    let kinds = [
        ("capital.c", r#"puts("Tie");"#, "those capitals"),
        ("crash.c", "return 3;", "The program crashed"),
        ("silent.c", "", "has no answer"),
        ("slow.c", "for (;;);", "took too long"),
    ];
    let desk = Desk::with_class(&kinds.map(|(name, body, _)| (name, c_main(body))));
    desk.run("umpire grade t --class class --feedback f --time-limit 0.1").exits(1);
    for (name, _, advice) in kinds {
        let note = desk.read(&format!("f/{name}/note.txt"));
        assert!(note.contains(advice) && !note.contains("Best play"), "{note}");
        assert!(!desk.path(&format!("f/{name}/failure.html")).exists());
    }
}

#[test]
fn a_note_covers_each_group_and_holds_at_most_three_cases() {
    let desk = Desk::new();
    for (group, count) in [("a", 9), ("b", 1), ("c", 2)] {
        desk.run(&format!("umpire gen sparrow --count {count} --cases-per-file 9 --out-dir t/{group}")).exits(0);
    }
    desk.run("cp t/a/01.in t/a/02.in; cp t/a/01.in t/c/00.in").exits(0);
    // It crashes on more than five cases, and otherwise prints no verdict.
    desk.put("p.c", c_main(r#"int count; scanf("%d", &count); puts("hello"); return count > 5;"#));
    let line =
        "umpire grade t --source p.c --points a=1,b=2,c=3 --max-failed-runs 1 --feedback f --format csv --by file";
    assert_eq!(desk.run(line).exits(1).column("status"), ["RE", "SKIP", "WA", "RE", "SKIP"]);
    let note = desk.read("f/p.c/note.txt");
    let places = [
        "0 of 6 points",
        "SKIP means",
        "wrong answer in the group b",
        "failure in the group a",
        "failure in the group c",
    ];
    assert!(places.map(|part| note.find(part).expect(part)).is_sorted(), "{note}");
    assert_eq!(note.matches("so it holds none").count(), 2);
    assert_eq!(desk.list("f/p.c"), ["failure.ans", "failure.err", "failure.in", "failure.out", "note.txt"]);
}

#[test]
fn a_page_of_the_users_is_replaced_only_by_force() {
    let desk = Desk::with("t/1.in", SPARROW);
    desk.put("saved", with_line(SPARROW_ANSWERS, 2, "tie"));
    desk.put("f/saved/failure.html", "mine");
    desk.run("umpire grade t --answers saved --feedback f").exits(2).says("would replace f/saved/failure.html");
    assert_eq!(desk.read("f/saved/failure.html"), "mine");
    desk.run("umpire grade t --answers saved --feedback f --force").exits(1);
    assert!(desk.read("f/saved/failure.html").starts_with("<!DOCTYPE html>"));
}

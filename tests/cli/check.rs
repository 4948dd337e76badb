use crate::support::*;

fn desk() -> Desk {
    let desk = Desk::with("in", SPARROW);
    desk.put("right", SPARROW_ANSWERS);
    desk.put("wrong", with_line(SPARROW_ANSWERS, 3, "Bob win"));
    desk.put("junk", with_line(SPARROW_ANSWERS, 3, "<b>&\u{e9}"));
    desk.put("short", with_line(SPARROW_ANSWERS, 3, ""));
    desk.put("long", format!("{SPARROW_ANSWERS}tie\n"));
    desk
}

#[test]
fn testlib_tells_wrong_from_malformed_and_both_from_our_faults() {
    let desk = desk();
    let expected = [
        ("in right right", 0),
        ("--testset tests in right right --group 1", 0),
        ("in wrong right", 1),
        ("in junk right", 2),
        ("in short right", 2),
        ("in long right", 2),
        ("in nowhere right", 2),
        ("in wrong wrong", 3),
        ("in right nowhere", 3),
        ("junk right right", 3),
        ("in right", 3),
        ("in right right --game tictactoe", 3),
        ("in right right --no-such-flag", 3),
    ];
    for (words, code) in expected {
        desk.run(&format!("umpire check --protocol testlib {words}")).exits(code);
    }
}

#[test]
fn testlib_gets_its_report() {
    let desk = desk();
    desk.run("umpire check --protocol testlib in wrong right report").says("wrong answer case 3");
    assert_eq!(desk.read("report"), "case 3: expected `tie`, got `Bob win`\n");
    desk.run("umpire check --protocol testlib in junk right report -appes").exits(2);
    assert!(
        desk.read("report")
            .ends_with("\"presentation-error\">case 3: expected `tie`, got `&#60;b&#62;&#38;&#233;`</result>\n")
    );
}

#[test]
fn kattis_reads_standard_input_and_gets_its_message() {
    let desk = desk();
    desk.run("mkdir feedback; umpire check --protocol kattis in right feedback/ case_sensitive < right").exits(42);
    desk.run("umpire check --protocol kattis in right feedback < junk").exits(43);
    assert!(desk.read("feedback/judgemessage.txt").starts_with("case 3: expected `tie`"));
    desk.run("umpire check --protocol kattis in wrong feedback < wrong").exits(3);
    assert!(desk.read("feedback/judgemessage.txt").contains("disagrees with umpire on case 3"));
}

#[test]
fn white_space_is_what_each_judge_takes_it_to_be() {
    let desk = desk();
    let utf16: Vec<u8> = format!("\u{feff}{SPARROW_ANSWERS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (output, is_right) in [
        (SPARROW_ANSWERS.replace('\n', " \r\n\n").replace(' ', "\t ").into(), true),
        (SPARROW_ANSWERS.replace(' ', "\u{a0}").into(), false),
        (SPARROW_ANSWERS.to_uppercase().into(), false),
        (utf16, false),
    ] {
        desk.put("out", output);
        desk.run("umpire check --protocol kattis in right . < out").exits(if is_right { 42 } else { 43 });
        desk.run("umpire check --protocol testlib in out right").exits(if is_right { 0 } else { 2 });
        desk.run("umpire check --protocol kattis in right . space_change_sensitive < out").exits(43);
    }
    desk.run("umpire check --protocol kattis in right . space_change_sensitive < right").exits(42);
}

#[test]
fn a_difference_anywhere_in_a_long_output_is_found() {
    for (flags, lines_each) in [("sparrow", 1), ("tictactoe --size 2", 3)] {
        let desk = Desk::new();
        desk.run(&format!("umpire gen {flags} --family uniform --count 17000 -o a.in && umpire solve a.in -o a.ans"))
            .exits(0);
        let right = desk.read("a.ans");
        let mut outputs =
            vec![(right.clone(), 0, "17,000 cases".to_owned()), (right.clone() + "x", 2, "surplus".to_owned())];
        for case in [1, 8192, 8193, 17000] {
            let mut lines: Vec<_> = right.split_inclusive('\n').map(str::to_owned).collect();
            lines[(case - 1) * lines_each].replace_range(..1, "x");
            outputs.push((lines.concat(), 2, format!("case {case}:")));
        }
        for (output, code, message) in outputs {
            desk.put("a.out", output);
            for command in ["a.in a.out a.ans", "a.in - a.ans < a.out", "a.in a.out.gz a.ans"] {
                desk.run(&format!("gzip -1kf a.out; umpire check --protocol testlib {command}"))
                    .exits(code)
                    .says(&message);
            }
        }
    }
}

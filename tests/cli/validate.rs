use crate::support::*;

#[test]
fn every_fault_is_listed_up_to_the_limit() {
    let desk = Desk::with("a.in", with_line(&with_line(SPARROW, 6, "2 XX YY"), 13, "B1"));
    desk.run("umpire validate a.in")
        .exits(1)
        .shows("a.in:6:3: case 1")
        .shows("a.in:6:6: case 1")
        .shows("a.in:13:1: case 3")
        .shows("3 faults");
    assert!(!desk.run("umpire validate a.in --max-faults 2").exits(1).shows("there are more").out.contains("case 3"));
    desk.run("umpire validate $DATA/sparrow/sample.in").exits(0).shows("valid, 3 sparrow cases");
    desk.run("umpire validate nowhere.in").exits(2);
}

#[test]
fn strict_tolerates_nothing() {
    for text in [SPARROW, CUBE] {
        let variants = [
            (text.replace('\n', "\r\n"), "carriage return"),
            (format!("\u{feff}{text}"), "byte-order mark"),
            (text.replace(' ', "\t"), "a tab"),
            (text.replace(' ', "\u{a0}"), "outside ASCII"),
            (text.trim_end().to_owned(), "no line feed"),
            (format!("{text}\x1a"), "control character"),
            (format!("0{text}"), "leading zero"),
            (format!("Sample Input\n{text}"), "no title"),
            (on_one_line(text) + "\n", "alone on its line"),
        ];
        for (variant, cause) in variants {
            let desk = Desk::with("a.in", variant);
            desk.run("umpire validate a.in").exits(0);
            desk.run("umpire validate a.in --strict").exits(1).shows(cause);
        }
    }
    Desk::with("a.in", SPARROW.to_lowercase()).run("umpire validate a.in --strict").exits(1).shows("lower-case");
    Desk::with("a.in", with_line(CUBE, 10, "").trim_end().to_owned() + "\n")
        .run("umpire validate a.in --strict")
        .exits(1)
        .shows("final 0");
}

#[test]
fn only_sparrow_allows_extra_blank_lines_and_spaces() {
    for (text, code) in [(SPARROW, 0), (CUBE, 1)] {
        for loose in [text.replace('\n', "\n\n"), text.replace(' ', "  "), text.replace('\n', " \n")] {
            Desk::with("a.in", loose).run("umpire validate a.in --strict").exits(code);
        }
    }
}

#[test]
fn strict_limits_can_be_raised() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family uniform --count 21 --wall 5 -o a.in").exits(0);
    desk.run("umpire validate a.in --strict").exits(1).shows("--max-cases raises it").shows("--max-wall raises it");
    desk.run("umpire validate a.in --strict --max-cases 21 --max-wall 5").exits(0);
    desk.run("umpire gen tictactoe --family uniform --count 1 --size 31 | umpire validate --strict")
        .exits(1)
        .shows("limit of 30");
}

#[test]
fn protocols_use_their_own_exit_codes() {
    let desk = Desk::with("good", SPARROW);
    desk.put("bad", SPARROW.to_lowercase());
    let polygon = "--testset tests --group 1 --testOverviewLogFileName a --testMarkupFileName b --testCase 2 --testCaseFileName c";
    desk.run(&format!("umpire validate --protocol testlib {polygon} < good")).exits(0);
    desk.run("umpire validate --protocol testlib < bad").exits(3).says("lower-case");
    desk.run("umpire validate --protocol kattis < good").exits(42);
    desk.run("umpire validate --protocol kattis < bad").exits(43);
    desk.run("umpire validate --protocol kattis < /dev/null").exits(43);
    desk.run("umpire validate --protocol kattis --game tictactoe < good").exits(43);
    desk.run("umpire validate --protocol kattis --no-such-flag").exits(3);
    desk.run("umpire validate --protocol=kattis nowhere").exits(3);
}

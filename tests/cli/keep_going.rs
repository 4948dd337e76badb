use crate::support::*;

#[track_caller]
fn invalid_cases(content: &str) -> Vec<bool> {
    let ran = Desk::with("a.in", content).run("umpire solve a.in --keep-going --format csv").exits(2);
    let numbers: Vec<_> = (1..=ran.column("case").len()).map(|case| case.to_string()).collect();
    assert_eq!(ran.column("case"), numbers);
    let marked = ran.column("verdict").into_iter().zip(ran.column("error"));
    marked
        .inspect(|(verdict, error)| assert_eq!(verdict == "invalid", !error.is_empty()))
        .map(|(verdict, _)| verdict == "invalid")
        .collect()
}

#[test]
fn a_fault_that_keeps_the_token_count_is_passed() {
    for layout in [str::to_owned, on_one_line] {
        assert_eq!(invalid_cases(&layout(&with_line(SPARROW, 11, "2 A5 XX"))), [false, true, false]);
        let game = CUBE.trim_end().strip_suffix('0').unwrap();
        assert_eq!(invalid_cases(&layout(&format!("{game}{}{CUBE}", with_line(game, 4, "9 9")))), [false, true, false]);
    }
}

#[test]
fn lines_show_where_the_next_case_starts() {
    let faults = [
        (8, "B1 B1"),
        (8, ""),
        (8, "B1 B1 B1 B2 B2\nB2 B3 B3 B3 B4"),
        (11, "3 A5"),
        (11, ""),
        (11, "200 A5"),
        (11, "2\nA5 B4"),
    ];
    for (line, text) in faults {
        assert_eq!(invalid_cases(&with_line(SPARROW, line, text)), [false, true, false], "{text:?}");
    }
    let game = CUBE.trim_end().strip_suffix('0').unwrap();
    for (line, text) in [(4, ""), (4, "1"), (4, "1 2 1"), (4, "1 2\n1 2"), (1, "3"), (1, "x")] {
        assert_eq!(
            invalid_cases(&format!("{game}{}{CUBE}", with_line(game, line, text))),
            [false, true, false],
            "{text:?}"
        );
    }
}

#[test]
fn without_certainty_it_goes_on_to_the_next_file() {
    let desk = Desk::with("a.in", on_one_line(&with_line(SPARROW, 8, "B1 B1")));
    desk.put("b.in", CUBE);
    let ran = desk.run("umpire solve a.in b.in --keep-going --format csv").exits(2).says("cannot be found for certain");
    assert_eq!(ran.column("verdict").last().unwrap(), "white");
    assert!(!ran.out.contains("a.in,3,"));
}

#[test]
fn judge_format_holds_the_place_of_a_bad_case() {
    let expected = with_line(SPARROW_ANSWERS, 2, "invalid");
    Desk::with("a.in", with_line(SPARROW, 11, "3 A5")).run("umpire solve a.in --keep-going").exits(2).prints(&expected);
}

//! `explain --format html`.

use regex_lite::Regex;

use crate::support::*;

const KONG: &str = "umpire explain $DATA/sparrow/misreadings/no-kong.in --case 1";

/// The first group of each match.
fn found(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|groups| groups[1].to_owned()).collect()
}

fn page_of(line: &str) -> String {
    Desk::new().run(&format!("{line} --format html")).exits(0).out
}

fn steps(page: &str) -> Vec<String> {
    found("<section(.*?)</section>", page)
}

fn tiles(html: &str) -> Vec<String> {
    found(r##"href="#tile-(\w+)""##, html)
}

/// Each draw, discard, claim and win that these lines tell of, after the seat that makes it.
fn deeds<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let deed =
        Regex::new(r"draws \w+ \(draw \d+\)|discards \w+|could claim \w+|claims \w+ for a \w+|wins( on \w+)?|finds")
            .unwrap();
    let of_line = |line: &str| {
        let line = line.trim().split(" (a ").next().unwrap();
        deed.find_iter(line).map(|deed| format!("{} {}", &line[..6], deed.as_str())).collect::<Vec<_>>()
    };
    lines.flat_map(of_line).collect()
}

/// A step's moves, each with its value.
fn values(step: &str) -> Vec<String> {
    let of_row = |row: &str| {
        let value = found("<small>(.*?)</small>", row).remove(0);
        let moves = tiles(row).into_iter().chain(found(r#"class="answer">(\w+)"#, row));
        moves.map(move |name| format!("{name} {value}"))
    };
    let mut values: Vec<_> = step.split(r#"class="row choice""#).skip(1).flat_map(of_row).collect();
    values.sort();
    values
}

#[test]
fn the_page_has_the_moves_and_the_values_of_the_text() {
    let killers = (1..=12).map(|case| format!("umpire explain $DATA/sparrow/killer.in --case {case}"));
    let samples = (1..=3).map(|case| format!("umpire explain $DATA/sparrow/sample.in --case {case}"));
    let after_moves = ["", "W", "W pass", "W pong", "W kong"].map(|moves| format!("{KONG} --moves '{moves}'"));
    let claims = "umpire explain $DATA/sparrow/misreadings/forced-claim.in --case 1".to_owned();
    for line in killers.chain(samples).chain(after_moves).chain([claims]).map(|line| line + " --solve-timeout 0") {
        let (text, page) = (Desk::new().run(&line).exits(0).out, page_of(&line));
        let steps = steps(&page);
        let titles = found(r#"<h2><span class="title">(.*?)</span>"#, &page);
        let told = deeds(text.lines().filter(|line| line.starts_with("  seat ")));
        assert!(!told.is_empty(), "{text}");
        assert_eq!(deeds(titles.iter().map(String::as_str)), told, "{line}");

        let listed = text.split_once("\nSeat ").map_or("", |(_, rest)| rest);
        let mut listed: Vec<_> = listed.lines().skip(1).map(on_one_line).collect();
        listed.sort();
        let first_values = steps.iter().map(|step| values(step)).find(|values| !values.is_empty());
        assert_eq!(first_values.unwrap_or_default(), listed, "{line}");

        let mut sets = found(r"\[([\w ]+)", &text).join(" ");
        let winner = found(r#"class="row acting"(.*?)class="row"#, steps.last().unwrap());
        sets.retain(|character| character != ' ');
        assert!(sets.is_empty() || tiles(&winner[0]).concat() == sets, "{line}");
    }
}

#[test]
fn a_later_step_has_the_values_that_moves_gives_for_it() {
    // Bob wins this deal by three Pongs in a row.
    let line = "echo '1
        A7 A1 C7 E A1 C7 A5 A1 B1 A8
        C6 B7 A7 C9 A8 B8 C9 B9 B9 B9
        A5 F A3 A5 A8 0 A4 A2 C7 Z
        A9 F E A9 C7 C9 F A9 C6 C6
        2 A6 F' | umpire explain - --solve-timeout 0";
    let mut moves = Vec::new();
    for step in steps(&page_of(line)).iter().filter(|step| !values(step).is_empty()) {
        let text = Desk::new().run(&format!("{line} --moves '{}'", moves.join(" "))).exits(0).out;
        let mut listed: Vec<_> = text.split_once("\nSeat ").unwrap().1.lines().skip(1).map(on_one_line).collect();
        listed.sort();
        assert_eq!(values(step), listed, "after {moves:?}");
        moves.extend(found(r#"data-below="played">(?:<svg[^>]*aria-label="|<span class="answer">)(\w+)"#, step));
    }
    assert!(moves.len() > 4, "{moves:?}");
}

#[test]
fn the_first_step_draws_the_deal_and_each_tile_has_a_symbol() {
    let desk = Desk::new();
    let deal = desk.run("umpire extract $DATA/sparrow/misreadings/no-kong.in --case 1").exits(0).out;
    let page = page_of(KONG);
    let rows: Vec<_> = steps(&page)[0].split(r#"class="who""#).skip(1).map(tiles).collect();
    assert_eq!(rows.len(), 5);
    for (row, line) in rows[..4].iter().zip(deal.lines().skip(1)) {
        let (mut drawn, mut dealt) = (row.clone(), Vec::from_iter(line.split_whitespace()));
        drawn.sort();
        dealt.sort();
        assert_eq!(drawn, dealt);
    }
    assert_eq!(format!("{} {}", rows[4].len(), rows[4].join(" ")), deal.lines().last().unwrap());
    let symbols = found(r#"<symbol id="tile-(\w+)""#, &page);
    assert_eq!((symbols.len(), &symbols), (34, &found(r">(\w+)</text></symbol>", &page)));
}

#[test]
fn given_moves_are_marked_and_the_page_opens_after_them() {
    let page = page_of(&format!("{KONG} --moves 'W pass'"));
    let given: Vec<_> = steps(&page).iter().map(|step| step.contains(r#"class="given""#)).collect();
    assert_eq!(given[..4], [false, true, true, false]);
    assert!(page.contains(r#"data-opening="3""#) && page.contains("after 2 moves: tie"));
    Desk::new().run(&format!("{KONG} --format html --moves B9")).exits(2).prints("").says("seat 1 has no B9");
}

#[test]
fn a_deal_that_is_not_decided_still_gets_its_page() {
    let line = "umpire gen sparrow --family uniform --wall 96 --seed 3 --count 1 \
        | umpire explain - --format html --solve-timeout 0.000000001";
    let page = Desk::new().run(line).exits(3).shows("not decided in time").out;
    assert_eq!(tiles(&steps(&page)[0]).len(), 136);
}

#[test]
fn a_cube_has_the_balls_and_the_line_of_the_text() {
    for size in [1, 3, 8, 9] {
        let line = format!("umpire gen tictactoe --family uniform --size {size} --seed 1 --count 1 | umpire explain -");
        let (text, page) = (Desk::new().run(&line).exits(0).out, page_of(&line));
        assert_eq!(found("<li>(.*?)</li>", &page), found("(?m)^  (pin .*)$", &text));
        let mut framed = Vec::new();
        for (level, grid) in (1..).zip(found("<figure>(.*?)</figure>", &page)) {
            let index = |axis| found(&format!(r#"class="frame"[^>]* {axis}="(\d+)""#), &grid);
            let from_one = |at: &String| at.parse::<usize>().unwrap() / 10 + 1;
            let pins = std::iter::zip(index("y"), index("x"));
            framed.extend(pins.map(|(y, x)| format!("pin {} {}, level {level}", from_one(&y), from_one(&x))));
        }
        let mut listed = found("(?m)^  (pin .*):", &text);
        framed.sort();
        listed.sort();
        assert_eq!(framed, listed);
        for (class, letters) in [("whites", r"( w\b|\[W)"), ("blues", r"( b\b|\[B)")] {
            let discs = found(&format!(r#"class="discs {class}" d="(.*?)""#), &page).concat();
            assert_eq!(discs.matches('M').count(), found(letters, &text).len(), "{text}");
        }
        assert_eq!(page.contains("The cube in perspective"), size <= 8);
    }
}

#[test]
fn a_page_fetches_nothing_and_a_file_name_stays_text() {
    for (input, scripts) in [(SPARROW, 1), (CUBE, 0)] {
        let desk = Desk::with("<img src=x>&.in", input);
        let page = desk.run("umpire explain *.in --case 1 --format html").exits(0).shows("default-src 'none'").out;
        assert_eq!(page.matches("&lt;img src=x&gt;&amp;.in, case 1").count(), 2);
        assert_eq!(page.matches("<script").count(), scripts);
        assert!(found(r#"href="(.)"#, &page).iter().all(|start| start == "#"));
        for part in ["<img", "<link", "http:", "https:", "url("] {
            assert!(!page.contains(part), "{part}");
        }
    }
}

#[test]
fn an_extension_of_another_format_gets_a_warning() {
    let desk = Desk::new();
    desk.run(&format!("{KONG} -o a.html")).exits(0).says("a.html gets the text format");
    assert!(desk.read("a.html").contains("\nBest play"));
    assert_eq!(desk.run(&format!("{KONG} -o a.html --format html")).exits(0).err, "");
    assert!(desk.read("a.html").starts_with("<!DOCTYPE html>"));
}

//! Each fault gets its place and its cause, after the verdicts of the cases before it.

use crate::support::*;

/// `sound` cases are written, and then `message` is shown, mapped or streamed.
#[track_caller]
fn refused(content: impl AsRef<[u8]>, sound: usize, message: &str) {
    let desk = Desk::with("a.in", content);
    let mapped = desk.run("umpire solve a.in --format csv").exits(2).says(message);
    assert_eq!(mapped.column("case").len(), sound, "{}", mapped.err);
    assert_eq!(desk.run("umpire solve a.in --format csv --no-mmap").exits(2).prints(&mapped.out).err, mapped.err);
}

#[test]
fn a_bad_tile_is_shown_with_a_caret() {
    let unknown = with_line(SPARROW, 7, "A1 A1 A1 A2 X7 A2 A3 A3 A3 B8");
    refused(&unknown, 1, "a.in:7:13: case 2: unknown tile `X7`");
    refused(&unknown, 1, "\n    A1 A1 A1 A2 X7 A2 A3 A3 A3 B8\n                ^\n");
    refused(with_line(SPARROW, 16, "1 O"), 2, "a.in:16:3: case 3: `O` is the letter O");
    refused(with_line(SPARROW, 11, "2 A5 B8"), 1, "a.in:11:6: case 2: fifth copy of B8");
}

#[test]
fn q_has_to_match_the_cases() {
    for layout in [str::to_owned, on_one_line] {
        refused(layout(&with_line(SPARROW, 1, "")), 0, "Q, the number of cases, is missing");
        refused(layout(&with_line(SPARROW, 1, "4")), 3, "case 4: missing: Q is 4, but the input ends after 3");
        refused(layout(&with_line(SPARROW, 1, "2")), 2, "Q is 2, but more cases follow");
        refused(layout(&format!("{SPARROW}Sample Output\n")), 3, "data after the end");
        refused(layout(&with_line(SPARROW, 1, &"9".repeat(30))), 0, "too large");
        refused(layout(&with_line(SPARROW, 1, "9000000000000000000")), 3, "case 4: missing");
    }
}

#[test]
fn a_hand_of_the_wrong_size_is_blamed_on_its_line() {
    let nine = with_line(SPARROW, 8, "B1 B1 B1 B2 B2 B2 B3 B3 B3");
    refused(&nine, 1, "a.in:8:1: case 2: seat 2's hand has 9 tiles");
    refused(with_line(&nine, 9, "B4 B4 B5 B5 B5 B6 B6 B6 B8 B8 B8"), 1, "a.in:8:1: case 2: seat 2's hand has 9 tiles");
    refused(with_line(SPARROW, 5, "Z Z Z F F F S S S N N"), 0, "a.in:5:1: case 1: seat 4's hand has 11 tiles");
}

#[test]
fn a_case_whose_n_is_wrong_gets_no_verdict() {
    refused(with_line(SPARROW, 11, "1 A5 B4"), 1, "a.in:11:1: case 2: N is 1, but its line has 2 tiles");
    refused(with_line(SPARROW, 11, "3 A5 B4"), 1, "a.in:11:1: case 2: N is 3, but its line has 2 tiles");
    refused(with_line(SPARROW, 11, "97 A5 B4"), 1, "a wall has at most 96 tiles");
    refused(on_one_line(&with_line(SPARROW, 11, "1 A5 B4")), 1, "case 2: N is 1");
    refused(on_one_line(&with_line(SPARROW, 11, "3 A5 B4")), 1, "case 2: N is 3");
    refused(on_one_line(&with_line(SPARROW, 16, "0 Z")), 2, "case 3: N is 0");
    let hands = SPARROW.lines().skip(1).take(4).collect::<Vec<_>>().join(" ");
    refused(format!("1 {hands} 0 2 A8"), 0, "case 1: N is 0");
}

#[test]
fn a_record_that_is_cut_short_is_named() {
    refused(SPARROW.split_inclusive('\n').take(13).collect::<String>(), 2, "case 3: cut short");
    refused(&on_one_line(SPARROW)[..300], 2, "case 3: ");
    refused("2\n1 1\n1 2\n", 0, "case 1: cut short: the input ends after 2 of 8 moves");
}

#[test]
fn a_bad_move_is_named() {
    let second = |line, text| CUBE.trim_end().strip_suffix('0').unwrap().to_owned() + &with_line(CUBE, line, text);
    refused(second(3, "1 3"), 1, "a.in:12:3: case 2: move 2: pin number `3` is out of range");
    refused(second(3, "0 1"), 1, "out of range");
    refused(second(3, "1 99999999999999999999"), 1, "out of range");
    refused(second(5, "1 2"), 1, "a.in:14:1: case 2: move 4: pin 1 2 is already full");
    refused(second(3, "1"), 1, "a.in:12:1: case 2: a move is two numbers");
    refused(second(1, "65"), 1, "a.in:10:1: case 2: n is `65`, but the largest cube has n = 64");
    refused(second(1, "1"), 1, "case 2: n is 1");
    refused(format!("{CUBE}2\n"), 1, "data after the end");
}

#[test]
fn other_kinds_of_file_are_named() {
    refused("", 0, "a.in: the input is empty");
    refused(" \r\n", 0, "a.in: the input is empty");
    for answers in [SPARROW_ANSWERS, CUBE_ANSWERS] {
        refused(answers, 0, "this is an answer file");
        refused(answers.repeat(200), 0, "this is an answer file");
    }
    let unmarked: Vec<u8> = SPARROW.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for packed in [&b"\x1f\x8b\x08\x00\x00\x00 \x00\x03"[..], b"PK\x03\x04\x14\x00", &unmarked] {
        refused(packed, 0, "gzip -dc FILE | umpire solve");
    }
    refused(format!("1 {}", "7".repeat(3 << 20)), 0, "this token is too long");
    let desk = Desk::with("tests/readme.txt", "");
    desk.run("umpire solve tests").exits(2).says("the folder has no .in files");
    desk.run("umpire solve nowhere.in").exits(2).says("cannot read nowhere.in");
    desk.run("umpire solve $DATA/sparrow/sample.in --game tictactoe").exits(2).says("this is sparrow input");
}

#[test]
fn text_from_the_input_stays_text() {
    let desk = Desk::with("=cmd\x1b[2J.in", with_line(SPARROW, 2, "=1+1 \u{9b}2J\u{202e} A1 A2 A2 A2 A3 A3 A3 A8"));
    desk.put("+b.in", with_line(SPARROW, 2, "\x1b[2J A1 A1 A2 A2 A2 A3 A3 A3 A8"));
    let ran = desk.run("umpire solve *.in --keep-going --format csv").exits(2);
    assert!(ran.column("file").iter().all(|cell| cell.starts_with('\'')));
    assert!(ran.column("error").iter().all(|cell| cell.is_empty() || cell.starts_with("line 2")));
    assert!(
        (ran.out + &ran.err)
            .chars()
            .all(|character| character == '\n' || character.is_ascii() && !character.is_control())
    );
}

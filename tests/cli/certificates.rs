use crate::support::*;

const DEALS: &str = include_str!("certificates/version-1.in");
/// These never change. The last claim needs `holds`, and the count for the discard of `0`.
const VERSION_1: &str = include_str!("certificates/version-1.jsonl");
const VERDICTS: &str = "Bob win\nAlice win\ntie\ntie\n";

fn verify(claims: impl AsRef<[u8]>) -> Finished {
    let desk = Desk::with("a.in", DEALS);
    desk.put("a.jsonl", claims);
    desk.run("umpire verify a.in a.jsonl")
}

fn changed(old: &str, new: &str) -> String {
    assert!(VERSION_1.contains(old), "{old}");
    VERSION_1.replacen(old, new, 1)
}

fn without_line(place: usize) -> String {
    VERSION_1.split_inclusive('\n').enumerate().filter(|line| line.0 != place).map(|line| line.1).collect()
}

#[test]
fn version_1_is_read_however_it_was_saved() {
    let reversed: Vec<_> = VERSION_1.lines().rev().collect();
    for claims in
        [VERSION_1.to_owned(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n\r\n")), reversed.join("\n")]
    {
        verify(claims).exits(0).prints(VERDICTS).says("4 of 4 cases proved");
    }
}

#[test]
fn what_prove_writes_establishes_what_solve_says() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family ready --wall 0..12 --count 2000 -o a.in").exits(0);
    let verdicts = desk.run("umpire solve a.in").exits(0).out;
    desk.run("umpire prove a.in --solve-timeout 0 | umpire verify a.in -").exits(0).prints(&verdicts);
    desk.run("umpire solve a.in --verify --solve-timeout 0").exits(0).prints(&verdicts);
    desk.run("umpire prove a.in --case 2,5..6 | umpire verify a.in -").exits(3).says("3 of 2,000 cases proved");
}

#[test]
fn a_forged_claim_is_refuted_by_case_lemma_and_move() {
    for (old, new, cause) in [
        (r#""draws":2"#, r#""draws":1"#, "case 1: the claim does not hold: lemma 1: seat 1 draws A5"),
        (r#""draws":2"#, r#""draws":9"#, "the claim is for 9 draws"),
        (r#""side":"bob""#, r#""side":"alice""#, "case 1: the claim does not hold"),
        (r#""survives""#, r#""wins""#, "and the draws run out"),
        (r#""hints":[0]"#, r#""hints":[]"#, "no hint covers the position"),
        (r#"["B8","#, r#"["B8 B9","#, "case 2: the claim does not hold: lemma 1, the last, does not cover the deal"),
        (
            r#""holds":["Z""#,
            r#""holds":["Z E""#,
            "case 4: the claim does not hold: lemma 11: seat 1 draws Z, seat 1 discards A1",
        ),
        (
            r#"C7 E 0","","A3 A6 A9 B3 B6 B9 C3 C6 C9 W",""],"hints":[0,"#,
            r#"C7 E 0 0","","A3 A6 A9 B3 B6 B9 C3 C6 C9 W",""],"hints":[0,"#,
            "lemma 11",
        ),
    ] {
        verify(changed(old, new)).exits(1).says(cause).says("3 of 4 cases proved");
    }
}

#[test]
fn half_a_tie_fails_and_a_case_with_no_claim_is_unproved() {
    verify(without_line(2)).exits(1).says("case 3: the claims give no verdict");
    verify(without_line(0)).exits(3).prints(&VERDICTS.replace("Bob win", "unknown")).says("no claim is case 1");
    verify("").exits(3).says("0 of 4 cases proved");
}

#[test]
fn a_malformed_line_is_an_error_that_names_it() {
    for (claims, cause) in [
        (changed(r#""version":1"#, r#""version":2"#), "a.jsonl:1: this is version 2"),
        (changed(r#""case":2"#, r#""case":5"#), "a.jsonl:2: there is no case 5"),
        (changed(r#""hints":[0]"#, r#""hints":[1]"#), "lemma 1: a hint is the place of an earlier lemma"),
        (changed(r#""seat":2"#, r#""seat":0"#), "`seat` is from 1 to 4"),
        (changed(r#""holds":["Z","""#, r#""holds":["Z","Z""#), "`holds` is empty for the side's own seats"),
        (changed("A8", "D8"), "D8"),
        (changed("A8", &"A8 ".repeat(300)), "limit of 136 tiles"),
        (VERSION_1[..100].to_owned(), "a.jsonl:1: not a claim"),
        ("[".repeat(1 << 20), "not a claim"),
    ] {
        verify(claims).exits(2).prints("").says(cause);
    }
}

#[test]
fn a_lemma_that_takes_too_long_is_an_error() {
    let hints = format!(r#""hints":[{}0,1,"#, "5,".repeat(1 << 20));
    verify(changed(r#""hints":[0,1,"#, &hints)).exits(2).says("case 4: lemma 11: checking takes over");
}

#[test]
fn the_longest_lines_are_checked_in_bounded_memory_with_many_threads() {
    let lemma = r#"{"seat":1,"drawn":0,"sets":[3,3,3,3],"hands":["","","",""],"hints":[]}"#;
    let lemmas = vec![lemma; ((64 << 20) - 100) / (lemma.len() + 1)].join(",");
    let line = format!(r#"{{"version":1,"case":1,"side":"bob","claim":"wins","draws":2,"lemmas":[{lemmas}]}}"#) + "\n";
    let desk = Desk::with("a.in", DEALS);
    desk.put("a.jsonl.zst", zstd::encode_all(line.as_bytes(), 1).unwrap().repeat(7));
    let verified = desk.run("ulimit -v 1000000; umpire verify a.in a.jsonl.zst -j 16");
    verified.exits(1).says("a.jsonl.zst:7: case 1: the claim does not hold");
}

#[test]
fn a_case_that_runs_out_of_time_has_no_certificate() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family uniform --wall 96 --count 1 -o a.in").exits(0);
    desk.run("umpire prove a.in --solve-timeout 0.000000001").exits(3).prints("").says("case 1 was not proved in time");
    desk.run("umpire solve a.in --verify --solve-timeout 0.000000001").exits(3).prints("unknown\n");
}

/// Without the cache a hard deal soon fills the room, and more time would not help.
#[test]
fn a_case_that_runs_out_of_room_is_not_blamed_on_time() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family uniform --wall 96 --count 823 -o a.in").exits(0);
    let proved = desk.run("umpire prove a.in --case 823 --cache-mb 0 --solve-timeout 0");
    proved.exits(3).prints("").says("case 823 ran out of room for its proof").says("--cache-mb");
}

#[test]
fn a_cube_game_is_replayed_and_has_no_certificate() {
    let desk = Desk::with("a.in", CUBE);
    desk.run("umpire prove a.in").exits(2).says("explain");
    desk.run("umpire solve a.in --verify").exits(0).prints(CUBE_ANSWERS);
}

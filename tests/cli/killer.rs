//! Killer sets, the thorough audit, and naming mutants.

use crate::support::*;

fn open(ran: &Finished, kind: &str) -> Vec<String> {
    let rows = ran.column("kind").into_iter().zip(ran.column("status")).zip(ran.column("about"));
    rows.filter(|((its, status), _)| its == kind && status != "caught").map(|(_, about)| about).collect()
}

#[test]
fn a_killer_set_of_200_is_legal_and_leaves_nothing_open() {
    for (game, extent, ends) in [("sparrow", "wall", ["0", "4"]), ("tictactoe", "size", ["1", "30"])] {
        let desk = Desk::new();
        desk.run(&format!(
            "umpire gen {game} --family killer --count 200 --seed 3 --out-dir t && umpire validate --strict t"
        ))
        .exits(0);
        desk.run("umpire audit --thorough t --solve-timeout 0")
            .exits(0)
            .shows("no duplicate cases")
            .shows("Held-out mutants caught: ");
        let extents = desk.run("umpire solve t/01.in --format csv").column(extent);
        assert!(ends.iter().all(|end| extents.contains(&(*end).to_owned())), "{extents:?}");
    }
}

/// With this seed no climb happens on a deal that differs from the one before in its last wall tile alone.
#[test]
fn a_killer_set_of_200_meets_the_targets_that_depend_on_the_case_before() {
    Desk::new()
        .run("umpire gen sparrow --family killer --count 200 --seed 2 | umpire audit --thorough --solve-timeout 0")
        .exits(0);
}

#[test]
fn a_thorough_audit_says_what_case_to_add() {
    let desk = Desk::with("a.in", CUBE);
    desk.run("umpire audit --thorough a.in")
        .exits(1)
        .shows("\n  a game with n = 1\n")
        .shows("\n  no-rows: misses plain rows");
    let ran = desk.run("umpire audit --thorough $DATA/tictactoe/killer.in --format csv").exits(1);
    assert!(ran.out.starts_with("misreading,caught_by,first_case,first_file,status,undecided,kind,about\n"));
    assert!(open(&ran, "misreading").is_empty() && !open(&ran, "obligation").is_empty());
    assert!(
        !open(&ran, "obligation")
            .iter()
            .any(|about| about.starts_with("a game decided by a line up one pin") && !about.contains(','))
    );
}

#[test]
fn a_killer_set_keeps_to_its_extents_and_to_what_is_allowed() {
    let desk = Desk::new();
    let line = "umpire gen sparrow --family killer --count 20 --wall 2..3 --allow no-last-discard";
    let answers =
        desk.run(&format!("{line} -j 1 -o a.in && {line} -j 3 | cmp - a.in && umpire solve a.in")).exits(0).out;
    desk.run("umpire solve a.in --misread no-last-discard").prints(&answers);
    assert!(desk.run("umpire solve a.in --format csv").column("wall").iter().all(|wall| wall == "2" || wall == "3"));
    desk.run("umpire audit a.in --allow no-last-discard").exits(0);
}

/// A program that is right, except that it calls a game with n = 1 a draw.
const ONE_IS_A_DRAW: &str = r#"umpire solve --format csv | awk -F, 'NR > 1 {
    print "Instancia " $1; print $5 == 1 || $2 == "draw" ? "Empate" : $2 == "white" ? "Branco ganhou" : "Azul ganhou" }'"#;

#[test]
fn a_mutant_that_explains_all_answers_is_named_and_stress_tries_the_edges_first() {
    let desk = Desk::with("p", ONE_IS_A_DRAW);
    assert_eq!(
        desk.run(&format!("umpire grade $DATA/tictactoe/killer.in --run 'sh p' {BOOK}")).column("misreading"),
        ["size-1-is-a-draw"]
    );
    desk.run(&format!("umpire stress tictactoe --run 'sh p' -o small.in {UNTIL_IT_FAILS}"))
        .exits(1)
        .shows("WA within 20 cases")
        .shows("1 case with size 1");
    desk.put("q", "cat > fed; grep -qx 0 fed || umpire solve fed");
    desk.run(&format!("umpire stress sparrow --run 'sh q' -o small.in {UNTIL_IT_FAILS}"))
        .exits(1)
        .shows("WA within 20 cases")
        .shows("1 case with wall 0");
}

#[test]
fn a_killer_set_warns_of_a_misreading_that_its_size_cannot_catch_but_is_refused_if_too_small() {
    let desk = Desk::new();
    let made = desk.run("umpire gen tictactoe --family killer --size 30 --count 20 -o a.in").exits(0);
    assert!(made.err.contains("warning: found no case that catches turn-not-reset;"), "{}", made.err);
    desk.run("umpire audit a.in --allow turn-not-reset").exits(0);
    let refused = desk.run("umpire gen tictactoe --family killer --size 4 --count 3").exits(2);
    assert!(refused.err.contains("ask for more cases"), "{}", refused.err);
}

#[test]
fn a_killer_set_of_20_catches_memos_with_weak_keys_and_each_seed_has_its_own_deals() {
    let desk = Desk::new();
    desk.run(
        "mkdir t; for seed in 4 5; do umpire gen sparrow --family killer --count 20 --seed $seed -o t/$seed.in; done",
    )
    .exits(0);
    let left = open(&desk.run("umpire audit --thorough t/4.in --format csv --solve-timeout 0"), "obligation");
    assert!(!left.iter().any(|about| about.contains("solved wrongly with")), "{left:?}");
    desk.run("umpire audit t").exits(0).shows("no duplicate cases");
}

//! Named mistakes, hints, and the layout of tests.

use crate::support::*;

/// It gives the right answers to any input that has no blank line and no extra space.
const TIDY_ONLY: &str = r#"cat > "$TMPDIR/in$$"; if grep -qE '^$|^ |  | $' "$TMPDIR/in$$"; then exit 1; fi; umpire solve -j1 "$TMPDIR/in$$""#;

#[test]
fn every_mistake_is_listed_with_its_rule_and_can_be_played() {
    let desk = Desk::new();
    for game in ["sparrow", "tictactoe"] {
        let list = desk.run(&format!("umpire mistakes {game} --format csv")).exits(0);
        assert!(list.out.starts_with("name,does,rule\n") && list.column("name").len() > 80);
        for (name, rule) in list.column("name").iter().zip(list.column("rule")) {
            assert!(rule.ends_with('.'), "{name} has no rule");
            desk.run(&format!("umpire solve $DATA/{game}/sample.in -j1 --cache-mb 0 --misread {name}")).exits(0);
        }
    }
    desk.run("umpire mistakes sparrow").shows("never claims a Pong").shows("may claim it for a Pong");
    desk.run("umpire solve $DATA/sparrow/sample.in --misread no-such").exits(2).says("umpire mistakes");
    desk.run("umpire solve $DATA/sparrow/sample.in --misread no-pong,sides-swapped").exits(2).says("combine");
}

#[test]
fn a_mutant_sees_the_case_before_and_may_give_no_verdict() {
    let desk = Desk::with("a.in", SPARROW);
    desk.run("umpire solve a.in --misread winner-not-reset").prints("Bob win\nAlice win\nAlice win\n");
    desk.run("umpire solve a.in --misread winner-not-reset --case 3").prints("Alice win\n");
    desk.run("umpire gen tictactoe --family uniform --size 21 --count 1 | umpire solve --misread room-for-20")
        .exits(0)
        .prints("Instancia 1\ninvalid\n\n");
    desk.run("umpire solve $DATA/tictactoe/sample.in --misread no-vertical+swapped-colours").exits(0).shows("Azul");
}

#[test]
fn a_loose_set_has_the_same_cases_and_keeps_its_layout_in_batches() {
    let desk = Desk::new();
    let make = "umpire gen sparrow --family ready --count 50";
    desk.run(&format!("{make} -o tidy.in; {make} --layout loose -o loose.in")).exits(0);
    desk.run("umpire validate --strict --max-cases 50 loose.in; umpire extract loose.in --case 1.. | cmp - tidy.in")
        .exits(0);
    let loose = desk.read("loose.in");
    assert!(["\n\n", "  ", "\n ", " \n"].iter().all(|space| loose.contains(space)));

    desk.run("umpire grade loose.in -j1 --run 'tee -a fed | umpire solve'").exits(0);
    let fed = desk.read("fed");
    let cases =
        |text: &str| Vec::from_iter(text.lines().filter(|line| line.contains(char::is_alphabetic)).map(str::to_owned));
    assert!(cases(&fed) == cases(&loose) && fed.matches("\n\n").count() >= loose.matches("\n\n").count());
    desk.run("umpire gen tictactoe --count 2 --layout loose | umpire validate --strict")
        .exits(0)
        .says("allows no extra");
}

#[test]
fn stress_finds_a_parser_that_needs_a_tidy_layout_and_says_so() {
    let desk = Desk::with("tidy.sh", TIDY_ONLY);
    let ran = desk.run(&format!("TMPDIR=$PWD umpire stress sparrow --run 'sh tidy.sh' -o small.in {UNTIL_IT_FAILS}"));
    let ran = ran.exits(1).shows("1 case").shows("extra spaces and blank lines are taken out");
    assert!(!ran.out.contains("mistake") && !ran.out.contains("Best play"));
    desk.run("TMPDIR=$PWD sh tidy.sh < small.in").exits(1);
}

#[test]
fn a_guess_that_fits_only_the_first_cases_is_not_given_as_a_hint() {
    let desk = Desk::with("a.in", SPARROW);
    // On the sample, this looks like a program that always prints a tie.
    let program = "--run 'umpire solve -j1 | sed \"1,3s/.*/tie/\"' --time-limit 60";
    let ran = desk.run(&format!("umpire grade a.in {program} --feedback f")).exits(1);
    ran.shows("Judged by these 3 cases alone").shows("always-tie: always prints tie. The rule: ");
    let note = desk.run("cat f/*/note.txt").shows("the verdict is wrong").out;
    assert!(!note.contains("mistake"), "{note}");
}

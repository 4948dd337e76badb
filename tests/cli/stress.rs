use crate::support::*;

#[test]
fn a_misreading_is_found_shrunk_and_explained() {
    for (game, name, size) in
        [("sparrow", "always-tie", "1 case with wall 1"), ("tictactoe", "no-vertical", "1 case with size 2")]
    {
        let desk = Desk::new();
        let ran = desk
            .run(&format!("umpire stress {game} --run 'umpire solve --misread {name}' -o small.in {UNTIL_IT_FAILS}"))
            .exits(1);
        ran.shows(size).shows(&format!("fit the misreading {name}")).shows("The right answer to case 1 is");
        desk.run("umpire validate --strict small.in").exits(0);
        desk.run(&format!("umpire grade small.in --run 'umpire solve --misread {name}'")).exits(1);
    }
}

#[test]
fn state_left_over_from_the_case_before_shrinks_to_two_cases() {
    let desk = Desk::with(
        "p",
        "umpire solve | awk '{ if ($0 == \"tie\" && last != \"\") print last; else print; last = $0 }'",
    );
    desk.run(&format!("umpire stress sparrow --run 'sh p' -o small.in {UNTIL_IT_FAILS}"))
        .exits(1)
        .shows("2 cases with wall 1, 0");
    desk.run(&format!(
        "umpire stress tictactoe --run 'umpire solve --misread turn-not-reset' -o small.in {UNTIL_IT_FAILS}"
    ))
    .exits(1)
    .shows("2 cases with size 1, 1");
}

#[test]
fn a_crash_shrinks_to_its_case() {
    let desk = Desk::with("p", "cat > fed; if grep -qx 5 fed; then exit 9; fi; umpire solve fed");
    desk.run(&format!("umpire stress tictactoe --run 'sh p' -o small.in {UNTIL_IT_FAILS}"))
        .exits(1)
        .shows("RE within")
        .shows("1 case with size 5")
        .shows("exit code 9");
}

#[test]
fn a_right_program_passes_and_nothing_is_saved() {
    let desk = Desk::new();
    desk.run("umpire stress tictactoe --run 'umpire solve' --seconds 0.5 -o small.in").exits(0).shows("No failure in");
    assert!(desk.list("").is_empty());
}

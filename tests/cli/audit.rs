use crate::support::*;

#[test]
fn each_sparrow_misreading_gets_all_its_cases_wrong() {
    let desk = Desk::new();
    let names = desk.run("umpire audit $DATA/sparrow/misreadings --format csv").exits(0).column("misreading");
    assert_eq!(names.len(), 13);
    for name in names.iter().filter(|&name| name != "always-tie") {
        let right = std::fs::read_to_string(data(&format!("sparrow/misreadings/{name}.ans"))).unwrap();
        let wrong =
            desk.run(&format!("umpire solve $DATA/sparrow/misreadings/{name}.in --misread {name}")).exits(0).out;
        assert_eq!(right.lines().zip(wrong.lines()).filter(|(right, wrong)| right != wrong).count(), 3, "{name}");
    }
}

#[test]
fn the_killer_sets_in_data_let_nothing_through() {
    Desk::new()
        .run("umpire audit $DATA/sparrow/killer.in $DATA/tictactoe/killer.in")
        .exits(0)
        .shows("Every misreading is caught");
}

#[test]
fn a_weak_set_fails_unless_what_it_misses_is_allowed() {
    let desk = Desk::with("a.in", CUBE);
    let ran = desk.run("umpire audit a.in --format csv").exits(1);
    assert!(ran.out.starts_with("misreading,caught_by,first_case") && ran.out.contains("\nalways-draw,1,1,"));
    let missed = ran.column("misreading").into_iter().zip(ran.column("caught_by")).filter(|(_, count)| count == "0");
    desk.run(&missed.fold("umpire audit a.in".to_owned(), |line, (name, _)| format!("{line} --allow {name}"))).exits(0);
}

#[test]
fn duplicates_are_found_across_files_whatever_the_order_within_a_hand() {
    let desk = Desk::with("1.in", SPARROW);
    desk.put("2.in", with_line(SPARROW, 2, "A8 A1 A1 A1 A2 A2 A2 A3 A3 A3"));
    desk.run("umpire audit .").shows("3 cases duplicated: ./2.in case 1 repeats ./1.in case 1");
}

#[test]
fn the_turn_carries_over_from_odd_games_only() {
    let desk = Desk::with("a.in", format!("1\n1 1\n{}1\n1 1\n{CUBE}", CUBE.trim_end().strip_suffix('0').unwrap()));
    assert_eq!(
        desk.run("umpire solve a.in --misread turn-not-reset --format csv").column("verdict"),
        ["white", "blue", "blue", "white"]
    );
}

#[test]
fn cases_that_are_not_decided_are_named() {
    Desk::new()
        .run("umpire gen sparrow --family uniform --wall 96 --count 1 | umpire audit --solve-timeout 1e-9")
        .exits(3)
        .shows("not decided in time")
        .shows(": case 1");
}

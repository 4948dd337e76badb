use crate::support::*;

#[test]
fn a_deal_is_explained_to_the_winning_hand() {
    Desk::new()
        .run("umpire explain $DATA/sparrow/misreadings/no-kong.in --case 1")
        .exits(0)
        .shows("case 1 (line 2): Alice win")
        .shows("B2 B3 B3 B4 B4 B5 C7 W W W     waits for C7")
        .shows("claims W for a Kong, draws C7 (draw 2)")
        .shows("wins with [B2 B3 B4] [B3 B4 B5] [C7 C7] [W W W W, laid out]")
        .shows("  A4  tie\n")
        .shows("  W   Alice win by draw 2\n");
}

#[test]
fn a_small_cube_is_drawn_and_a_large_one_is_not() {
    let desk = Desk::with("a.in", CUBE);
    let ran = desk.run("umpire explain a.in --case 1").exits(0).shows("White completes the first line on move 3");
    assert_eq!(ran.out.matches("[W]").count(), 2);
    desk.run("umpire gen tictactoe --size 30 --count 1 | umpire explain - --case 1")
        .exits(0)
        .shows("too large to draw");
    desk.run("umpire explain a.in --case 2").exits(2).says("no case 2");
}

#[test]
fn a_deal_that_is_not_decided_says_so() {
    let line = "umpire gen sparrow --family uniform --wall 96 --seed 3 --count 1 | umpire explain - --case 1";
    let desk = Desk::new();
    desk.run(&format!("{line} --solve-timeout 0")).exits(0).shows("can force a win by draw");
    desk.run(&format!("{line} --solve-timeout 0.000000001")).exits(3).shows("not decided in time");
}

fn after(moves: &str) -> Finished {
    Desk::new().run(&format!("umpire explain $DATA/sparrow/misreadings/no-kong.in --case 1 --moves '{moves}'"))
}

#[test]
fn the_position_after_given_moves_is_explained() {
    after("W").exits(0).shows("  pass  tie\n  pong  tie\n  kong  Alice win by draw 2\n");
    after("W pass").exits(0).shows("after 2 moves: tie").shows("  C7  Alice win: seat 3 wins on it\n");
    after("W kong").exits(0).shows("wins with");
}

#[test]
fn an_illegal_move_is_refused_with_the_reason() {
    after("B9").exits(2).says("move 1: seat 1 has no B9");
    after("pong").exits(2).says("move 1: no claim is open");
    after("W A4").exits(2).says("move 2: seat 3 may claim W");
    after("A4 kong").exits(2).says("move 2");
    after("W kong A1").exits(2).says("move 3: the game is over");
    after("x").exits(2).says("`x` is not a tile");
}

#[test]
fn only_a_file_of_one_case_needs_no_case_number() {
    let desk = Desk::new();
    for game in ["sparrow", "tictactoe"] {
        let line = |count: u32| format!("umpire gen {game} --count {count} | umpire explain -");
        desk.run(&line(1)).exits(0).prints(&desk.run(&format!("{} --case 1", line(1))).out);
        desk.run(&line(2)).exits(2).prints("").says("has more than one case; --case K chooses one");
        desk.run(&format!("echo 0 | umpire explain - --game {game}")).exits(2).says("no case 1");
    }
}

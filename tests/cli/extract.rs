use crate::support::*;

#[test]
fn the_listed_cases_make_a_valid_file() {
    let desk = Desk::new();
    for game in ["sparrow", "tictactoe"] {
        desk.run(&format!("umpire gen {game} --count 6000 -o a.in")).exits(0);
        let all = desk.run("umpire solve a.in --format csv").column("verdict");
        desk.run("umpire extract a.in --case 17,3,5998..6000 -o b.in && umpire validate --strict b.in").exits(0);
        let expected = [17, 3, 5998, 5999, 6000].map(|case| all[case - 1].clone());
        assert_eq!(desk.run("umpire solve b.in --format csv").column("verdict"), expected);
        desk.run("umpire extract a.in --case 1,6001")
            .exits(2)
            .prints("")
            .says("has 6,000 cases, so there is no case 6001");
    }
    desk.run("umpire extract a.in --case 0").exits(2).says("count from 1");
    desk.run("umpire extract a.in --case 5..3").exits(2).says("backwards");
}

#[test]
fn a_bad_case_matters_only_if_it_is_listed() {
    let desk = Desk::with("a.in", with_line(SPARROW, 8, "B1"));
    let third: String = SPARROW.split_inclusive('\n').skip(11).collect();
    desk.run("umpire extract a.in --case 3").exits(0).prints(&format!("1\n{third}"));
    desk.run("umpire extract a.in --case 2").exits(2).says("case 2: seat 2's hand has 1 tile");
}

#[test]
fn a_large_copy_that_fails_leaves_every_case_before_the_fault() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family uniform --count 15000 -o a.in; sed '70002s/^/x/' a.in > b.in").exits(0);
    desk.run("umpire extract b.in --case 1.. -j 7 -o c.in").exits(2).says("case 14001");
    desk.run("head -n 70001 a.in | cmp - c.in.partial").exits(0);
}

//! `package`, and `grade --expect`.

use umpire::internals::Dice;

use crate::support::*;

/// Checks what both formats have in common, in the package `p`.
fn check_package(desk: &Desk, game: &str) {
    desk.run("umpire validate --strict p/data").exits(0);
    desk.run("umpire audit p/data").exits(0).shows("Every misreading is caught");
    desk.run("! grep -rIL . p | grep .").exits(0);
    desk.run("g++ -O1 -Wall -Werror -o validate p/input_validators/validate.cpp").exits(0);
    desk.run("for test in p/data/*/*.in; do ./validate < $test; test $? = 42 || exit 1; done").exits(0);

    let limit = if game == "sparrow" { "--wall 0..5" } else { "--size 1..3" };
    let (mut dice, pieces) =
        (Dice::new(1, 0, 0), ["", " ", "\n", "\r", "\t", "0", "1", "4", "5", "A", "E", "b", "A1 ", "0\n", "-", "\0"]);
    let mut tests = vec![Vec::new(), b"0\n".to_vec()];
    for (seed, count) in (1..).zip([1, 1, 1, 2, 2, 20, 21]) {
        let clean = desk.run(&format!("umpire gen {game} --family uniform {limit} --seed {seed} --count {count}")).out;
        for _ in 0..100 {
            // The ends of a file have rules of their own.
            let start = [dice.below(4), clean.len() - dice.below(4), dice.below(clean.len())][dice.below(6).min(2)];
            let end = clean.len().min(start + dice.below(3));
            tests.push([&clean[..start], pieces[dice.below(pieces.len())], &clean[end..]].concat().into());
        }
        tests.push(clean.into());
    }
    let largest = if game == "sparrow" {
        ["dense --wall 4", "dense --wall 5"]
    } else {
        ["uniform --size 30", "uniform --size 31"]
    };
    tests.extend(largest.map(|recipe| desk.run(&format!("umpire gen {game} --family {recipe} --count 1")).out.into()));
    tests.iter().enumerate().for_each(|(place, test)| desk.put(&format!("t/{place}.in"), test));
    let faults = desk.run(&format!("umpire validate --strict --game {game} --max-faults 1000000 t")).exits(1).out;
    let codes = desk.run(&format!("for n in $(seq 0 {}); do ./validate < t/$n.in; echo $?; done", tests.len() - 1)).out;
    for (place, code) in codes.lines().enumerate() {
        let is_faulty =
            faults.lines().any(|line| line.starts_with(&format!("t/{place}.in:")) && !line.contains(": valid"));
        assert_eq!(code, if is_faulty { "43" } else { "42" }, "{:?}", String::from_utf8_lossy(&tests[place]));
    }
    assert!(codes.matches("42").count() > 20 && codes.matches("43").count() > 200);
}

#[test]
fn a_new_sparrow_package_passes_its_own_checks() {
    let desk = Desk::new();
    desk.run("umpire package sparrow p").exits(0);
    assert!(desk.read("p/problem.yaml").contains("problem_format_version: 2025-09"));
    assert!(desk.read("p/statement/problem.en.tex").contains("\\section*{Input}"));
    check_package(&desk, "sparrow");
    desk.run("./validate tidy < p/data/sample/01.in").exits(42);
    desk.run("(cat p/data/sample/01.in; echo) | ./validate tidy").exits(43);
    desk.run("g++ -o answers p/answer_validators/validate.cpp").exits(0);
    desk.run("./answers p/data/sample/01.in < p/data/sample/01.ans").exits(42);
    desk.run("./answers p/data/sample/01.in < p/data/secret/hard-01.ans").exits(43);
    // The too slow solution takes a second or two on each of the others.
    let tests = "p/data/sample p/data/secret/killer-01.in p/data/secret/hard-01.in";
    let ran = desk.run(&format!("umpire grade {tests} --submissions p/submissions --expect")).exits(0);
    ran.shows("Every submission does what its folder says").shows("Suggested time limit: ");
    desk.run("umpire package sparrow p").exits(2).says("is not empty");
}

#[test]
fn a_legacy_sparrow_package_has_both_layouts() {
    let desk = Desk::new();
    desk.run("umpire package sparrow p --format legacy && umpire validate --strict p/data").exits(0);
    assert!(
        desk.read("p/data/secret/killer-01.in").contains("\n\n") && !desk.read("p/data/sample/01.in").contains("\n\n")
    );
}

#[test]
fn a_new_legacy_cube_package_passes_its_own_checks() {
    let desk = Desk::new();
    desk.run("umpire package tictactoe p --format legacy --seed 7").exits(0);
    assert_eq!(desk.read("p/.timelimit"), "3\n");
    assert!(desk.read("p/problem.yaml").contains("validator_flags: case_sensitive"));
    check_package(&desk, "tictactoe");
    desk.run("umpire grade p/data/secret/hard-01.in --submissions p/submissions/time_limit_exceeded --time-limit 0.5")
        .shows("TLE");
    desk.run("rm -r p/submissions/time_limit_exceeded; umpire grade p/data --submissions p/submissions --expect")
        .exits(0);
}

#[test]
fn a_package_has_no_wrong_solution_for_an_allowed_misreading() {
    let desk = Desk::new();
    desk.run("umpire package tictactoe p --allow no-kong").exits(2).says("no-kong is not a misreading of tictactoe");
    desk.run("umpire package sparrow p --allow win-by-turn-order,no-last-discard").exits(0);
    assert_eq!(desk.list("p/submissions/wrong_answer"), ["no_kong.cpp"]);
    let answers = r#"umpire solve $test --misread no-last-discard --format judge | cmp - ${test%.in}.ans"#;
    desk.run(&format!("for test in p/data/*/*.in; do {answers} || exit 1; done")).exits(0);
    desk.run("rm -r p/submissions/time_limit_exceeded").exits(0);
    desk.run("umpire grade p/data --submissions p/submissions --expect --time-limit 10").exits(0);
}

#[test]
fn each_folder_is_held_to_what_its_format_says() {
    let desk = Desk::with("p/data/secret/1.in", SPARROW);
    desk.run("umpire extract p/data/secret/1.in --case 3 -o p/data/secret/2.in").exits(0);
    desk.put("p/data/invalid_input/1.in", "junk");
    let program =
        |first: &str, second: &str| c_main(&format!("if (getchar() == '3') {{ {first} }} else {{ {second} }}"));
    let (tie, wrong, slow, crash) = (r#"puts("tie");"#, "", "for (;;);", "return 1;");
    let grade = || desk.run("umpire grade p/data --submissions p/submissions --expect");
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 0.2}");
    desk.put("p/submissions/accepted/folder/a.c", program(C_ANSWERS, tie));
    desk.put("p/submissions/run_time_error/a.c", program(C_ANSWERS, crash));
    desk.put("p/submissions/time_limit_exceeded/a.c", program(C_ANSWERS, slow));
    desk.put("p/submissions/wrong_answer/a.c", program(wrong, tie));
    grade()
        .exits(0)
        .shows("over 0.2 s of CPU time")
        .shows("Slowest submission that must finish in time: ")
        .shows("time_limit_exceeded/a.c takes over 2.000 s on p/data/secret/2.in");

    desk.run("rm -r p/submissions/time_limit_exceeded").exits(0);
    desk.put("p/submissions/run_time_error/b.c", program(wrong, crash));
    grade().exits(1).shows("run_time_error/b.c gets WA on p/data/secret/1.in");
    desk.put("p/problem.yaml", "name: Legacy");
    grade().exits(0);
    desk.put("p/submissions/accepted/b.c", "typo");
    desk.put("p/submissions/wrong_answer/b.c", program(wrong, crash));
    desk.put("p/submissions/wrong_answer/c.c", program(C_ANSWERS, tie));
    grade().exits(1).shows("accepted/b.c does not build").shows("b.c gets RE on").shows("c.c passes every test");
    desk.put("p/problem.yaml", "name: x\nlimits: [");
    grade().exits(2).says("problem.yaml:3: ");
}

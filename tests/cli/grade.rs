use crate::support::*;

#[test]
fn saved_outputs_are_paired_by_name() {
    let desk = Desk::new();
    let wrong = with_line(SPARROW_ANSWERS, 2, "=HYPERLINK(1)");
    let files = [
        ("t/1.in", SPARROW),
        ("t/sub/1.in", CUBE),
        ("t/2.in", CUBE),
        ("o/1.out", &wrong),
        ("o/sub/1.txt", CUBE_ANSWERS),
    ];
    files.into_iter().for_each(|(name, content)| desk.put(name, content));
    let ran = desk.run("umpire grade t --answers o --format csv").exits(1).says("no output for t/2.in");
    assert!(ran.out.starts_with("submission,file,case,status,expected,got\n"));
    assert_eq!(ran.column("status"), ["AC", "WA", "AC", "WA", "AC"]);
    assert_eq!(ran.column("got")[1], "'=HYPERLINK(1)");
    assert_eq!(desk.run("umpire grade t --answers o --format csv --by file").column("passed"), ["2", "0", "1"]);
    desk.run("umpire grade t --answers o").shows("t/1.in:2").shows("t/1.in, case 2: expected `");
    desk.run("umpire grade t --answers o/1.out").exits(2).says("give a folder");
    desk.run("umpire grade t/1.in --answers o/1.out -o o/1.out").exits(2).says("is the input file");
}

#[test]
fn the_judges_answers_never_stand_in_for_a_submissions() {
    let desk = Desk::new();
    for name in ["t/1", "t/2"] {
        desk.put(&format!("{name}.in"), SPARROW);
        desk.put(&format!("{name}.ans"), SPARROW_ANSWERS);
    }
    desk.run("umpire grade t --answers t").exits(0).says("own .ans files");
    for (output, folder) in [("1.out", "."), ("t/1.out", "t")] {
        desk.put(output, with_line(SPARROW_ANSWERS, 2, "x"));
        let ran = desk.run(&format!("umpire grade t --answers {folder} --format csv --by file")).exits(1);
        assert_eq!(ran.says("no output for t/2.in").column("passed"), ["2", "0"]);
    }
}

#[test]
fn a_test_that_programs_could_misread_gets_a_warning() {
    let graded = |content: &str, flags: &str| {
        Desk::with("a.in", content).run(&format!("umpire grade a.in --run 'umpire solve' {flags}")).exits(0)
    };
    let untidy = [SPARROW.to_lowercase(), on_one_line(SPARROW), format!("\u{feff}{SPARROW}"), format!("Test\n{CUBE}")];
    for content in &untidy {
        graded(content, "").says("a.in is fed to programs as it is");
    }
    assert_eq!(graded(&untidy[0], "--batch 2").err, "");
    assert_eq!(graded(&SPARROW.replace('\n', " \r\n\n"), "").err, "");
}

#[test]
fn exact_minds_white_space() {
    let desk = Desk::with("a.in", SPARROW);
    desk.put("out", SPARROW_ANSWERS.replace('\n', "\r\n"));
    desk.run("umpire grade a.in --answers out").exits(0);
    desk.run("umpire grade a.in --answers out --exact").exits(1).shows(r"\r\n");
}

#[test]
fn an_answer_file_that_disagrees_is_reported() {
    let desk = Desk::with("a.in", SPARROW);
    desk.put("a.ans", with_line(SPARROW_ANSWERS, 3, "Bob win"));
    desk.run("umpire grade a.in --run 'umpire solve'").exits(0).says("a.ans disagrees with umpire on case 3");
}

#[test]
fn a_small_file_is_fed_unchanged_and_a_large_one_in_valid_batches() {
    let odd = on_one_line(SPARROW).to_lowercase();
    let desk = Desk::with("a.in", &odd);
    desk.run("umpire grade a.in --run 'tee fed | umpire solve'").exits(0);
    assert_eq!(desk.read("fed"), odd);
    desk.run("umpire gen tictactoe --count 45 -o a.in").exits(0);
    for (flag, sizes) in [("", "20 20 5"), ("--batch 30", "30 15"), ("--batch 0", "45")] {
        let program = "cat > fed; umpire validate --strict fed | cut -d\" \" -f3 >> log; umpire solve fed";
        let ran =
            desk.run(&format!("rm -f log; umpire grade a.in -j 1 {flag} --format csv --run '{program}'")).exits(0);
        assert_eq!((on_one_line(&desk.read("log")).as_str(), ran.column("case")[44].as_str()), (sizes, "45"));
    }
}

#[test]
fn a_wrong_answer_is_traced_to_its_misreading() {
    let desk = Desk::new();
    let ran = desk.run(&format!("umpire grade $DATA/sparrow/killer.in {BOOK} --run 'umpire solve --misread honor-chow' --run 'echo x' --run false"));
    assert!(
        ran.out
            .starts_with("submission,status,passed,total,max_seconds,peak_mib,first_failure,misreading,score,reason,entry,student,student_id,points,answers_group\n")
    );
    assert_eq!(ran.column("misreading"), ["honor-chow", "", ""]);
    let published = "horizontal-only,swapped-colours,turn-not-reset";
    let ran = desk.run(&format!(
        "umpire gen tictactoe --count 70 | umpire grade {BOOK} --run 'umpire solve --misread {published}'"
    ));
    assert_eq!(ran.column("misreading"), [published.replace(',', "+")]);
}

#[test]
fn a_case_that_we_cannot_decide_is_nobodys_failure() {
    let desk = Desk::with("out", "tie\n");
    let line = "umpire gen sparrow --family uniform --wall 96 --seed 3 --count 1 | umpire grade --answers out --format csv --solve-timeout 0.000000001";
    assert_eq!(desk.run(line).exits(3).says("graded JE: case 1").column("status"), ["JE"]);
}

#[test]
fn a_command_that_cannot_start_is_our_error() {
    let desk = Desk::with("a.in", SPARROW);
    for command in ["./nowhere", "no-such-program --flag", "./a.in", "if then", "true && ./nowhere", ""] {
        desk.run(&format!("umpire grade a.in --run 'umpire solve' --run '{command}'"))
            .exits(2)
            .prints("")
            .says("cannot start");
    }
    desk.put("class/a.cpp", "");
    desk.run(&format!("PATH=/nowhere {UMPIRE} grade a.in --submissions class"))
        .exits(2)
        .prints("")
        .says("g++ is not installed");
}

/// Rust is the one compiler that is sure to be there. Each other language is graded if it is installed.
#[test]
fn a_class_is_built_and_graded_past_a_submission_that_does_not_build() {
    let desk = Desk::with("a.in", CUBE);
    let answer = "Instancia 1 Branco ganhou";
    let sources = [
        ("rustc", "1 fine.rs", format!("fn main() {{ println!(\"{answer}\") }}"), "AC"),
        ("rustc", "2 $(broken).rs", "fn main() {".to_owned(), "CE"),
        ("gcc", "3.c", format!("#include <stdio.h>\nint main() {{ puts(\"{answer}\"); }}"), "AC"),
        ("g++", "4.cpp", "int main() { return *(volatile int*)0; }".to_owned(), "RE"),
        (
            "javac",
            "5.java",
            format!(
                "\u{feff}public class Sol {{ public static void main(String[] a) {{ System.out.println(\"{answer}\"); }} }}"
            ),
            "AC",
        ),
        ("python3", "6.py", "print('Empate')".to_owned(), "WA"),
        ("python3", "7.py", "print(".to_owned(), "CE"),
    ];
    let sources: Vec<_> = sources.into_iter().filter(|(tool, ..)| has_toolchain(tool)).collect();
    sources.iter().for_each(|(_, name, source, _)| desk.put(&format!("class/{name}"), source));
    desk.put("class/notes.txt", "");
    desk.run("test ! -e class/5.java || printf '// Jo\\343o' >> class/5.java").exits(0);
    let ran = desk
        .run(&format!("umpire grade a.in --submissions class {BOOK} --save-failures kept --time-limit 60"))
        .exits(1)
        .says("notes.txt is left out");
    assert_eq!(ran.column("submission"), sources.iter().map(|source| source.1).collect::<Vec<_>>());
    assert_eq!(ran.column("status"), sources.iter().map(|source| source.3).collect::<Vec<_>>());
    assert!(desk.read("kept/02-2___broken_.rs.err").contains("error"));
}

#[test]
fn the_first_failing_run_is_saved() {
    let desk = Desk::new();
    desk.put("p", "cat > fed; echo note >&2; if cmp -s fed second; then echo oops; else umpire solve fed; fi");
    desk.run("umpire gen sparrow --count 50 -o a.in; umpire extract a.in --case 21..40 -o second").exits(0);
    desk.run("umpire grade a.in -j 1 --run 'sh p' --save-failures kept").exits(1).shows("case 21: expected");
    assert_eq!(
        ["in", "out", "err"].map(|kind| desk.read(&format!("kept/01-sh_p.{kind}"))),
        [&desk.read("second"), "oops\n", "note\n"]
    );
}

#[test]
fn the_mistake_in_a_saved_output_is_named_whether_or_not_the_test_can_be_read_again() {
    let desk = Desk::new();
    desk.run("umpire gen tictactoe --count 60 -o a.in && umpire solve a.in --misread horizontal-only -o a.out")
        .exits(0);
    desk.run("umpire grade a.in --answers a.out").exits(1).shows("horizontal-only");
    desk.run("cat a.in | umpire grade --answers a.out").exits(1).shows("horizontal-only");
}

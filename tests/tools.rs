//! The module `tools`, as another crate uses it.

use std::fs;
use std::path::Path;
use std::process::Command;

use umpire::tools::{Family, GradeOptions, Launcher, Origin, Status, TestSet, audit, generate, grade, write_test};
use umpire::tools::{Label, Labelled, Row, TestInput, label, save_set, write_set};
use umpire::{Cancel, Case, ErrorKind, Options, Problem};

const SAMPLE: &str = "data/sparrow/sample.in";

fn cancelled() -> Options {
    let (mut options, cancel) = (Options::default(), Cancel::new());
    cancel.cancel();
    options.cancel = Some(cancel);
    options
}

#[test]
fn the_example_grades_a_class() {
    let class = tempfile::tempdir().unwrap();
    let program = |answers: &str| format!("#include <stdio.h>\nint main(void) {{ puts(\"{answers}\"); }}");
    fs::write(class.path().join("ann.c"), program("Bob win Alice win tie")).unwrap();
    fs::write(class.path().join("bob.c"), program("tie tie tie")).unwrap();
    fs::write(class.path().join("eve.c"), "not C").unwrap();
    // `cargo test` builds the examples, with the same features, beside the folder that holds this test.
    let example = std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join("grade");
    assert!(example.exists(), "run `cargo test` for all targets, or add `--examples` to the build");
    let output = Command::new(example).arg(SAMPLE).arg(class.path()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "ann.c AC\nbob.c WA\neve.c CE\n", "{output:?}");
}

#[test]
fn a_gradebook_comes_as_values() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("out"), "Bob win\ntie\ntie\n").unwrap();
    let origins = [Origin::Answers(folder.path().join("out")), Origin::Answers("data/sparrow/sample.ans".into())];
    let graded =
        |tests: &[&str], options| grade(Launcher::set_up(), tests, &origins, &GradeOptions::default(), &options);
    let book = graded(&[SAMPLE], Options::default()).unwrap();
    let [wrong, right] = &book.submissions[..] else { panic!("{book:?}") };
    assert_eq!((wrong.status, wrong.passed, wrong.total, right.status), (Status::WrongAnswer, 2, 3, Status::Accepted));
    assert_eq!((&*wrong.tests[0].path, wrong.tests[0].first_failure), (Path::new(SAMPLE), Some(2)));

    assert_eq!(graded(&[SAMPLE], cancelled()).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(graded(&["missing.in"], Options::default()).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(graded(&[], Options::default()).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(graded(&["data/sparrow/sample.ans"], Options::default()).unwrap_err().line(), Some(1));
}

#[test]
fn a_generated_set_is_written_read_back_and_audited() {
    for (problem, family) in [(Problem::Sparrow, Family::Balanced), (Problem::TicTacToe, Family::Uniform)] {
        let set = TestSet::new(problem, family, 500);
        let cases: Vec<Case> = generate(&set, &Options::default()).unwrap().map(Result::unwrap).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        write_test(file.as_file(), &cases).unwrap();
        let read = umpire::cases(file.reopen().unwrap(), &Options::default()).map(Result::unwrap);
        assert!(cases.len() == 500 && read.eq(cases));
        let report = audit(&[file.path()], &Options::default()).unwrap();
        assert!(report.cases == 500 && report.misreadings[0].caught_by > 0, "{report:?}");
        assert_eq!(audit(&[file.path()], &cancelled()).unwrap_err().kind(), ErrorKind::Cancelled);
    }
    assert!(generate(&TestSet::new(Problem::TicTacToe, Family::Dense, 1), &Options::default()).is_err());
    assert!(write_test(Vec::new(), &[]).is_err());
}

#[test]
fn a_set_of_a_chosen_depth_is_the_one_that_the_command_writes() {
    let mut set = TestSet::new(Problem::Sparrow, Family::Balanced, 100);
    set.draws = Some(2..=5);
    let cases: Vec<Case> = generate(&set, &Options::default()).unwrap().map(Result::unwrap).collect();
    assert!(cases.len() == 100 && cases.iter().all(|case| matches!(case, Case::Sparrow(deal) if deal.wall_len() == 5)));
    #[cfg(feature = "cli")]
    {
        let mut file = Vec::new();
        write_test(&mut file, &cases).unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_umpire"));
        assert_eq!(file, command.args("gen sparrow --count 100 --draws 2..5".split(' ')).output().unwrap().stdout);
    }
    set.draws = Some(std::ops::RangeInclusive::new(5, 2));
    assert_eq!(generate(&set, &Options::default()).err().map(|error| error.kind()), Some(ErrorKind::Invalid));
}

#[test]
fn generating_stops_when_it_is_cancelled() {
    let (mut options, cancel) = (Options::default(), Cancel::new());
    options.cancel = Some(cancel.clone());
    let mut cases = generate(&TestSet::new(Problem::Sparrow, Family::Uniform, u64::MAX), &options).unwrap();
    assert!(cases.next().unwrap().is_ok());
    cancel.cancel();
    assert_eq!(cases.last().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_saved_set_is_labelled_in_order_on_the_workers() {
    let (set, options) = (TestSet::new(Problem::Sparrow, Family::Ready, 3000), Options::default());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("set.in.zst");
    save_set(&path, &set, &options).unwrap();
    let caller = std::thread::current().id();
    let convert = move |rows: &[Row]| {
        assert!(!rows.is_empty() && std::thread::current().id() != caller);
        rows.to_vec()
    };
    let batches = label(TestInput::Path(path), &[Label::Draws, Label::Input], &options, convert).unwrap();
    let rows: Vec<Row> = batches.flat_map(Result::unwrap).collect();

    assert!(rows.iter().map(|row| row.case).eq(1..=3000));
    let solver = umpire::Solver::new(&options).unwrap();
    for (row, case) in rows.iter().zip(generate(&set, &options).unwrap()) {
        let deal = row.labels().input.parse().unwrap();
        assert_eq!((row.verdict, row.wall, row.size), (solver.sparrow(&deal), Some(4), None));
        assert_eq!(row.labels().draws == Labelled::Empty, row.verdict == umpire::Verdict::Tie);
        assert_eq!(row.labels().moves, Labelled::Empty);
        assert_eq!(Case::Sparrow(deal), case.unwrap());
    }
}

#[test]
fn labelling_ends_at_the_first_error() {
    let sample = || TestInput::Path(SAMPLE.into());
    let last_error = |input, options| label(input, &[], &options, <[Row]>::len).unwrap().last().unwrap().unwrap_err();
    let mut going_on = Options::default();
    going_on.keep_going = true;
    let damaged = fs::read_to_string(SAMPLE).unwrap().replacen("A1", "Q9", 1);
    assert_eq!(last_error(TestInput::Reader(Box::new(std::io::Cursor::new(damaged))), going_on).case(), Some(1));
    assert_eq!(last_error(TestInput::Path("no such file".into()), Options::default()).kind(), ErrorKind::Io);
    assert_eq!(last_error(sample(), cancelled()).kind(), ErrorKind::Cancelled);
    let twice = label(sample(), &[Label::Moves, Label::Moves], &Options::default(), <[Row]>::len).unwrap_err();
    assert_eq!(twice.to_string(), "the label `moves` is named twice");
}

#[test]
fn a_written_set_has_the_generated_cases_and_a_failed_one_leaves_the_old_file() {
    let (set, options) = (TestSet::new(Problem::TicTacToe, Family::Uniform, 200), Options::default());
    let (mut streamed, mut collected) = (Vec::new(), Vec::new());
    write_set(&mut streamed, &set, &options).unwrap();
    write_test(&mut collected, &generate(&set, &options).unwrap().map(Result::unwrap).collect::<Vec<_>>()).unwrap();
    assert!(streamed == collected);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("set.in");
    fs::write(&path, "old").unwrap();
    assert_eq!(save_set(&path, &set, &cancelled()).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

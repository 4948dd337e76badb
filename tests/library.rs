//! The public library, as a user's program calls it. It builds with and without the command.

use std::collections::HashSet;
use std::io::{self, Read};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::mpsc;
use std::time::Duration;

use umpire::{
    Cancel, Case, CubeGame, Deal, DealFamily, Error, ErrorKind, Evaluation, Options, Outcome, Problem, Solver, Tile,
    Verdict,
};

const SPARROW: &str = include_str!("../data/sparrow/sample.in");
const CUBE: &str = include_str!("../data/tictactoe/sample.in");

fn options(keep_going: bool) -> Options {
    let mut options = Options::default();
    options.keep_going = keep_going;
    options
}

/// Every call of the first release, with its types. A change that stops this from compiling breaks users' programs.
#[test]
fn the_released_calls_keep_their_types_and_results() {
    fn is_shared<T: Send + Sync + std::fmt::Debug>(_: &T) {}
    fn is_sent<T: Send + std::fmt::Debug>(_: &T) {}

    let mut options = Options::default();
    let Options { threads, cache_mib, timeout, problem, keep_going, .. } = options.clone();
    assert_eq!(
        (threads, cache_mib, timeout, problem, keep_going),
        (0_usize, 64_usize, Some(Duration::from_secs(10)), None, false)
    );
    let solver: Solver = Solver::new(&options).unwrap();
    let (deal, game): (Deal, CubeGame) =
        (SPARROW.lines().skip(1).take(5).collect::<Vec<_>>().join("\n").parse().unwrap(), CUBE.parse().unwrap());
    assert_eq!((deal.wall_len(), game.size()), (2_usize, 2_usize));
    assert_eq!([solver.sparrow(&deal), solver.tictactoe(&game)], [Verdict::Bob, Verdict::White]);
    assert_eq!((deal.to_string().parse(), game.to_string().parse()), (Ok(deal.clone()), Ok(game.clone())));

    options.problem = Some(Problem::TicTacToe);
    let mut evaluation: Evaluation =
        umpire::evaluate(CUBE.trim_end().strip_suffix('0').unwrap().as_bytes(), &options).unwrap();
    let Outcome { case, verdict, winning_move, .. } = evaluation.next().unwrap().unwrap();
    assert_eq!((case, verdict, winning_move, evaluation.next()), (1_u64, Verdict::White, Some(3_u32), None));
    assert_eq!(evaluation.warnings()[0].cause(), "the final 0 is missing");

    options.problem = Some(Problem::Sparrow);
    let error: Error = umpire::evaluate(io::Cursor::new(SPARROW.replacen("A1", "X1", 1)), &options)
        .unwrap()
        .next()
        .unwrap()
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.line(), error.column(), error.case()),
        (ErrorKind::Invalid, Some(2_u64), Some(1_u64), Some(1_u64))
    );
    assert!(error.to_string().starts_with("2:1: case 1: unknown tile") && error.excerpt().unwrap().ends_with("\n^"));

    use Verdict::*;
    let verdicts = [Alice, Bob, Tie, White, Blue, Draw, Unknown];
    assert_eq!(verdicts.map(Verdict::name), ["alice", "bob", "tie", "white", "blue", "draw", "unknown"]);
    assert_eq!(
        verdicts.map(Verdict::phrase),
        ["Alice win", "Bob win", "tie", "Branco ganhou", "Azul ganhou", "Empate", "unknown"]
    );
    assert_eq!(
        verdicts.map(|verdict| (verdict.name().parse(), verdict.to_string().parse())),
        verdicts.map(|verdict| (Ok(verdict), Ok(verdict)))
    );
    is_shared(&(solver, deal, game, error, options));
    is_sent(&evaluation);
}

#[test]
fn a_bad_case_gives_one_error_however_many_faults_it_has() {
    let text = SPARROW
        .lines()
        .zip(1..)
        .map(|(line, number)| if number == 11 { "2 XX YY" } else { line })
        .collect::<Vec<_>>()
        .join("\n")
        + "\nsurplus\n";
    for (keep_going, expected) in
        [(false, &[None, Some(Some(2))][..]), (true, &[None, Some(Some(2)), None, Some(None)])]
    {
        let evaluated = umpire::evaluate(io::Cursor::new(text.clone()), &options(keep_going)).unwrap();
        let errors: Vec<_> = evaluated.map(Result::err).collect();
        assert_eq!(errors.iter().map(|error| error.as_ref().map(Error::case)).collect::<Vec<_>>(), expected);
        assert!(errors[1].as_ref().unwrap().cause().contains("`XX`"));
        assert_eq!(umpire::cases(text.as_bytes(), &options(keep_going)).map(Result::err).collect::<Vec<_>>(), errors);
    }
}

#[test]
fn a_reader_that_panics_is_not_the_end_of_the_input() {
    struct Panics;
    impl Read for Panics {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("as the test intends")
        }
    }
    for start in [&SPARROW[..200], CUBE.trim_end().strip_suffix('0').unwrap(), ""] {
        let last = umpire::evaluate(start.as_bytes().chain(Panics), &options(false)).unwrap().last().unwrap();
        assert_eq!(last.map_err(|error| error.kind()), Err(ErrorKind::Io));
    }
}

#[test]
fn generated_cases_are_read_back_from_their_text_and_their_values() {
    let deals: Vec<_> = Deal::generate(DealFamily::Dense, 0..=96, 3).unwrap().take(6000).collect();
    let text = deals.iter().fold("6000\n".to_owned(), |text, deal| text + &deal.to_string());
    assert!(
        umpire::cases(text.as_bytes(), &options(false)).eq(deals.iter().map(|deal| Deal::new(
            deal.hands(),
            deal.wall()
        )
        .map(Case::Sparrow)))
    );
    assert_eq!(deals.iter().chain(&deals).collect::<HashSet<_>>().len(), 6000);

    let games: Vec<_> = CubeGame::generate(1..=9, 3).unwrap().take(100).collect();
    let text: String = games.iter().map(ToString::to_string).collect();
    let mut cases = umpire::cases(text.as_bytes(), &options(false));
    assert!(cases.by_ref().eq(games.iter().map(|game| CubeGame::new(game.size(), game.moves()).map(Case::TicTacToe))));
    assert_eq!(cases.warnings().len(), 1);
    let evaluated = umpire::evaluate(io::Cursor::new(text.clone()), &options(false)).unwrap();
    assert!(evaluated.map(|outcome| outcome.unwrap().winning_move).eq(games.iter().map(CubeGame::winning_move)));
}

#[test]
fn values_that_break_the_rules_are_refused_with_the_cause() {
    let deal = Deal::generate(DealFamily::Uniform, 96..=96, 1).unwrap().next().unwrap();
    let tile: Tile = "e".parse().unwrap();
    let refusals = [
        (Deal::new([[tile; 10]; 4], &[]).err(), "seat 1, tile 5: fifth copy of E"),
        (Deal::new(deal.hands(), &[tile; 256]).err(), "the wall has 256 tiles"),
        (CubeGame::new(65, []).err(), "from 1 to 64"),
        (CubeGame::new(2, [(1, 257)]).err(), "move 1: pin 1 257 is out of range"),
        (CubeGame::new(2, [(1, 1)]).err(), "1 of 8 moves"),
        (CubeGame::new(1, std::iter::repeat((1, 1))).err(), "move 2: pin 1 1 is already full"),
        ("A10".parse::<Tile>().err(), "unknown tile `A10`"),
        (Deal::generate(DealFamily::Ready, 4..=97, 1).err(), "within 0..=96"),
        (CubeGame::generate(0..=4, 1).err(), "within 1..=64"),
    ];
    for (error, cause) in refusals {
        assert!(error.as_ref().is_some_and(|error| error.cause().contains(cause)), "{error:?}");
    }
}

#[test]
fn a_limit_holds_for_one_call_only() {
    let mut options = Options::default();
    options.timeout = None;
    let solver = Solver::new(&options).unwrap();
    let mut deals = Deal::generate(DealFamily::Uniform, 96..=96, 1).unwrap().take(20);
    let deal = deals.find(|deal| solver.sparrow_within(deal, Duration::ZERO) == Verdict::Unknown).unwrap();
    assert_ne!(solver.sparrow(&deal), Verdict::Unknown);
}

/// This test fails by not compiling.
#[test]
fn the_public_types_keep_their_traits() {
    fn is_shared<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + std::fmt::Debug>() {}
    fn is_value<T: Clone + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + std::fmt::Debug>() {}
    fn is_sent<T: Send + Unpin>() {}

    is_value::<(Error, ErrorKind, Options, Cancel, Outcome, Verdict, Problem)>();
    is_value::<(Case, Deal, DealFamily, Tile, CubeGame, umpire::Certificate)>();
    is_shared::<(Solver, umpire::Position, umpire::Move, umpire::Value)>();
    is_sent::<(Evaluation, umpire::Cases<'static>)>();
}

/// A reader that calls a function for each read.
struct ReadWith<F>(F);

impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for ReadWith<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0(buffer)
    }
}

#[test]
fn a_failed_read_is_the_source_of_its_error() {
    use std::error::Error as _;

    let failing = || ReadWith(|_: &mut [u8]| Err(io::Error::from_raw_os_error(5)));
    let evaluated = umpire::evaluate(failing(), &options(false)).unwrap().last().unwrap().unwrap_err();
    let read = umpire::cases(failing(), &options(false)).last().unwrap().unwrap_err();
    assert_eq!(evaluated, read);
    for error in [evaluated.clone(), evaluated, read] {
        assert_eq!(error.source().unwrap().downcast_ref::<io::Error>().unwrap().raw_os_error(), Some(5));
    }
    assert!("A10".parse::<Tile>().unwrap_err().source().is_none());
}

#[cfg(feature = "json")]
#[test]
fn serde_uses_the_names_and_keys_of_the_json_report() {
    use Verdict::*;
    for verdict in [Alice, Bob, Tie, White, Blue, Draw, Unknown] {
        let text = format!("\"{}\"", verdict.name());
        assert_eq!(serde_json::to_string(&verdict).unwrap(), text);
        assert_eq!(serde_json::from_str::<Verdict>(&text).unwrap(), verdict);
    }
    let outcome = umpire::evaluate(CUBE.as_bytes(), &options(false)).unwrap().next().unwrap().unwrap();
    assert_eq!(serde_json::to_string(&outcome).unwrap(), r#"{"case":1,"verdict":"white","winning_move":3}"#);
    let row = r#"{"case":1,"verdict":"white","error":null,"wall":null,"size":2,"winning_move":3}"#;
    assert_eq!(serde_json::from_str::<Outcome>(row).unwrap(), outcome);
}

fn cancellable(keep_going: bool) -> (Options, Cancel) {
    let cancel = Cancel::new();
    let mut options = options(keep_going);
    options.timeout = None;
    options.cancel = Some(cancel.clone());
    (options, cancel)
}

fn kinds<T>(items: impl Iterator<Item = Result<T, Error>>) -> Vec<Option<ErrorKind>> {
    items.map(|item| item.err().map(|error| error.kind())).collect()
}

#[test]
fn after_cancelling_the_next_item_is_the_last_unless_the_input_has_ended() {
    for keep_going in [false, true] {
        for (taken, rest) in [(0, &[Some(ErrorKind::Cancelled)][..]), (2, &[Some(ErrorKind::Cancelled)]), (4, &[])] {
            let (options, cancel) = cancellable(keep_going);
            let mut outcomes = umpire::evaluate(SPARROW.as_bytes(), &options).unwrap();
            let mut cases = umpire::cases(SPARROW.as_bytes(), &options);
            assert!(outcomes.by_ref().take(taken).all(|outcome| outcome.is_ok()));
            assert!(cases.by_ref().take(taken).all(|case| case.is_ok()));
            cancel.cancel();
            assert_eq!([kinds(outcomes), kinds(cases)], [rest, rest]);
        }
    }
}

#[test]
fn cancelling_ends_an_evaluation_whose_reader_blocks() {
    let (options, cancel) = cancellable(false);
    let (_keep_blocked, blocked) = mpsc::channel::<()>();
    let reader = ReadWith(move |_: &mut [u8]| {
        cancel.cancel();
        blocked.recv().map(|()| 0).map_err(io::Error::other)
    });
    assert_eq!(kinds(umpire::evaluate(reader, &options).unwrap()), [Some(ErrorKind::Cancelled)]);
}

#[test]
fn cancelling_ends_the_reading_of_endless_blank_lines() {
    let (options, cancel) = cancellable(false);
    let reader = ReadWith(move |buffer: &mut [u8]| {
        cancel.cancel();
        io::repeat(b'\n').read(buffer)
    });
    assert_eq!(kinds(umpire::cases(reader, &options)), [Some(ErrorKind::Cancelled)]);
}

#[test]
fn a_cancelled_solver_gives_up_its_searches() {
    let (options, cancel) = cancellable(false);
    let solver = Solver::new(&options).unwrap();
    let mut deals = Deal::generate(DealFamily::Uniform, 96..=96, 1).unwrap().take(20);
    let deal = deals.find(|deal| solver.sparrow_within(deal, Duration::ZERO) == Verdict::Unknown).unwrap();
    cancel.cancel();
    assert_eq!([solver.sparrow(&deal), solver.sparrow_within(&deal, Duration::MAX)], [Verdict::Unknown; 2]);
    assert_eq!(solver.prove(&deal), None);
    assert_eq!(solver.best_play(&umpire::Position::new(&deal)), None);
}

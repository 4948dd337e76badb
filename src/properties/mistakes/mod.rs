//! Each named mistake gives the answers that its description promises.
//!
//! Students are told these names. So each game has a second solver here, written the way a contestant would write it,
//! with a switch for each name. That solver shares no code with the mutants, which are umpire's own models of the
//! mistakes. A new mutant needs a switch in that solver, and a case in the game's `mistakes.in` that the mutant gets
//! wrong.
//!
//! Of the earlier cases, a mutant sees only the previous one and the totals of cases and tokens, so the solvers here
//! use no more. A mutant that stands for a crash or for misread input gives no verdict on the case where the trouble
//! starts, and later cases are not modelled.

mod cube;
mod sparrow;

use std::collections::BTreeSet;

use super::{plain_parser, support};
use crate::game_core::{Context, Dice, Game, Role, Situation, Worlds};
use crate::{CubeGame, Deal};

/// What a program with the named mistake prints for the last of some cases, or `None` if it prints no verdict.
type PlainSolver = fn(&str, &[String]) -> Option<&'static str>;

/// The game's named mistakes. Each is a *world*: a bit of [`Worlds`], numbered by its index in the catalogue.
fn named_mistakes(game: &dyn Game) -> Worlds {
    game.catalogue().with_roles(&[Role::Misreading, Role::Mutant, Role::HeldOut])
}

/// The mistakes that only cases of some sizes can show.
fn limited_by_size(game: &dyn Game) -> Worlds {
    named_mistakes(game).iter().filter(|&world| game.catalogue().targets[world].extents != (0..=u8::MAX)).collect()
}

/// Which positions collide in a faulty memo depends on the order of the search, and no description fixes that order.
/// Two programs with such a mistake need not fail the same cases, so they are only required to share a wrong verdict.
fn depends_on_search_order(name: &str) -> bool {
    name.starts_with("memo-of-") || name.starts_with("memo-without-")
}

/// Checks that each `wanted` mutant answers every case of one input as the plain solver does with the same mistake,
/// unless the mistake depends on the search order. Also checks that on some case the two give the same wrong answer.
fn check(game: &dyn Game, wanted: Worlds, plain: PlainSolver, cases: &[String], records: &[Vec<u8>]) {
    let targets = &game.catalogue().targets;
    let mut never_wrong: BTreeSet<&str> = wanted.iter().map(|world| &*targets[world].name).collect();
    let mut disagreements = Vec::new();
    for (number, situation) in (1..).zip(Situation::of_all(records)) {
        let right = plain("", &cases[..number]);
        let solved = game.solve(situation.record, &mut Context::default()).unwrap();
        assert_eq!(right, Some(solved.verdict.phrase()), "case {number}, without a mistake");
        let answers = game.answers(situation, wanted, &mut Context::default());
        for world in wanted.iter() {
            let target = &targets[world];
            let verdict_index =
                answers.given.iter().position(|worlds| worlds.has(world)).expect("there is no time limit");
            let given = game.verdicts().get(verdict_index).map(|verdict| verdict.phrase());
            let played = if target.extents.contains(&solved.extent) { given } else { right };
            let described = plain(&target.name, &cases[..number]);
            if played == described && played != right {
                never_wrong.remove(&*target.name);
            }
            if played != described && !depends_on_search_order(&target.name) {
                let (name, about) = (&target.name, &target.about);
                disagreements
                    .push(format!("case {number}: {name} gives {played:?}, but \"{about}\" gives {described:?}"));
            }
        }
    }
    assert!(
        disagreements.is_empty() && never_wrong.is_empty(),
        "{}\nthese names lack a switch, or a case that both solvers get wrong: {never_wrong:?}",
        disagreements.join("\n")
    );
}

fn check_cubes(wanted: Worlds, cases: &[String]) {
    let records: Vec<_> = cases.iter().map(|case| case.parse::<CubeGame>().unwrap().record().to_vec()).collect();
    check(support::cube(), wanted, cube::answer, cases, &records);
}

/// A game in which White fills one pin at once. All other moves are in a seeded random order.
fn won_up_a_pin(n: usize, pin: (usize, usize)) -> String {
    let pins = (1..=n).flat_map(|i| (1..=n).map(move |j| (i, j)));
    let mut moves = pins.filter(|&other| other != pin).collect::<Vec<_>>().repeat(n);
    Dice::new(1, 0, 0).shuffle(&mut moves);
    (0..n).for_each(|ball| moves.insert(2 * ball, pin));
    moves.iter().fold(n.to_string(), |text, (i, j)| text + &format!(" {i} {j}"))
}

#[test]
fn sparrows_mistakes_do_what_their_descriptions_say() {
    let game = support::sparrow();
    let check_deals = |wanted: Worlds, text: &str| {
        let cases = plain_parser::cases(true, text).unwrap();
        let records: Vec<_> = cases.iter().map(|case| case.parse::<Deal>().unwrap().record()).collect();
        check(game, wanted, sparrow::answer, &cases, &records);
    };
    // Two different hands of one seat get the same sum only after the seat has discarded twice, which is rare with a
    // short wall. A long wall is too slow to play with every mistake, so `memo-of-sums` has a deal of its own.
    let sums_world = game.catalogue().targets.iter().position(|target| target.name == "memo-of-sums").unwrap();
    let long_deal = "1
        C5 C5 C5 C5 B5 B5 B5 B5 C9 A1
        B2 B2 B2 A8 A7 A6 A8 A8 A3 A1
        B8 B8 B8 B8 C4 C4 C4 C4 N N
        C1 C1 C1 C1 0 0 0 0 C7 A7
        6 A9 A7 A3 A5 A9 A1";
    check_deals(Worlds::only(sums_world), long_deal);
    check_deals(named_mistakes(game) & !Worlds::only(sums_world), include_str!("../../../data/sparrow/mistakes.in"));
}

#[test]
fn the_cubes_mistakes_do_what_their_descriptions_say() {
    let cases = plain_parser::cases(false, include_str!("../../../data/tictactoe/mistakes.in")).unwrap();
    check_cubes(named_mistakes(support::cube()) & !limited_by_size(support::cube()), &cases);
}

/// These games are built here, because as a file they would have over 100,000 lines.
#[test]
fn the_cubes_mistakes_about_size_start_at_the_sizes_that_they_name() {
    let sizes = [1, 2, 3, 16, 17, 20, 21, 22, 29, 30];
    let cases = sizes.map(|n| [won_up_a_pin(n, (1, 1)), won_up_a_pin(n, (n, n))]);
    check_cubes(limited_by_size(support::cube()), cases.as_flattened());
}

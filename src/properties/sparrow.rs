//! Sparrow's tuned search against plainer searches, and against itself under symmetries and any state of the cache.
//! Also checks that the lines that `explain` shows are best play.

use std::sync::LazyLock;

use proptest::prelude::*;

use super::support::*;
use crate::cache::Cache;
use crate::game_core::Family::{Dense, Killer, Ready, Uniform};
use crate::game_core::{Context, Dice, Method, Misreadings, Preceding};
use crate::games::sparrow::explain::best_play::{Valuation, best_play};
use crate::games::sparrow::rules::{DEALT, Side, Table, Tile, record_of};
use crate::games::sparrow::search::solve::{self, search_fully, winner};
use crate::games::sparrow::search::{Question, Reply, Search, SearchRoot};
use crate::{Deal, Verdict};

/// Two caches that all the tests share, so they stay warm from one deal to the next.
static CACHES: LazyLock<[Cache; 2]> = LazyLock::new(|| [8 << 20, 24 << 10].map(|bytes| Cache::new(bytes).unwrap()));

fn solve(record: &[u8], mut context: Context<'_>) -> Verdict {
    sparrow().solve(record, &mut context).unwrap().verdict
}

/// The tuned search, on a budget that a few long deals exceed.
fn solve_on_budget(record: &[u8], cache: Option<&Cache>) -> Verdict {
    solve(record, Context { cache, node_limit: Some(30_000), ..Context::default() })
}

/// Solves with the full search alone, which is the only search that uses the cache.
fn solve_with_full_search(record: &[u8], cache: &Cache, node_limit: u64) -> Verdict {
    let deal = Deal::from_record(record).unwrap();
    let context = &mut Context { cache: Some(cache), node_limit: Some(node_limit), ..Context::default() };
    search_fully(&SearchRoot::of(&deal), deal.wall(), context).map_or(Verdict::Unknown, solve::verdict_of)
}

/// Asserts that two verdicts are equal. An undecided deal proves nothing, so it is rejected as a test input. Too many
/// rejections fail the test.
fn assert_agree(first: Verdict, second: Verdict) -> Result<(), TestCaseError> {
    prop_assume!(first != Verdict::Unknown && second != Verdict::Unknown);
    prop_assert_eq!(first, second);
    Ok(())
}

fn verdict_of(found: Option<(Side, usize)>) -> Verdict {
    found.map_or(Verdict::Tie, |(side, _)| side.verdict())
}

fn tiles(record: &[u8]) -> Vec<Tile> {
    [&record[..DEALT], &record[DEALT + 1..]].concat().into_iter().map(|code| Tile::from_code(code).unwrap()).collect()
}

proptest! {
    #![proptest_config(seeded(1200))]

    #[test]
    fn the_search_agrees_with_the_reference(record in records(sparrow(), &[Uniform, Ready, Ready, Killer, Dense], 0..=4)) {
        let expected = solve(&record, Context { method: Method::Reference, ..Context::default() });
        prop_assert_eq!(solve(&record, Context::default()), expected);
        prop_assert_eq!(sparrow().misread(&record, Misreadings::default(), Preceding::default(), &mut Context::default()), Some(expected));
    }

    /// The solver of the misreadings, with no misreading chosen, is a plain search that can handle longer walls than
    /// the reference can.
    #[test]
    fn the_search_agrees_with_a_plain_one_on_longer_walls(record in records(sparrow(), &[Ready, Ready, Killer, Dense], 5..=8)) {
        let mut context = Context { node_limit: Some(40_000), ..Context::default() };
        let expected = sparrow().misread(&record, Misreadings::default(), Preceding::default(), &mut context).unwrap();
        let found = solve(&record, Context { cache: Some(&CACHES[0]), ..Context::default() });
        assert_agree(found, expected)?;
    }

    /// The shortcuts are the two bounds and the quick search. The horizon is the number of wall tiles that may be
    /// drawn.
    #[test]
    fn the_shortcuts_agree_with_the_full_search(record in records(sparrow(), &[Uniform, Ready, Dense, Dense], 1..=10)) {
        let deal = Deal::from_record(&record).unwrap();
        for horizon in 1..=deal.wall_len() {
            let wall = &deal.wall()[..horizon];
            let context = &mut Context { cache: Some(&CACHES[0]), ..Context::default() };
            let mut search = Search::new(SearchRoot::of(&deal), wall, false, context);
            let wins = |&attacker: &Side| search.ask(Question { attacker, horizon: horizon as u8 }, u64::MAX) == Ok(Some(Reply::Wins(attacker)));
            let expected = [Side::Alice, Side::Bob].into_iter().find(wins);
            prop_assert_eq!(winner(&SearchRoot::of(&deal), wall, &mut Context::default()), Ok(expected));
        }
    }

    #[test]
    fn symmetries_change_no_verdict(record in records(sparrow(), &[Uniform, Ready, Dense], 0..=30), seed: u64) {
        let mut dice = Dice::new(seed, 0, 0);
        let (mut suits, mut honors) = ([0, 1, 2], [27, 28, 29, 30, 31, 32, 33]);
        dice.shuffle(&mut suits);
        dice.shuffle(&mut honors);
        let mirrored = [(); 3].map(|()| dice.below(2) == 0);
        let rename = |tile: Tile| match (tile.index() / 9, tile.index() % 9) {
            (3, honor) => Tile::from_index(honors[honor]),
            (suit, rank) => Tile::from_index(9 * suits[suit] + if mirrored[suit] { 8 - rank } else { rank }),
        };
        let renamed = record_of(&tiles(&record).into_iter().map(rename).collect::<Vec<_>>());
        assert_agree(solve_on_budget(&record, Some(&CACHES[0])), solve_on_budget(&renamed, Some(&CACHES[0])))?;
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_state_of_the_cache_changes_a_verdict(record in records(sparrow(), &[Uniform, Ready, Dense], 6..=40), limit in 0..3000u64) {
        let expected = solve_on_budget(&record, None);
        let cold = Cache::new(1 << 16).unwrap();
        for cache in [&cold, &CACHES[0], &CACHES[1]] {
            // An abandoned search leaves only proofs behind.
            let abandoned = solve_with_full_search(&record, cache, limit);
            for found in [abandoned].into_iter().filter(|&found| found != Verdict::Unknown).chain([(); 2].map(|()| solve_with_full_search(&record, cache, 30_000))) {
                assert_agree(found, expected)?;
            }
        }
    }

    /// Each deal is a slight change of the one before, so its search looks up the cache entries of earlier deals.
    #[test]
    fn entries_hold_across_similar_deals(record in records(sparrow(), &[Ready, Dense], 8..=12), seed: u64) {
        let mut record = record;
        let mut dice = Dice::new(seed, 0, 0);
        for _ in 0..6 {
            assert_agree(solve_with_full_search(&record, &CACHES[0], 30_000), solve_on_budget(&record, None))?;
            let wall = &mut record[DEALT + 1..];
            wall.swap(dice.below(wall.len()), wall.len() - 1);
            record = sparrow().mutate(&record, &mut dice);
        }
    }

    #[test]
    fn a_win_on_a_prefix_of_the_wall_is_the_same_win_on_the_whole(record in records(sparrow(), &[Uniform, Ready, Dense], 96..=96), len in 0..30usize) {
        let on_prefix = solve_on_budget(&record_of(&tiles(&record)[..DEALT + len]), Some(&CACHES[0]));
        if on_prefix != Verdict::Tie {
            assert_agree(on_prefix, solve_on_budget(&record, None))?;
        }
    }

    #[test]
    fn an_explained_line_is_best_play_to_the_verdict(record in records(sparrow(), &[Ready, Killer, Dense], 0..=3)) {
        let deal: Deal = text_of(sparrow(), &record).parse().unwrap();
        let mut table = Table::new(&deal);
        let context = &mut Context::default();
        let found = Valuation::new(table, 0).finish(context).unwrap();
        for step in best_play(table, found, context).unwrap() {
            prop_assert_eq!(table.solve(context), Ok(verdict_of(found)));
            table = table.play(step).expect("a legal move");
        }
        prop_assert_eq!(table.mover(), Err(verdict_of(found)));
    }

    #[test]
    fn a_long_explained_line_reaches_the_verdict_on_the_promised_draw(record in records(sparrow(), &[Ready, Uniform], 30..=30)) {
        let deal: Deal = text_of(sparrow(), &record).parse().unwrap();
        let table = Table::new(&deal);
        let context = &mut Context { cache: Some(&CACHES[0]), node_limit: Some(30_000), ..Context::default() };
        if let Ok(found) = Valuation::new(table, 0).finish(context) && let Ok(line) = best_play(table, found, context) {
            let end = line.into_iter().try_fold(table, Table::play).expect("legal moves");
            prop_assert_eq!(end.mover(), Err(verdict_of(found)));
            prop_assert_eq!(30 - end.wall.len(), found.map_or(30, |(_, draws)| draws));
        }
    }
}

/// The properties above skip a deal that is not decided, so this test shows that few deals are undecided.
#[test]
fn most_whole_deals_are_decided_within_the_budget() {
    let decided = (0..100).filter(|&case| {
        solve_on_budget(&sparrow().sample(Uniform, 96, &mut Dice::new(1, 0, case)), None) != Verdict::Unknown
    });
    assert!(decided.count() >= 75);
}

/// The threads share a small cache, and work on the same deals, so they read and replace each other's proofs.
#[test]
fn threads_that_share_a_cache_change_no_verdict() {
    let deals: Vec<_> = (0..300).map(|case| sparrow().sample(Uniform, 96, &mut Dice::new(2, 0, case))).collect();
    let expected: Vec<_> = deals.iter().map(|deal| solve_on_budget(deal, None)).collect();
    let cache = Cache::new(1 << 20).unwrap();
    let hits = std::sync::atomic::AtomicU64::new(0);
    let solve_all = || {
        for (deal, &expected) in deals.iter().zip(&expected).filter(|(_, verdict)| **verdict != Verdict::Unknown) {
            let mut context = Context { cache: Some(&cache), ..Context::default() };
            assert_eq!(sparrow().solve(deal, &mut context).unwrap().verdict, expected);
            hits.fetch_add(context.effort.hits, std::sync::atomic::Ordering::Relaxed);
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(solve_all)));
    assert!(hits.into_inner() > 1000);
}

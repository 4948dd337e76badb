//! Why a deal has its verdict, in words.

use std::fmt::Display;

use super::best_play::{best_play, verdict_of, winner};
use crate::game::{Context, Explain, Stopped, Verdict};
use crate::games::sparrow::Sparrow;
use crate::games::sparrow::rules::{BySeat, COPIES, Counts, Deal, Move, Phase, Seat, Table, Tile};

const WALL_TILES_PER_LINE: usize = 20;

fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

fn named(seat: Seat) -> String {
    format!("{seat} ({:?})", seat.side())
}

fn waits(hand: Counts) -> String {
    let tiles = spaced(Tile::all().filter(|&tile| hand.of(tile) < COPIES && hand.with(tile).wins()));
    if tiles.is_empty() { "no wait".to_owned() } else { format!("waits for {tiles}") }
}

fn hands(table: &Table<'_>) -> Vec<String> {
    let hand = |seat: Seat| {
        format!("  {:<15} {:<30} {}", named(seat), spaced(table.hands[seat].tiles()), waits(table.hands[seat]))
    };
    let rows: Vec<_> = table.wall.chunks(WALL_TILES_PER_LINE).map(spaced).collect();
    let wall = if rows.is_empty() { "empty".to_owned() } else { rows.join(&format!("\n{:18}", "")) };
    Seat::ALL.map(hand).into_iter().chain([format!("  {:<15} {wall}", "wall")]).collect()
}

/// A line for each turn, and the winning hand.
fn narrate(mut table: Table<'_>, moves: &[Move]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut laid_out: BySeat<Vec<String>> = BySeat::default();
    let mut last: Option<(Seat, Move)> = None;
    for &step in moves {
        let (Ok(seat), Some(next)) = (table.mover(), table.play(step)) else { break };
        let deed = match (step, table.phase) {
            (Move::Discard(tile), _) => format!("discards {tile}"),
            (Move::Pass, Phase::Claim { tile, .. }) => format!("could claim {tile}, and lets it pass"),
            (claim, Phase::Claim { tile, .. }) => {
                laid_out[seat].push(spaced(vec![tile; if claim == Move::Kong { 4 } else { 3 }]));
                format!("claims {tile} for a {claim:?}")
            }
            _ => table.wall.first().map_or("finds the wall empty: a tie".to_owned(), |tile| format!("draws {tile}")),
        };
        match lines.last_mut().filter(|_| last.is_some_and(|(mover, step)| mover == seat && step != Move::Pass)) {
            Some(line) => *line += &format!(", {deed}"),
            None => lines.push(format!("  {:<15} {deed}", named(seat))),
        }
        (table, last) = (next, Some((seat, step)));
    }
    if let Phase::Won(seat) = table.phase
        && let Some((sets, pair)) = table.hands[seat].split()
    {
        let how = if let Some((_, Move::Discard(tile))) = last { format!("wins on {tile}") } else { "wins".to_owned() };
        let concealed = sets.into_iter().map(spaced).chain([spaced([pair; 2])]).map(|set| format!("[{set}]"));
        let sets = concealed.chain(laid_out[seat].iter().map(|set| format!("[{set}, laid out]")));
        lines.push(format!("  {:<15} {how} with {}", named(seat), spaced(sets)));
    }
    lines
}

/// The verdict after each discard that is open to seat 1.
fn first_discards<'c>(start: &Table<'_>, context: &dyn Fn(u32) -> Context<'c>) -> Vec<String> {
    let Some(table) = start.play(Move::Draw).filter(|table| table.mover().is_ok()) else {
        return vec![format!(
            "Seat 1 never discards: {}.",
            if start.wall.is_empty() { "the wall is empty" } else { "it wins on its draw" }
        )];
    };
    let mut lines = vec![format!("Seat 1's discards, after it draws {}:", start.wall[0])];
    let tiles: Vec<Tile> = table.hands[Seat::FIRST].kinds().collect();
    for (tile, next) in tiles.iter().filter_map(|&tile| Some((tile, table.play(Move::Discard(tile))?))) {
        let value = match (next.phase, winner(&next, &mut context(tiles.len() as u32))) {
            (Phase::Won(seat), _) => format!("{}: {seat} wins on it", seat.side().verdict()),
            (_, Ok(Some((side, draws)))) => format!("{} by draw {}", side.verdict(), draws + 1),
            (_, Ok(None)) => Verdict::Tie.to_string(),
            (_, Err(Stopped)) => "unknown: not decided in time".to_owned(),
        };
        lines.push(format!("  {tile:<3} {value}"));
    }
    lines
}

impl Explain for Sparrow {
    fn explain<'c>(&self, record: &[u8], context: &dyn Fn(u32) -> Context<'c>) -> Option<(Verdict, String)> {
        let deal = Deal::from_record(record)?;
        let table = Table::new(&deal);
        let mut parts = vec![hands(&table)];
        let found = winner(&table, &mut context(1));
        if let Ok(winner) = found {
            let heading = match winner {
                Some((side, draws)) => format!("Best play ({side:?} can force a win by draw {draws}, and no sooner):"),
                None => "Best play (neither side can force a win):".to_owned(),
            };
            let moves = best_play(table, winner, &mut context(1));
            let turns = moves.map_or_else(|_| vec!["  not found in time".to_owned()], |moves| narrate(table, &moves));
            parts.extend([[vec![heading], turns].concat(), first_discards(&table, context)]);
        } else {
            parts.push(vec!["The deal was not decided in time; --solve-timeout allows more.".to_owned()]);
        }
        let text = parts.iter().map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n");
        Some((found.map_or(Verdict::Unknown, verdict_of), text))
    }
}

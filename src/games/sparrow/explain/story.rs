//! Why a deal has its verdict, in words.

use std::fmt::Display;

use super::best_play::{Valuation, Value, best_play, values, with_half_the_time};
use super::position::{Move, Position};
use crate::game_core::{Context, Explain, Verdict};
use crate::games::sparrow::Sparrow;
use crate::games::sparrow::rules::{BySeat, COPIES, Deal, Phase, Seat, Step, Table, Tile, TileCounts};

const WALL_TILES_PER_LINE: usize = 20;

fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

fn named(seat: Seat) -> String {
    format!("{seat} ({:?})", seat.side())
}

fn waits(hand: TileCounts) -> String {
    if hand.size() % 3 == 2 {
        return if hand.wins() { "has won" } else { "has to discard" }.to_owned();
    }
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

/// Describes a game in words, with a line for each turn.
struct Narrator<'a> {
    table: Table<'a>,
    wall_len: usize,
    laid_out: BySeat<Vec<String>>,
    last: Option<(Seat, Step)>,
}

impl<'a> Narrator<'a> {
    fn valuation(&self, table: Table<'a>) -> Valuation<'a> {
        Valuation::new(table, self.wall_len - table.wall.len())
    }

    /// Plays `steps`, and returns the lines that describe them. Each claim that a seat declines is added to `declined`,
    /// with the index of its line and the table that it would lead to.
    fn tell(&mut self, steps: &[Step], declined: &mut Vec<(usize, Step, Table<'a>)>) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for &step in steps {
            let table = self.table;
            let (Ok(seat), Some(next)) = (table.mover(), table.play(step)) else { break };
            let deed = match (step, table.phase, table.wall.first()) {
                (Step::Discard(tile), ..) => format!("discards {tile}"),
                (Step::Pass, Phase::Claim { tile, .. }, _) => {
                    declined.extend(
                        [Step::Pong, Step::Kong]
                            .into_iter()
                            .filter_map(|claim| Some((lines.len(), claim, table.play(claim)?))),
                    );
                    format!("could claim {tile}, and lets it pass")
                }
                (claim, Phase::Claim { tile, .. }, _) => {
                    self.laid_out[seat].push(spaced(vec![tile; if claim == Step::Kong { 4 } else { 3 }]));
                    format!("claims {tile} for a {claim:?}")
                }
                (.., Some(tile)) => format!("draws {tile} (draw {})", self.wall_len - next.wall.len()),
                (.., None) => "finds the wall empty: a tie".to_owned(),
            };
            match lines
                .last_mut()
                .filter(|_| self.last.is_some_and(|(mover, step)| mover == seat && step != Step::Pass))
            {
                Some(line) => *line += &format!(", {deed}"),
                None => lines.push(format!("  {:<15} {deed}", named(seat))),
            }
            (self.table, self.last) = (next, Some((seat, step)));
        }
        lines.extend(self.win());
        lines
    }

    /// The line for the winning hand, if the game has been won.
    fn win(&self) -> Option<String> {
        let Phase::Won(seat) = self.table.phase else { return None };
        let (sets, pair) = self.table.hands[seat].split()?;
        let how =
            if let Some((_, Step::Discard(tile))) = self.last { format!("wins on {tile}") } else { "wins".to_owned() };
        let concealed = sets.into_iter().map(spaced).chain([spaced([pair; 2])]).map(|set| format!("[{set}]"));
        let sets = concealed.chain(self.laid_out[seat].iter().map(|set| format!("[{set}, laid out]")));
        Some(format!("  {:<15} {how} with {}", named(seat), spaced(sets)))
    }
}

/// A move's value, given the table just after it.
fn describe_value(after: &Table<'_>, value: Value) -> String {
    match (after.phase, value.verdict, value.by_draw) {
        (Phase::Won(seat), verdict, _) => format!("{verdict}: {seat} wins on it"),
        (_, Verdict::Unknown, _) => "unknown: not decided in time".to_owned(),
        (_, verdict, Some(draw)) => format!("{verdict} by draw {draw}"),
        (_, verdict, None) => verdict.to_string(),
    }
}

fn choices_heading(position: &Position, deal: &Deal) -> String {
    match (position.table().phase, position.steps().len()) {
        (Phase::Discard(_), 1) => format!("Seat 1's discards, after it draws {}:", deal.wall()[0]),
        (Phase::Discard(seat), _) => format!("Seat {}'s discards:", seat.index() + 1),
        (Phase::Claim { seat, tile, .. }, _) => format!("Seat {}'s choices on {tile}:", seat.index() + 1),
        (Phase::Tie, _) => "Seat 1 never discards: the wall is empty.".to_owned(),
        _ => "Seat 1 never discards: it wins on its draw.".to_owned(),
    }
}

/// Returns the verdict of the narrator's table and the paragraphs that explain it: a line of best play, and the value
/// of each choice in `position`.
fn analyse<'a>(
    mut narrator: Narrator<'a>,
    position: &'a Position,
    deal: &Deal,
    context: &mut Context<'_>,
) -> (Verdict, Vec<Vec<String>>) {
    let start = narrator.table;
    let here = position.table();
    let mut valuation = narrator.valuation(start);
    // Finding the verdict may use all of the time. Finding the fewest draws, and then the line of play, may each use
    // half of the time that is left.
    let found = valuation.finish(&mut with_half_the_time(context));
    let found = if valuation.value.verdict == Verdict::Unknown { valuation.finish(context) } else { found };
    let Value { verdict, by_draw } = valuation.value;
    if verdict == Verdict::Unknown {
        return (verdict, vec![vec!["The deal was not decided in time; --solve-timeout allows more.".to_owned()]]);
    }
    let heading = match by_draw {
        _ if verdict == Verdict::Tie => "Best play (neither side can force a win):".to_owned(),
        Some(draw) => format!("Best play ({verdict:?} can force a win by draw {draw}, and no sooner):"),
        None => format!("Best play ({verdict:?} can force a win):"),
    };
    let steps = found.and_then(|found| best_play(start, found, &mut with_half_the_time(context)));
    let mut declined = Vec::new();
    let mut turns =
        steps.map_or_else(|_| vec!["  not found in time".to_owned()], |steps| narrator.tell(&steps, &mut declined));

    let choices: Vec<_> =
        here.moves().into_iter().filter_map(|step| Some((Move::of(step)?, here.play(step)?))).collect();
    let tables = choices.iter().map(|choice| choice.1).chain(declined.iter().map(|claim| claim.2));
    let values = values(tables.map(|table| narrator.valuation(table)).collect(), context);
    for ((line, claim, table), &value) in declined.iter().zip(&values[choices.len()..]) {
        turns[*line] += &format!(" (a {claim:?}: {})", describe_value(table, value));
    }
    let width = if matches!(here.phase, Phase::Claim { .. }) { 5 } else { 3 };
    let listed = choices
        .iter()
        .zip(values)
        .map(|((choice, table), value)| format!("  {choice:<width$} {}", describe_value(table, value)));
    (
        verdict,
        vec![[vec![heading], turns].concat(), [choices_heading(position, deal)].into_iter().chain(listed).collect()],
    )
}

impl Explain for Sparrow {
    fn legend(&self) -> &'static str {
        "\nA hand \"waits for\" the tiles that would complete it, and has \"no wait\" if no single tile would.\n\
         \"Draw 2\" is the second tile that is taken from the wall. So a \"win by draw 2\" is a win, not a tie, that\n\
         comes before a third tile is taken.\n"
    }

    fn explain(&self, record: &[u8], moves: &[&str], context: &mut Context<'_>) -> Result<(Verdict, String), String> {
        let deal = Deal::from_record(record).ok_or("the case breaks the rules")?;
        let mut position = Position::new(&deal);
        for (number, word) in (1..).zip(moves) {
            word.parse()
                .and_then(|choice| position.play(choice))
                .map_err(|error| format!("--moves: move {number}: {error}"))?;
        }
        let mut narrator =
            Narrator { table: Table::new(&deal), wall_len: deal.wall_len(), laid_out: BySeat::default(), last: None };
        let mut parts = Vec::new();
        if !moves.is_empty() {
            parts
                .push([vec!["The moves given:".to_owned()], narrator.tell(position.steps(), &mut Vec::new())].concat());
        }
        parts.push(hands(&narrator.table));
        let (verdict, analysis) = narrator
            .table
            .mover()
            .map_or_else(|verdict| (verdict, Vec::new()), |_| analyse(narrator, &position, &deal, context));
        Ok((
            verdict,
            parts.into_iter().chain(analysis).map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n"),
        ))
    }
}

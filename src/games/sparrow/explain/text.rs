//! A deal's [`Story`] in words. The page uses the same phrases.

use std::fmt::{self, Display};

use super::best_play::Value;
use super::position::Move;
use super::story::{Choice, Deed, Event, Scene, Story, Win};
use crate::game_core::Verdict;
use crate::games::sparrow::rules::{Phase, Seat};

const WALL_TILES_PER_LINE: usize = 20;

pub const LEGEND: &str = "\nA hand \"waits for\" the tiles that would complete it, and has \"no wait\" if no single tile would.\n\
     \"Draw 2\" is the second tile that is taken from the wall. So a \"win by draw 2\" is a win, not a tie, that\n\
     comes before a third tile is taken.\n";
pub const NOT_DECIDED: &str = "The deal was not decided in time; --solve-timeout allows more.";

fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// A seat with its side, such as "seat 1 (Alice)".
pub fn named(seat: Seat) -> String {
    format!("{seat} ({:?})", seat.side())
}

/// The tiles that would complete a seat's hand, in words. For a seat with an extra tile, it says instead that the seat
/// has won or has to discard.
pub fn waits(scene: &Scene, seat: Seat) -> String {
    let hand = scene.hands[seat];
    if hand.size() % 3 == 2 {
        return if hand.wins() { "has won" } else { "has to discard" }.to_owned();
    }
    let tiles = spaced(scene.waits(seat));
    if tiles.is_empty() { "no wait".to_owned() } else { format!("waits for {tiles}") }
}

impl Display for Deed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Draw(tile, number) => write!(f, "draws {tile} (draw {number})"),
            Self::FindWallEmpty => write!(f, "finds the wall empty: a tie"),
            Self::Discard(tile) => write!(f, "discards {tile}"),
            Self::Answer(Move::Pass, tile) => write!(f, "could claim {tile}, and lets it pass"),
            Self::Answer(claim, tile) => write!(f, "claims {tile} for a {claim:?}"),
        }
    }
}

pub fn win_phrase(win: &Win) -> String {
    win.discard.map_or_else(|| "wins".to_owned(), |tile| format!("wins on {tile}"))
}

/// What a move leads to. `None` if its value was not asked for.
pub fn outcome(choice: &Choice) -> Option<String> {
    let Value { verdict, by_draw } = choice.value?;
    Some(match (choice.winner, verdict, by_draw) {
        (Some(seat), ..) => format!("{}: {seat} wins on it", seat.side().verdict()),
        (_, Verdict::Unknown, _) => "unknown: not decided in time".to_owned(),
        (.., Some(draw)) => format!("{verdict} by draw {draw}"),
        (.., None) => verdict.to_string(),
    })
}

/// What best play achieves, for a value that is known.
pub fn value_phrase(Value { verdict, by_draw }: Value) -> String {
    match by_draw {
        _ if verdict == Verdict::Tie => "neither side can force a win".to_owned(),
        Some(draw) => format!("{verdict:?} can force a win by draw {draw}, and no sooner"),
        None => format!("{verdict:?} can force a win"),
    }
}

fn hands(story: &Story) -> Vec<String> {
    let scene = story.start();
    let hand =
        |seat: Seat| format!("  {:<15} {:<30} {}", named(seat), spaced(scene.hands[seat].tiles()), waits(scene, seat));
    let rows: Vec<_> = story.deal.wall()[scene.drawn..].chunks(WALL_TILES_PER_LINE).map(spaced).collect();
    let wall = if rows.is_empty() { "empty".to_owned() } else { rows.join(&format!("\n{:18}", "")) };
    Seat::ALL.map(hand).into_iter().chain([format!("  {:<15} {wall}", "wall")]).collect()
}

/// A line for each turn, and one for the winning hand.
fn turns(events: &[Event]) -> Vec<String> {
    let is_pass = |event: &Event| event.played() == Some(Move::Pass);
    let deed = |event: &Event| {
        let declined = event.choices.iter().filter(|choice| is_pass(event) && choice.name != Move::Pass);
        let notes = declined.filter_map(|claim| Some(format!(" (a {:?}: {})", claim.name, outcome(claim)?)));
        event.deed.to_string() + &notes.collect::<String>()
    };
    let turn =
        |turn: &[Event]| format!("  {:<15} {}", named(turn[0].seat), Vec::from_iter(turn.iter().map(deed)).join(", "));
    let won = |win: Win| {
        let concealed = win.concealed.iter().map(|set| format!("[{}]", spaced(set)));
        let sets = concealed.chain(win.laid_out.iter().map(|set| format!("[{}, laid out]", spaced(set))));
        format!("  {:<15} {} with {}", named(win.seat), win_phrase(&win), spaced(sets))
    };
    let turns = events.chunk_by(|first, second| first.seat == second.seat && !is_pass(first)).map(turn);
    turns.chain(events.last().and_then(Event::win).map(won)).collect()
}

/// The value of each move at the first choice, under a heading.
fn first_moves(story: &Story) -> Vec<String> {
    let phase = story.first_choice.phase;
    let heading = match phase {
        Phase::Discard(_) if story.given.is_empty() => {
            format!("Seat 1's discards, after it draws {}:", story.deal.wall()[0])
        }
        Phase::Discard(seat) => format!("Seat {}'s discards:", seat.index() + 1),
        Phase::Claim { seat, tile, .. } => format!("Seat {}'s choices on {tile}:", seat.index() + 1),
        Phase::Tie => "Seat 1 never discards: the wall is empty.".to_owned(),
        _ => "Seat 1 never discards: it wins on its draw.".to_owned(),
    };
    let width = if matches!(phase, Phase::Claim { .. }) { 5 } else { 3 };
    let line = |choice: &Choice| Some(format!("  {:<width$} {}", choice.name, outcome(choice)?));
    [heading].into_iter().chain(story.first_moves.iter().filter_map(line)).collect()
}

pub fn text(story: &Story) -> String {
    let mut paragraphs = Vec::new();
    if !story.given.is_empty() {
        paragraphs.push([vec!["The moves given:".to_owned()], turns(&story.given)].concat());
    }
    paragraphs.push(hands(story));
    if story.value.verdict == Verdict::Unknown {
        paragraphs.push(vec![NOT_DECIDED.to_owned()]);
    } else if !story.is_over_at_start() {
        let line = if story.best.is_empty() { vec!["  not found in time".to_owned()] } else { turns(&story.best) };
        paragraphs.push([vec![format!("Best play ({}):", value_phrase(story.value))], line].concat());
        paragraphs.push(first_moves(story));
    }
    paragraphs.iter().map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

//! A deal's [`Story`] as an HTML page. Every step is in the page, and a script shows one at a time.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::position::Move;
use super::story::{Choice, Deed, Event, Scene, Story, Win};
use super::text::{LEGEND, NOT_DECIDED, named, outcome, value_phrase, waits, win_phrase};
use super::tile_faces::{face, symbols};
use crate::game_core::{Picture, Verdict};
use crate::games::sparrow::rules::{Phase, Seat, Tile};

/// Only the first step shows the whole wall. The others show this many of its next tiles.
const NEXT_WALL_TILES: usize = 10;

/// What the reader sees at one time: a table, and what one seat does at it.
struct Slide<'a> {
    title: String,
    /// The table just before the move that is played.
    scene: &'a Scene,
    /// The seat that the slide is about.
    seat: Option<Seat>,
    /// The tile that this seat has just drawn.
    drawn: Option<Tile>,
    played: Option<Move>,
    choices: &'a [Choice],
    win: Option<Win>,
    /// Whether the user gave the move.
    is_given: bool,
}

impl<'a> Slide<'a> {
    fn of_table(title: String, scene: &'a Scene) -> Self {
        Self { title, scene, seat: None, drawn: None, played: None, choices: &[], win: None, is_given: false }
    }
}

/// The deal, a slide for each choice with the draw before it, and the end.
fn slides(story: &Story) -> Vec<Slide<'_>> {
    let mut slides = vec![Slide::of_table("The deal".to_owned(), &story.dealt)];
    let events: Vec<&Event> = story.given.iter().chain(&story.best).collect();
    let mut events_seen = 0;
    for group in events.chunk_by(|first, _| matches!(first.deed, Deed::Draw(..))) {
        let (first, last) = (group[0], group[group.len() - 1]);
        events_seen += group.len();
        let deeds: Vec<_> = group.iter().map(|event| event.deed.to_string()).collect();
        slides.push(Slide {
            title: format!("{} {}", named(last.seat), deeds.join(", ")),
            scene: if last.played().is_some() { &last.before } else { &last.after },
            seat: Some(last.seat),
            drawn: if let Deed::Draw(tile, _) = first.deed { Some(tile) } else { None },
            played: last.played(),
            choices: &last.choices,
            win: None,
            is_given: events_seen <= story.given.len() && last.played().is_some(),
        });
    }
    if let Some((last, win)) = events.last().and_then(|last| Some((last, last.win()?))) {
        let title = format!("{} {}", named(win.seat), win_phrase(&win));
        slides.push(Slide { seat: Some(win.seat), win: Some(win), ..Slide::of_table(title, &last.after) });
    } else if let (Phase::Discard(seat) | Phase::Claim { seat, .. }, []) = (story.first_choice.phase, &story.best[..]) {
        let table = Slide::of_table(format!("{} has to choose", named(seat)), &story.first_choice);
        slides.push(Slide { seat: Some(seat), choices: &story.first_moves, ..table });
    }
    slides
}

pub fn picture(story: &Story) -> Picture {
    let slides = slides(story);
    // The page opens at the slide after the user's last move, or at the deal if the user gave none.
    let opening = slides.iter().rposition(|slide| slide.is_given).map_or(0, |last| (last + 1).min(slides.len() - 1));
    let body = html! {
        (symbols())
        p.lead {
            @if story.value.verdict == Verdict::Unknown {
                (NOT_DECIDED)
            } @else if story.is_over_at_start() {
                "The moves given end the game."
            } @else {
                @if story.given.is_empty() { "With best play, " } @else { "After the moves given, " }
                (value_phrase(story.value)) "."
                @if story.best.is_empty() { " A line of best play was not found in time." }
            }
        }
        div.play data-opening=(opening) {
            div.controls {
                button #back { "← Back" } button #next { "Next →" } output aria-live="polite" {}
                small { "The arrow keys, Home and End work too." }
            }
            main {
                @for (index, slide) in slides.iter().enumerate() { (section(story, index, slide)) "\n" }
            }
            nav aria-label="Steps" {
                ol start="0" {
                    @for (index, slide) in slides.iter().enumerate() { li { a href={ "#step-" (index) } { (title(slide)) } } }
                }
            }
        }
        footer { (LEGEND.trim()) }
    };
    Picture { style: include_str!("page.css"), body, script: Some(include_str!("page.js")) }
}

fn title(slide: &Slide<'_>) -> Markup {
    html! { span.title { (slide.title) } @if slide.is_given { " " small.given { "given" } } }
}

fn section(story: &Story, index: usize, slide: &Slide<'_>) -> Markup {
    let wall = &story.deal.wall()[slide.scene.drawn..];
    let shown = if index == 0 { wall.len() } else { wall.len().min(NEXT_WALL_TILES) };
    html! {
        section id={ "step-" (index) } {
            h2 { (title(slide)) }
            div.table {
                @for seat in Seat::ALL {
                    div.row.acting[slide.seat == Some(seat)] {
                        div.who { b.title { (named(seat)) } " " small { (waits(slide.scene, seat)) } }
                        div.tiles { (hand(slide, seat)) }
                    }
                }
                div.row.wall {
                    div.who {
                        b { "Wall" } " "
                        small { @if wall.is_empty() { "empty" } @else { (wall.len()) " left" } }
                    }
                    div.tiles {
                        @for (number, &tile) in (slide.scene.drawn + 1..).zip(&wall[..shown]) {
                            span data-below=(number) { (face(tile)) }
                        }
                        @if shown < wall.len() { span.more { "…" } }
                    }
                }
            }
            @if let Some(seat) = slide.seat { (choices(slide, seat)) }
        }
    }
}

fn set(tiles: &[Tile], label: &str) -> Markup {
    html! { span.set data-below=(label) { @for &tile in tiles { (face(tile)) } } }
}

/// A seat's tiles. A tile that the seat has just drawn or is offered stands apart, and the tiles that it plays are
/// outlined. A winning hand is shown split into its sets.
fn hand(slide: &Slide<'_>, seat: Seat) -> Markup {
    let laid_out = html! { @for tiles in &slide.scene.laid_out[seat] { (set(tiles, "laid out")) } };
    if let Some(win) = slide.win.as_ref().filter(|win| win.seat == seat) {
        let kind = |tiles: &[Tile]| match tiles {
            [_, _] => "pair",
            [first, second, _] if first == second => "triple",
            _ => "run",
        };
        return html! { @for tiles in &win.concealed { (set(tiles, kind(tiles))) } (laid_out) };
    }
    let is_acting = slide.seat == Some(seat);
    let drawn = slide.drawn.filter(|_| is_acting);
    let held = slide.scene.hands[seat];
    let tiles: Vec<_> = held.without(drawn.as_slice()).unwrap_or(held).tiles().collect();
    let offered =
        if let Phase::Claim { tile, .. } = slide.scene.phase { Some(tile).filter(|_| is_acting) } else { None };
    // The tile that is played, and how many copies of it leave the hand.
    let (played, copies, label) = match slide.played.filter(|_| is_acting) {
        Some(Move::Discard(tile)) => (Some(tile), usize::from(drawn != Some(tile)), "discard"),
        Some(Move::Pong) => (offered, 2, "Pong"),
        Some(Move::Kong) => (offered, 3, "Kong"),
        _ => (None, 0, ""),
    };
    let start = tiles.iter().position(|&tile| Some(tile) == played).unwrap_or(0);
    let faces = |tiles: &[Tile]| html! { @for &tile in tiles { (face(tile)) } };
    html! {
        (faces(&tiles[..start]))
        @if copies > 0 { span.played data-above=(label) { (faces(&tiles[start..start + copies])) } }
        (faces(&tiles[start + copies..]))
        @if let Some(tile) = drawn.or(offered) {
            @let is_played = played == Some(tile);
            span.apart.played[is_played] data-above=[is_played.then_some(label)]
                data-below=(if drawn.is_some() { "drawn" } else { "offered" }) { (face(tile)) }
        }
        (laid_out)
    }
}

/// The seat's moves, grouped by what they lead to, with the best for its side first.
fn choices(slide: &Slide<'_>, seat: Seat) -> Markup {
    let mut valued: Vec<_> =
        slide.choices.iter().filter_map(|choice| Some((choice.value?, outcome(choice)?, choice))).collect();
    valued.sort_by_key(|(value, words, _)| {
        let score = isize::from(seat.side().score(value.verdict));
        // A side wants its win early and its loss late.
        let delay = value.by_draw.map_or(isize::MAX, |draw| score * draw as isize);
        (value.verdict == Verdict::Unknown, Reverse(score), delay, words.clone())
    });
    html! {
        @if !valued.is_empty() {
            h3 { "What each choice leads to for " (format!("{:?}", seat.side())) }
            @for group in valued.chunk_by(|first, second| first.1 == second.1) {
                @let (value, words, choice) = &group[0];
                @let verdict = choice.winner.map_or(value.verdict, |winner| winner.side().verdict());
                @let (tone, result) = match seat.side().score(verdict) {
                    _ if verdict == Verdict::Unknown => ("open", "?"),
                    1 => ("good", "wins"),
                    0 => ("over", "ties"),
                    _ => ("bad", "loses"),
                };
                div.row.choice {
                    div.who { b.(tone) { (result) } " " small { (words) } }
                    div.tiles {
                        @for (.., choice) in group {
                            @let is_played = slide.played == Some(choice.name);
                            span.played[is_played] data-below=[is_played.then_some("played")] {
                                @match choice.name {
                                    Move::Discard(tile) => (face(tile)),
                                    answer => span.answer { (answer) },
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

//! A game's ending as a page: a grid for each level, and for a small cube a drawing in perspective.

use maud::{Markup, html};

use super::perspective::perspective;
use super::text::{describe_ball, result, rival};
use super::{Ball, Ending};
use crate::game_core::Picture;

/// In a larger cube the balls would hide each other in perspective, and be too small to carry the numbers of their moves.
const MAX_DETAILED_SIZE: usize = 8;
/// The side of a grid's cell, in the units of its drawing. The style sheet gives a ball's size in the same units.
const CELL: usize = 10;

pub fn picture(ending: &Ending) -> Picture {
    let is_detailed = ending.size <= MAX_DETAILED_SIZE;
    let used_levels = (0..ending.size).take_while(|&level| ending.level(level).next().is_some()).count();
    let body = html! {
        p.lead { (result(ending)) @if let Some(rival) = rival(ending) { " " (rival) } }
        div.overview {
            @if is_detailed { (perspective(ending)) }
            @if ending.decider.is_some() {
                div {
                    h2 { "The winning line" }
                    ul { @for ball in ending.line_balls() { li { (describe_ball(ball)) } } }
                }
            }
        }
        h2 { @if ending.decider.is_some() { "The levels after that move" } @else { "The levels at the end" } }
        p {
            "White's balls are hollow, and Blue's are filled. "
            @if is_detailed { "Each has the number of its move. " }
            @if ending.decider.is_some() { "Those of the winning line have a square frame. " }
            "For pin i j, i counts down and j across. Level 1 is at the bottom."
        }
        div.levels style={ "--size:" (ending.size) } {
            @for level in 0..used_levels {
                figure { figcaption { "Level " (level + 1) } (grid(ending, level, is_detailed)) } "\n"
            }
        }
        @if used_levels < ending.size { p { "There is no ball above level " (used_levels) "." } }
    };
    Picture { style: include_str!("page.css"), body, script: None }
}

/// The middle of a row or a column.
fn middle(index: usize) -> usize {
    CELL * index + CELL / 2
}

fn grid(ending: &Ending, level: usize, has_numbers: bool) -> Markup {
    let side = CELL * ending.size;
    let balls: Vec<_> = ending.level(level).collect();
    // A stroke of no length with round ends is a disc, so one path draws all the balls of a colour.
    let discs = |is_white: bool| -> String {
        let disc = |Ball { cell: [row, column, _], .. }: &Ball| format!("M{} {}h0", middle(*column), middle(*row));
        balls.iter().filter(|ball| ball.is_white() == is_white).map(disc).collect()
    };
    let (white, blue) = (discs(true), discs(false));
    let grid_lines: String = (0..=side).step_by(CELL).map(|at| format!("M{at} 0V{side}M0 {at}H{side}")).collect();
    let framed: Vec<_> = balls.iter().filter(|ball| ball.is_in_line).map(|ball| ball.cell).collect();
    let is_labelled = |index: &usize| has_numbers || *index == 0 || index % 5 == 4;
    let margin = if has_numbers { 7 } else { 16 };
    html! {
        svg.numbered[has_numbers] role="img" aria-label={ "The balls of level " (level + 1) }
            viewBox=(format!("-{margin} -{margin} {0} {0}", side + margin + 3)) {
            path.rules d=(grid_lines) {}
            // In a large grid, bands along its row and its column lead the eye to a single framed ball.
            @if let (false, &[[row, column, _]]) = (has_numbers, &framed[..]) {
                path.bands d={ "M0 " (middle(row)) "H" (side) "M" (middle(column)) " 0V" (side) } {}
            }
            @for index in (0..ending.size).filter(is_labelled) {
                text.axis x=(middle(index)) y={ "-" (margin / 2 + 1) } { (index + 1) }
                text.axis x={ "-" (margin / 2 + 1) } y=(middle(index)) { (index + 1) }
            }
            @for [row, column, _] in &framed {
                rect.frame x=(CELL * column) y=(CELL * row) width=(CELL) height=(CELL) {}
            }
            path.discs.rims d=(white) {}
            path.discs.whites d=(white) {}
            path.discs.blues d=(blue) {}
            @for ball in balls.iter().filter(|_| has_numbers) {
                text.on-blue[!ball.is_white()] x=(middle(ball.cell[1])) y=(middle(ball.cell[0])) { (ball.number) }
            }
        }
    }
}

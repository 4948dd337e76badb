//! The cube in perspective, as balls on pins.

use maud::{Markup, html};

use super::{Ball, Ending};

/// How far the cube is turned, and how steeply the eye looks down on it, in radians. At these angles no line of the
/// cube points straight at the eye.
const TURN: f64 = 0.36;
const TILT: f64 = 0.42;
/// The eye's distance from the middle of the cube, in sides of the cube.
const DISTANCE: f64 = 4.0;
/// The length of a side in the drawing, at the distance of the cube's middle.
const SIDE: f64 = 250.0;

/// A point of the drawing.
struct Point {
    x: f64,
    y: f64,
    /// How many units of the drawing the side of a cell takes here. It is larger nearer to the eye.
    cell: f64,
}

/// Where a row, a column and a level appear. Whole numbers are the middles of cells.
fn project(size: usize, place: [f64; 3]) -> Point {
    let [forward, right, up] = place.map(|at| (at + 0.5) / size as f64 - 0.5);
    let (right, forward) = (right * TURN.cos() - forward * TURN.sin(), right * TURN.sin() + forward * TURN.cos());
    let (up, forward) = (up * TILT.cos() - forward * TILT.sin(), up * TILT.sin() + forward * TILT.cos());
    let scale = SIDE * DISTANCE / (DISTANCE - forward);
    Point { x: (right * scale).round(), y: (-up * scale).round(), cell: scale / size as f64 }
}

pub fn perspective(ending: &Ending) -> Markup {
    let size = ending.size;
    let (low, high) = (-0.5, size as f64 - 0.5);
    let path = |places: &[[f64; 3]]| {
        let points = places.iter().map(|&place| project(size, place)).map(|Point { x, y, .. }| format!("{x} {y}"));
        format!("M{}", Vec::from_iter(points).join(" "))
    };
    let place = |ball: &Ball| ball.cell.map(|at| at as f64);
    let label = |place: [f64; 3], text: String| {
        let Point { x, y, .. } = project(size, place);
        html! { text x=(x) y=(y) { (text) } }
    };
    // Nearer balls are drawn later, so that they cover those behind them.
    let discs = |mut balls: Vec<Ball>, radius: f64| {
        balls.sort_by(|first, second| project(size, place(first)).cell.total_cmp(&project(size, place(second)).cell));
        html! {
            @for ball in &balls {
                @let Point { x, y, cell } = project(size, place(ball));
                circle.(if ball.is_white() { "white" } else { "blue" }) cx=(x) cy=(y) r=(format!("{:.1}", radius * cell)) {}
            }
        }
    };
    let indices = || (0..size).map(|index| index as f64);
    let pins = indices().flat_map(|row| indices().map(move |column| [[row, column, low], [row, column, high]]));
    let others = (0..size).flat_map(|level| ending.level(level)).filter(|ball| !ball.is_in_line).collect();
    let line: Vec<_> = ending.line_balls().collect();
    let label_gap = 0.07 * size as f64;
    html! {
        svg.cube role="img" aria-label="The cube in perspective" viewBox="-225 -175 440 410" {
            path.base d={ (path(&[[low, low, low], [low, high, low], [high, high, low], [high, low, low]])) "z" } {}
            path.pins d=(pins.map(|ends| path(&ends)).collect::<String>()) {}
            @for at in indices() {
                (label([at, high + label_gap, low], format!("i {}", at + 1.0)))
                (label([high + 1.5 * label_gap, at, low], format!("j {}", at + 1.0)))
            }
            g.behind[!line.is_empty()] { (discs(others, 0.17)) }
            @if !line.is_empty() {
                g.line { path d=(path(&Vec::from_iter(line.iter().map(place)))) {} (discs(line, 0.26)) }
            }
        }
    }
}

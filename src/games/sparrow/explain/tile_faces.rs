//! Tiles as SVG. Each has a picture above its code. The pictures are shapes, so they need no font, and no two differ only in
//! colour.

use maud::{Markup, html};

use crate::games::sparrow::rules::Tile;

const BLUE: &str = "#1f56a8";
const GREEN: &str = "#17703a";
const RED: &str = "#b9261c";
const BLACK: &str = "#2a3038";

/// For each rank, the places of its marks. Places 0 to 8 are the cells of a 3 x 3 grid, row by row.
const PLACES: [&[u8]; 9] = [
    &[4],
    &[1, 7],
    &[0, 4, 8],
    &[0, 2, 6, 8],
    &[0, 2, 4, 6, 8],
    &[0, 2, 3, 5, 6, 8],
    &[0, 2, 3, 4, 5, 6, 8],
    &[0, 1, 2, 3, 5, 6, 7, 8],
    &[0, 1, 2, 3, 4, 5, 6, 7, 8],
];

/// A tile's picture, around the origin: circles, sticks or diamonds for a suit, an arrow for a wind, and a sign for the rest.
fn picture(tile: Tile) -> Markup {
    if let Some((suit, rank)) = tile.suit().zip(tile.rank()) {
        let scale = match rank {
            1 => 2.4,
            2..=5 => 1.15,
            _ => 1.0,
        };
        return html! {
            @for &place in PLACES[usize::from(rank) - 1] {
                @let (x, y) = (9 * (i32::from(place % 3) - 1), 10 * (i32::from(place / 3) - 1));
                g transform={ "translate(" (x) " " (y) ") scale(" (scale) ")" } {
                    @match suit {
                        'A' => circle r="2.8" fill="none" stroke=(BLUE) stroke-width="2" {},
                        'B' => rect x="-1.6" y="-4.2" width="3.2" height="8.4" rx="1.4" fill=(GREEN) {},
                        _ => path d="M0-4.6 3.8 0 0 4.6-3.8 0z" fill=(RED) {},
                    }
                }
            }
        };
    }
    let wind =
        |degrees: u16| html! { path d="M0-12 9 10 0 5-9 10z" fill=(BLACK) transform={ "rotate(" (degrees) ")" } {} };
    let sign = |outline: &str, colour: &str| {
        html! { path d=(outline) fill="none" stroke=(colour) stroke-width="2.6" stroke-linecap="round" stroke-linejoin="round" {} }
    };
    match tile.to_string().as_str() {
        "N" => wind(0),
        "E" => wind(90),
        "S" => wind(180),
        "W" => wind(270),
        "Z" => sign("M-9-6H9V4H-9zM0-13V13", RED),
        "F" => sign("M0 13V-2Q0-12 10-12 10-2 0-2M0 5Q0-5-10-5-10 5 0 5", GREEN),
        _ => sign("M-8-12H8V12H-8z", BLUE),
    }
}

/// The drawing of every tile, for [`face`] to refer to. A page holds it once.
pub fn symbols() -> Markup {
    html! {
        svg.symbols aria-hidden="true" {
            @for tile in Tile::all() {
                symbol id={ "tile-" (tile) } viewBox="0 0 36 54" {
                    rect x=".6" y=".6" width="34.8" height="52.8" rx="4.5" fill="#fffdf6" stroke="#8b8574" stroke-width="1.2" {}
                    g transform="translate(18 20)" { (picture(tile)) }
                    text x="18" y="49" text-anchor="middle" font-size="13" font-weight="600" fill=(BLACK) { (tile) }
                }
            }
        }
    }
}

pub fn face(tile: Tile) -> Markup {
    html! { svg.tile role="img" aria-label=(tile) { use href={ "#tile-" (tile) } {} } }
}

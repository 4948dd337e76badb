//! A plain Sparrow solver, with a switch for each named mistake. This file has the mistakes in reading and printing.

mod hands;
mod search;

use hands::{Hand, add, kind};
use search::TIE;

/// What a program with this mistake prints for the last of `cases`, or `None` if it prints no verdict.
pub fn answer(mistake: &str, cases: &[String]) -> Option<&'static str> {
    let (case, earlier) = cases.split_last().unwrap();
    let (mut hands, mut wall) = read(mistake, case);
    let previous = earlier.last().map(|case| read(mistake, case));
    match (mistake, &previous) {
        ("always-tie", _) => return Some("tie"),
        ("zero-ends-wall", _) if wall.contains(&kind("0")) => return None,
        ("counts-in-two-bits", _) if hands.as_flattened().contains(&4) => return None,
        ("empty-wall-eats-token", Some((_, old_wall))) if old_wall.is_empty() => return None,
        ("memo-kept-between-deals", Some((old_hands, old_wall)))
            if *old_hands == hands && old_wall.len() == wall.len() =>
        {
            return answer("", earlier);
        }
        ("old-wall-kept", Some((_, old_wall))) => wall.extend(old_wall.iter().skip(wall.len())),
        // An array that starts as zeros has A1 past the end of the wall.
        ("reads-past-wall", _) => wall.push(kind("A1")),
        ("last-wall-tile-lost", _) => _ = wall.pop(),
        ("first-wall-tile-lost", _) if !wall.is_empty() => _ = wall.remove(0),
        ("three-tile-wall", _) => wall.truncate(3),
        ("wall-reversed", _) => wall.reverse(),
        ("wall-sorted", _) => wall.sort_unstable(),
        ("wall-never-advances", _) => wall = wall.iter().map(|_| wall[0]).collect(),
        ("hands-by-side", _) => hands.swap(1, 2),
        ("play-runs-backwards", _) => hands.swap(1, 3),
        _ => {}
    }
    Some(match (search::score(mistake, hands, &wall), mistake) {
        (TIE, "winner-not-reset") if previous.is_some() => return answer("", earlier),
        (TIE, _) => "tie",
        (score, _) if (score > TIE) != (mistake == "sides-swapped") => "Alice win",
        _ => "Bob win",
    })
}

/// The hands and the wall of a case.
fn read(mistake: &str, case: &str) -> ([Hand; 4], Vec<usize>) {
    let tile = |name: &str| match (mistake, name) {
        ("zero-is-f", "0") => kind("F"),
        ("zero-is-a1", "0") => kind("A1"),
        ("n-is-w", "N") => kind("W"),
        ("z-is-n", "Z") => kind("N"),
        ("e-is-c9", _) if name.len() == 1 => kind(name) - 1,
        ("c-is-b", _) => kind(&name.replace('C', "B")),
        _ => kind(name),
    };
    let tokens: Vec<&str> = case.split(' ').collect();
    let mut hands = [[0; 34]; 4];
    (0..40).for_each(|index| add(&mut hands[index / 10], tile(tokens[index])));
    (hands, tokens[41..].iter().map(|name| tile(name)).collect())
}

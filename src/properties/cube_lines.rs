//! What line breaks mean in a cube file. The cubes are small because a lost or added number is hardest to notice there:
//! the misaligned moves often still fill every pin by chance.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::Index;

use super::support::*;
use crate::game_core::Family::Uniform;
use crate::pipeline::{Engine, Plan};
use crate::results::{Format, RowLayout};

static ENGINE: LazyLock<Arc<Engine>> = LazyLock::new(|| Engine::new(2, 0).unwrap());

fn games() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(records(cube(), &[Uniform], 1..=3).prop_map(|record| text_of(cube(), &record)), 1..5)
}

fn solve(text: &str, keep_going: bool) -> Report {
    let plan = Plan { game: Some(cube()), keep_going, ..Plan::default() };
    report(
        &ENGINE,
        trickle(text.as_bytes(), usize::MAX),
        plan,
        RowLayout { format: Format::Csv, ..RowLayout::default() },
    )
}

/// The game with all its moves on one line. With `n_alone`, n is on a line of its own above the moves. Otherwise n
/// starts their line.
fn moves_on_one_line(game: &str, n_alone: bool) -> String {
    let (size, moves) = game.trim_end().split_once('\n').unwrap();
    format!("{size}{}{}\n", if n_alone { "\n" } else { " " }, moves.replace('\n', " "))
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_valid_file_may_break_its_lines_anywhere(
        games in games(),
        breaks in prop::collection::vec(any::<bool>(), 1..12),
        keep_going: bool,
    ) {
        let clean = games.concat() + "0\n";
        let gaps = breaks.iter().cycle().map(|&is_break| if is_break { "\n" } else { " " });
        let text: String = clean.split_whitespace().zip(gaps).flat_map(<[_; 2]>::from).collect();
        prop_assert_eq!(solve(&text, keep_going), solve(&clean, false), "{:?}", text);
    }

    #[test]
    fn a_slip_gives_its_game_no_verdict_and_renumbers_no_other(
        games in games(),
        (game, line, slip, layout, keep_going) in (any::<Index>(), any::<Index>(), 0..4, 0..4, any::<bool>()),
    ) {
        let game = game.index(games.len());
        let mut damaged = games.clone();
        let mut lines: Vec<_> = games[game].split_inclusive('\n').map(str::to_owned).collect();
        let line = line.index(lines.len());
        // Layouts 0 and 1 keep a line for each move. Layouts 2 and 3 put all the moves on one line: 2 has n on a line
        // of its own, and 3 has n before the moves.
        let layout = if line == 0 || lines.len() == 2 { 0 } else { layout };
        // The slip drops or repeats the line, or drops or repeats its first number.
        lines[line] = match slip {
            0 => String::new(),
            1 => lines[line].repeat(2),
            2 => lines[line][1..].trim_start().to_owned(),
            _ => format!("{} {}", &lines[line][..1], lines[line]),
        };
        damaged[game] = lines.concat();
        let text: String = damaged.iter().map(|game| if layout < 2 { game.clone() } else { moves_on_one_line(game, layout == 2) }).collect();
        let found = solve(&(text.clone() + "0\n"), keep_going);
        let clean = solve(&(games.concat() + "0\n"), false);
        prop_assert!(!found.faults.is_empty(), "{:?}", text);
        let others: Vec<_> = clean.text.lines().enumerate().filter(|&(index, _)| index != game).map(|(_, row)| row).collect();
        let rows: Vec<_> = found.text.lines().collect();
        prop_assert!(others.starts_with(&rows), "{:?} {:?}", text, found);
        // A game without its n can be mistaken for moves of the previous game.
        prop_assert!(rows.len() + usize::from(line == 0) >= game, "{:?} {:?}", text, found);
    }
}

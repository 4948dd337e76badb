//! What the first release offered, which every later one has to keep.

use umpire::{CubeGame, Deal, DealFamily};

use crate::support::*;

#[test]
fn every_command_keeps_its_flags() {
    let desk = Desk::new();
    for line in include_str!("released/flags.txt").lines() {
        let (command, flags) = line.split_once(':').unwrap();
        let help = desk.run(&format!("umpire {command} --help")).exits(0).out;
        let words: Vec<_> = help.split(|character: char| character != '-' && !character.is_alphanumeric()).collect();
        // A flag that does nothing for a command is hidden from its help, but still has to parse.
        let parses = |flag: &str| {
            flag.starts_with("--")
                && !desk.run(&format!("umpire {command} {flag} --help")).err.contains("unexpected argument")
        };
        assert!(!parses("--no-such-flag"), "{command}");
        for flag in flags.split_whitespace() {
            assert!(words.contains(&flag) || parses(flag), "{command} has lost {flag}");
        }
    }
}

#[test]
fn every_report_starts_with_its_released_columns() {
    let desk = Desk::with("a.in", SPARROW);
    desk.put("out", SPARROW_ANSWERS);
    for line in include_str!("released/columns.txt").lines() {
        let (command, columns) = line.split_once(": ").unwrap();
        let report = desk.run(&format!("umpire {command} --format csv")).out.replace('\n', ",");
        assert!(report.starts_with(&format!("{columns},")), "{command}: {report}");
    }
}

#[test]
fn the_library_generates_what_the_command_does() {
    let desk = Desk::new();
    for (name, family) in [("uniform", DealFamily::Uniform), ("ready", DealFamily::Ready), ("dense", DealFamily::Dense)]
    {
        let deals: String = Deal::generate(family, 2..=30, 7).unwrap().take(50).map(|deal| deal.to_string()).collect();
        desk.run(&format!("umpire gen sparrow --family {name} --wall 2..30 --seed 7 --count 50"))
            .prints(&format!("50\n{deals}"));
    }
    let games: String = CubeGame::generate(1..=5, 7).unwrap().take(50).map(|game| game.to_string()).collect();
    desk.run("umpire gen tictactoe --family uniform --size 1..5 --seed 7 --count 50").prints(&format!("{games}0\n"));
}

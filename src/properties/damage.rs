//! Damaged files give a located error or the right verdicts, and never a silent misread.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::plain_parser;
use super::support::*;
use crate::game_core::Family::{Dense, Ready, Uniform};
use crate::game_core::Strict;
use crate::input::{Access, Source};
use crate::pipeline::{Engine, Plan};
use crate::results::{Format, RowLayout};
use crate::{Options, Solver};

static ENGINE: LazyLock<Arc<Engine>> = LazyLock::new(|| Engine::new(2, 0).unwrap());
const REPLACEMENTS: &[&str] =
    &["0", "1", "2", "3", "4", "41", "65", "97", "100", "A1", "C9", "E", "O", "X9", "-1", "1.5", "\0"];

#[derive(Clone, Debug)]
enum Damage {
    Drop,
    Repeat,
    Swap,
    Replace(&'static str),
    Cut,
}

fn damage() -> impl Strategy<Value = Damage> {
    prop_oneof![
        Just(Damage::Drop),
        Just(Damage::Repeat),
        Just(Damage::Swap),
        select(REPLACEMENTS).prop_map(Damage::Replace),
        Just(Damage::Cut)
    ]
}

/// Damages one token, and returns the new text and that token's index. `Cut` instead truncates the text at any byte,
/// and returns `usize::MAX`. If `framing` is given, the token is chosen from those indices, which hold the numbers that
/// decide where records end.
fn apply(text: &str, damage: &Damage, at: Index, framing: Option<&[usize]>) -> (String, usize) {
    let mut tokens: Vec<(String, &str)> = text
        .split_inclusive([' ', '\n'])
        .map(|token| token.split_at(token.len() - 1))
        .map(|(token, gap)| (token.to_owned(), gap))
        .collect();
    let index = framing.map_or(at.index(tokens.len()), |framing| *at.get(framing));
    let next = (index + 1).min(tokens.len() - 1);
    match damage {
        Damage::Drop => tokens[index].0.clear(),
        Damage::Repeat => tokens[index].0 = format!("{0} {0}", tokens[index].0),
        Damage::Swap => (tokens[index].0, tokens[next].0) = (tokens[next].0.clone(), tokens[index].0.clone()),
        Damage::Replace(token) => tokens[index].0 = (*token).to_owned(),
        Damage::Cut => return (text[..at.index(text.len())].to_owned(), usize::MAX),
    }
    (tokens.into_iter().map(|(token, gap)| token + gap).collect(), index)
}

/// The case number and the verdict of each row of a CSV report.
fn rows(report: &Report) -> Vec<(usize, &str)> {
    report
        .text
        .lines()
        .map(|row| row.split(',').collect::<Vec<_>>())
        .map(|row| (row[0].parse().unwrap(), row[1]))
        .collect()
}

/// Whether the game is Sparrow, and some records of that game.
fn sets() -> impl Strategy<Value = (bool, Vec<Vec<u8>>)> {
    prop_oneof![
        (Just(true), prop::collection::vec(records(sparrow(), &[Uniform, Ready, Dense], 0..=4), 1..6)),
        (Just(false), prop::collection::vec(records(cube(), &[Uniform], 1..=4), 1..6)),
    ]
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn damage_is_located_or_harmless(
        (is_sparrow, records) in sets(),
        layout in 0..3,
        damage in damage(),
        line_end in select(&["\n", "\r\n", "\r", " \n", "\t\n\n"][..]),
        (at, aims_at_framing, step, keep_going) in (any::<Index>(), any::<bool>(), 1..200usize, any::<bool>()),
    ) {
        let game = if is_sparrow { sparrow() } else { cube() };
        let (mut header, mut footer) = (Vec::new(), Vec::new());
        game.write_header(records.len() as u64, &mut header);
        game.write_footer(&mut footer);
        // Layout 0 keeps the usual lines, layout 1 has a line for each case, and layout 2 is all one line.
        let case_on_a_line = |record: &Vec<u8>| text_of(game, record).trim_end().replace('\n', if layout == 0 { "\n" } else { " " }) + "\n";
        let clean = [String::from_utf8(header).unwrap(), records.iter().map(case_on_a_line).collect(), String::from_utf8(footer).unwrap()].concat();
        let clean = if layout == 2 { clean.replace('\n', " ") } else { clean };
        let starts: Vec<usize> = records.iter().scan(usize::from(is_sparrow), |at, record| Some(std::mem::replace(at, *at + record.len()))).collect();
        let framing: Vec<usize> = starts.iter().map(|start| start + if is_sparrow { 40 } else { 0 }).chain([0]).collect();
        let (text, damaged_token) = apply(&clean, &damage, at, aims_at_framing.then_some(&framing));

        let run = |source, map, strict| {
            let access = Access { map, ..Access::default() };
            let plan = Plan { game: Some(game), keep_going, strict, access, ..Plan::default() };
            report(&ENGINE, source, plan, RowLayout { format: Format::Csv, ..RowLayout::default() })
        };
        let both_ways = |text: &str, strict| {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, text).unwrap();
            [run(Source::Path(file.path().to_owned()), true, strict), run(trickle(text.as_bytes(), step), false, strict)]
        };
        let as_text = |report: &Report| (report.text.clone(), report.faults.iter().map(ToString::to_string).collect::<Vec<_>>());
        let [mapped, streamed] = both_ways(&text.replace('\n', line_end), Some(Strict::default()));
        prop_assert_eq!(as_text(&mapped), as_text(&streamed), "strictly: {:?} {:?}", text, line_end);
        let [mapped, streamed] = both_ways(&text, None);
        prop_assert_eq!(as_text(&mapped), as_text(&streamed), "{:?}", text);

        let solver = Solver::new(&Options { cache_mib: 0, ..Options::default() }).unwrap();
        let verdict = |case: &str| if is_sparrow { solver.sparrow(&case.parse().unwrap()) } else { solver.tictactoe(&case.parse().unwrap()) }.name();
        let plain = plain_parser::cases(is_sparrow, &text);
        if mapped.faults.is_empty() {
            let expected = plain.map(|cases| (1..).zip(cases.iter().map(|case| verdict(case))).collect());
            prop_assert_eq!(Some(rows(&mapped)), expected, "{:?}", text);
        } else {
            prop_assert!(text.trim().is_empty() || mapped.faults.iter().all(|fault| fault.line().is_some()), "{:?}", mapped);
            // The real parser can find a fault from the line breaks, which the plain parser ignores.
            prop_assert!(plain.is_none() || layout == 0 && is_sparrow, "{:?} {:?}", text, mapped);
            // Each verdict is that of the undamaged case with the same number, unless the damage turned that case into
            // another valid case.
            let is_touched = |case: usize| (starts[case - 1].saturating_sub(1)..starts[case - 1] + records[case - 1].len()).contains(&damaged_token);
            for (case, found) in rows(&mapped) {
                prop_assert!(case <= records.len(), "{:?} {:?}", text, mapped);
                let is_same_length = matches!(damage, Damage::Swap | Damage::Replace(_)) && framing[case - 1] != damaged_token;
                prop_assert!(found == verdict(&text_of(game, &records[case - 1])) || is_touched(case) && is_same_length, "{:?} {:?}", text, mapped);
            }
        }
    }
}

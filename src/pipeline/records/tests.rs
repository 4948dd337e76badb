use std::io;

use super::*;
use crate::game_core::Strict;
use crate::games::GAMES;
use crate::input::{Chunk, Text};
use crate::pipeline::selection::Selection;

const SAMPLE: &str = include_str!("../../../data/sparrow/sample.in");

fn records(pieces: Vec<io::Result<String>>, plan: Plan) -> Records<'static> {
    let chunks = pieces.into_iter().map(|piece| Ok(Chunk::scan(Text::whole(piece?.into()))));
    Records::new(Tape::new(chunks, plan.strict.is_some()), Plan { games: GAMES, ..plan }, 0, None, Arc::default())
}

/// A short text for each event. `4+3` stands for three records, starting at case 4.
fn outline(events: impl Iterator<Item = Event<Stretch>>) -> Vec<String> {
    let describe = |event: Event<Stretch>| match event {
        Event::Begin(file) => file.game.name().to_owned(),
        Event::Cases(Stretch { first, cases, is_selected, .. }) => {
            format!("{}{first}+{cases}", if is_selected { "" } else { "skip " })
        }
        Event::Warning(warning) => warning.cause().to_owned(),
        Event::Rejected(rejection) => format!("fault {:?}: {}", rejection.case, rejection.errors[0].cause()),
        Event::End { cases, .. } => format!("end {cases}"),
    };
    events.map(describe).collect()
}

#[test]
fn a_title_the_records_and_the_end_come_in_order() {
    let found = outline(records(vec![Ok(format!("Sample Input\n{SAMPLE}"))], Plan::default()));
    assert_eq!(found, ["skipped the title `Sample Input`", "sparrow", "1+1", "2+1", "3+1", "end 3"]);
}

#[test]
fn a_stretch_ends_at_its_limit_and_where_the_selection_changes() {
    let text = format!("9\n{}", SAMPLE.split_once('\n').unwrap().1.repeat(3));
    let mut records = records(vec![Ok(text)], Plan { selection: Selection::of([4..=8]), ..Plan::default() });
    assert_eq!(outline(std::iter::from_fn(|| records.next_up_to(3))), ["sparrow", "skip 1+3", "4+3", "7+2", "end 8"]);
}

#[test]
fn reading_goes_on_past_a_fault_only_if_the_plan_says_so() {
    let text = SAMPLE
        .lines()
        .zip(1..)
        .map(|(line, number)| if number == 11 { "3 A5 B4" } else { line })
        .collect::<Vec<_>>()
        .join("\n");
    let found = |keep_going| outline(records(vec![Ok(text.clone())], Plan { keep_going, ..Plan::default() }));
    let fault = "fault Some(2): N is 3, but its line has 2 tiles";
    assert_eq!(found(false), ["sparrow", "1+1", fault, "end 2"]);
    assert_eq!(found(true), ["sparrow", "1+1", fault, "3+1", "end 3"]);
}

#[test]
fn a_failure_to_read_is_not_taken_for_a_short_file() {
    let first_case = SAMPLE.split_inclusive('\n').take(6).collect();
    let found = outline(records(vec![Ok(first_case), Err(io::Error::other("no disk"))], Plan::default()));
    assert_eq!(found, ["sparrow", "1+1", "fault None: cannot read: no disk", "end 1"]);
}

#[test]
fn flaws_of_layout_are_counted_even_after_the_last_case() {
    let pieces = ["1\r\n1 1\r\n0\r\n".to_owned()].into_iter().chain(vec!["7\r\n".to_owned(); 100]).map(Ok).collect();
    let found = outline(records(pieces, Plan { strict: Some(Strict::default()), keep_going: true, ..Plan::default() }));
    assert!(found[found.len() - 2].ends_with("(and 102 more like it)"), "{found:?}");
}

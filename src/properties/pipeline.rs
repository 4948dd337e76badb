//! The output does not depend on threads, the cache, the kind of input or sharding.

use proptest::prelude::*;

use super::support::*;
use crate::game_core::Family::{Dense, Ready, Uniform};
use crate::game_core::{Context, Game};
use crate::input::{Access, Source};
use crate::pipeline::{Engine, Plan, Selection};
use crate::results::{Format, RowLayout};

fn sets() -> impl Strategy<Value = (usize, Vec<Vec<u8>>)> {
    prop_oneof![
        (Just(0), prop::collection::vec(records(sparrow(), &[Uniform, Ready, Dense], 0..=6), 1..400)),
        (Just(1), prop::collection::vec(records(cube(), &[Uniform], 1..=5), 1..200)),
        (Just(1), prop::collection::vec(records(cube(), &[Uniform], 10..=20), 1..5)),
    ]
}

fn game(index: usize) -> &'static dyn Game {
    crate::games::GAMES[index]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn output_is_the_same_for_any_threads_cache_and_kind_of_input(
        (index, records) in sets(),
        threads in 1..6usize,
        cache_bytes in prop::sample::select(&[0, 256, 1 << 20][..]),
        line_end in prop::sample::select(&["\n", "\r\n", "\r", " ", " \n\n"][..]),
        step in 1..3000usize,
        keep_going: bool,
    ) {
        let verdicts: Vec<_> = records.iter().map(|record| game(index).solve(record, &mut Context::default()).unwrap().verdict).collect();
        let expected = Report { text: String::from_utf8(game(index).write_answers(&verdicts)).unwrap(), faults: Vec::new() };
        let text = String::from_utf8(game(index).write_input(&records)).unwrap().replace('\n', line_end);
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &text).unwrap();
        let engine = Engine::new(threads, cache_bytes).unwrap();
        let path = || Source::Path(file.path().to_owned());
        for (source, map) in [(path(), true), (path(), false), (trickle(text.as_bytes(), step), false)] {
            let plan = Plan { access: Access { map, chunk_bytes: step * 4 }, keep_going, ..Plan::default() };
            prop_assert_eq!(&report(&engine, source, plan, RowLayout::default()), &expected);
        }
    }

    #[test]
    fn shards_join_into_the_whole_run((index, mut records) in sets(), most in 1..60usize, shards in 1..12u64) {
        records.truncate(most % 7 * most + 1);
        let text = game(index).write_input(&records);
        let engine = Engine::new(2, 0).unwrap();
        for format in [Format::Judge, Format::Csv, Format::JsonLines] {
            let run = |selection| report(&engine, trickle(&text, 5000), Plan { selection, ..Plan::default() }, RowLayout { format, ..RowLayout::default() });
            let joined: String = (1..=shards).filter_map(|shard| Selection::shard(shard, shards, &[records.len() as u64]).remove(0)).map(|slice| run(slice).text).collect();
            prop_assert_eq!(joined, run(Selection::default()).text);
        }
    }
}

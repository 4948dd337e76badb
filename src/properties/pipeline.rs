//! The output does not depend on threads, the cache, the kind of input, sharding, or whether deals are solved together.

use proptest::prelude::*;

use super::support::*;
use crate::game_core::Family::{Dense, Ready, Uniform};
use crate::game_core::{Context, Game, Strict};
use crate::input::{Access, Source};
use crate::pipeline::{Engine, Plan, Selection};
use crate::results::{Format, RowLayout};

/// A game's index in `GAMES`, and some records of that game.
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

    /// The inputs are large, so that workers have to guess where records start. Most get some stray text, which can
    /// make a guess wrong.
    #[test]
    fn guessed_records_and_zstd_frames_give_what_one_chunk_gives(
        (index, records) in sets(),
        line_end in prop::sample::select(&["\n", "\n", "\r\n", "\r", " "][..]),
        (position, damage) in (any::<prop::sample::Index>(), prop::sample::select(&["", "", "1", " 1 ", "\n", "x"][..])),
        (frame_bytes, streamed_frame) in (100..40_000usize, 0..40usize),
        (keep_going, is_strict) in any::<(bool, bool)>(),
    ) {
        let copies = 100_000 / records.concat().len() + 1;
        let text = game(index).write_input(&vec![records; copies].concat());
        let mut text = String::from_utf8(text).unwrap().replace('\n', line_end);
        text.insert_str(position.index(text.len()), damage);
        let folder = tempfile::tempdir().unwrap();
        let plain = folder.path().join("a.in");
        std::fs::write(&plain, &text).unwrap();
        let pack = |(number, frame)| {
            // The streaming encoder does not state the frame's size.
            if number == streamed_frame { zstd::encode_all(frame, 1) } else { zstd::bulk::compress(frame, 1) }.unwrap()
        };
        let packed = folder.path().join("a.in.zst");
        std::fs::write(&packed, text.as_bytes().chunks(frame_bytes).enumerate().flat_map(pack).collect::<Vec<_>>()).unwrap();

        let engine = Engine::new(3, 0).unwrap();
        let strict = is_strict.then_some(Strict { max_cases: Some(2000), max_wall: Some(5) });
        let run = |source, chunk_bytes| {
            let plan = Plan { access: Access { map: true, chunk_bytes }, keep_going, strict, ..Plan::default() };
            let report = report(&engine, source, plan, RowLayout { format: Format::Csv, ..RowLayout::default() });
            (report.text, report.faults.iter().map(ToString::to_string).collect::<Vec<_>>())
        };
        let expected = run(Source::Path(plain.clone()), 1 << 20);
        prop_assert_eq!(&run(Source::Path(plain), 0), &expected);
        prop_assert_eq!(&run(Source::Archive(packed), 0), &expected);
    }

    #[test]
    fn deals_solved_together_get_the_answers_that_they_get_alone(
        mut records in prop::collection::vec(records(sparrow(), &[Uniform, Ready, Dense], 0..=4), 1..300),
        (damaged_record, position, damage_kind) in any::<(prop::sample::Index, prop::sample::Index, prop::sample::Index)>(),
    ) {
        // A tile is replaced by a number, which is no tile, or the last five tiles are made the same.
        let record = damaged_record.get_mut(&mut records);
        let tiles: Vec<usize> = (0..record.len()).filter(|&at| at != 40).collect();
        match damage_kind.index(3) {
            0 => record[*position.get(&tiles)] = 7,
            1 => tiles.iter().rev().take(5).for_each(|&at| record[at] = record[0]),
            _ => {}
        }
        let alone: Vec<_> = records.iter().map_while(|record| sparrow().solve(record, &mut Context::default())).collect();
        let mut together = Vec::new();
        let tokens = sparrow().solve_many(&records.concat(), &mut Context::default(), &mut together);
        prop_assert_eq!((tokens, &together), (records[..alone.len()].concat().len(), &alone));
    }

    #[test]
    fn shards_join_into_the_whole_run((index, mut records) in sets(), size_seed in 1..60usize, shards in 1..12u64) {
        // About one set in seven is cut to a single record, which leaves most shards empty.
        records.truncate(size_seed % 7 * size_seed + 1);
        let text = game(index).write_input(&records);
        let engine = Engine::new(2, 0).unwrap();
        for format in [Format::Judge, Format::Csv, Format::JsonLines] {
            let run = |selection| report(&engine, trickle(&text, 5000), Plan { selection, ..Plan::default() }, RowLayout { format, ..RowLayout::default() });
            let joined: String = (1..=shards).filter_map(|shard| Selection::shard(shard, shards, &[records.len() as u64]).remove(0)).map(|slice| run(slice).text).collect();
            prop_assert_eq!(joined, run(Selection::default()).text);
        }
    }
}

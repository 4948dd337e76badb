//! Any bytes, through the scanner and both games' parsers: no panic, and no result that depends on how they arrive.

#![no_main]

use std::io::{Cursor, Read};
use std::sync::{Arc, LazyLock};

use umpire::internals::GAMES;
use umpire::internals::{Access, Source, Tokens};
use umpire::internals::{Context, Strict};
use umpire::internals::{Engine, Event, FramedCase, Input, Job, Opened, Plan, Run, Worked};

static ENGINE: LazyLock<Arc<Engine>> = LazyLock::new(|| Engine::new(1, 0).unwrap());

/// Parses each case, and does not solve it.
struct Parse;

impl Job for Parse {
    type Item = String;
    type Output = Vec<String>;

    fn case(&self, case: &FramedCase<'_>, _: &mut Context<'_>) -> Option<String> {
        case.file.game.is_sound(case.record).then(|| format!("{} {:?}", case.number, case.record))
    }

    fn finish(&self, _: &Opened, worked: Worked<String>) -> (Vec<String>, usize) {
        worked.into_items()
    }
}

fn events(reader: impl Read + Send + 'static, plan: Plan) -> Vec<String> {
    let input = Input { name: None, source: Source::Reader(Box::new(reader)) };
    let words = |event: Event<Vec<String>>| match event {
        Event::Cases(cases) => cases,
        Event::Rejected(rejection) => vec![rejection.errors[0].to_string()],
        _ => Vec::new(),
    };
    let mut run = Run::start(&ENGINE, vec![input], plan, Parse).unwrap();
    let events = run.by_ref().flat_map(words).collect();
    // A run that stopped at a fault leaves threads and pool tasks behind for a moment, and the leak check takes the
    // thread-locals of a thread that is ending for a leak.
    run.stop();
    run.join();
    drop(run);
    while Arc::strong_count(&ENGINE) > 1 {
        std::thread::yield_now();
    }
    events
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(Tokens::scan(bytes).codes(), Tokens::scan_scalar(bytes).codes());
    let text = String::from_utf8_lossy(bytes);
    _ = (text.parse::<umpire::Deal>(), text.parse::<umpire::CubeGame>());

    let mode = bytes.len() % 3;
    let strict = (mode == 2).then(Strict::default);
    let access = Access { chunk_bytes: 0, map: false };
    let plan = Plan { games: GAMES, keep_going: mode > 0, strict, access, ..Plan::default() };
    let whole = events(Cursor::new(bytes.to_vec()), plan.clone());
    let (head, tail) = bytes.split_at(bytes.len() / 2);
    assert_eq!(whole, events(Cursor::new(head.to_vec()).chain(Cursor::new(tail.to_vec())), plan));
});

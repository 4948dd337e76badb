//! One benchmark for each stage. Each checks its answers before it is timed.

use std::hint::black_box;
use std::io::Cursor;

use criterion::{Criterion, Throughput};
use umpire::internals::{
    Audit, Context, Dice, Engine, Event, Family, Format, GAMES, Game, Generator, Input, Misreadings, Plan, Preceding,
    Recipe, RowLayout, Run, Solve, Source, Tape, Title, Tokens,
};

struct Workload {
    name: &'static str,
    game: &'static dyn Game,
    records: Vec<Vec<u8>>,
    text: Vec<u8>,
}

fn workloads() -> Vec<Workload> {
    let specs = [
        ("uniform", 0, Family::Uniform, 4, 4000),
        ("ready", 0, Family::Ready, 4, 2000),
        ("dense", 0, Family::Dense, 4, 500),
        ("cube-4", 1, Family::Uniform, 4, 2000),
        ("cube-30", 1, Family::Uniform, 30, 4),
    ];
    let make = |(name, game, family, extent, count): (_, usize, _, _, _)| {
        let game = GAMES[game];
        let records: Vec<_> = (0..count).map(|case| game.sample(family, extent, &mut Dice::new(1, 0, case))).collect();
        Workload { name, game, text: game.write_input(&records), records }
    };
    specs.into_iter().map(make).collect()
}

fn input(text: &[u8]) -> Vec<Input> {
    vec![Input { name: None, source: Source::Reader(Box::new(Cursor::new(text.to_vec()))) }]
}

fn stages(criterion: &mut Criterion) {
    let engine = Engine::new(0, 64 << 20).unwrap();
    for Workload { name, game, records, text } in workloads() {
        let mut group = criterion.benchmark_group(name);
        let tokens = Tokens::scan(&text);
        assert_eq!(tokens.codes(), Tokens::scan_scalar(&text).codes());
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function("scan", |bench| bench.iter(|| Tokens::scan(black_box(&text))));
        group.bench_function("scan-scalar", |bench| bench.iter(|| Tokens::scan_scalar(black_box(&text))));

        group.throughput(Throughput::Elements(records.len() as u64));
        let mut tape = Tape::over(str::from_utf8(&text).unwrap());
        let (framer, first) = game.open(&mut tape, &Title::default(), None).unwrap();
        let split = || {
            let mut ends = Vec::new();
            framer.skim(black_box(&tokens), first as usize, usize::MAX, &mut ends);
            ends.len() as u64
        };
        assert!(split() + 1 >= records.len() as u64);
        group.bench_function("split", |bench| bench.iter(split));

        let parse = || records.iter().all(|record| game.is_sound(black_box(record)));
        assert!(parse());
        group.bench_function("parse", |bench| bench.iter(parse));

        let plain = |record: &Vec<u8>| {
            game.misread(record, Misreadings::default(), Preceding::default(), &mut Context::default()).unwrap()
        };
        let solve = || {
            records
                .iter()
                .map(|record| game.solve(record, &mut engine.context(None)).unwrap().verdict)
                .collect::<Vec<_>>()
        };
        let verdicts = solve();
        assert_eq!(verdicts, records.iter().map(plain).collect::<Vec<_>>());
        group.bench_function("parse-and-solve", |bench| bench.iter(solve));
        group.bench_function("write", |bench| bench.iter(|| game.write_answers(black_box(&verdicts))));

        for (label, format) in [("pipeline", Format::Judge), ("pipeline-csv", Format::Csv)] {
            let whole = || -> u64 {
                let job = Solve { layout: RowLayout { format, ..RowLayout::default() }, ..Solve::default() };
                let run = Run::start(&engine, input(&text), Plan { games: GAMES, ..Plan::default() }, job).unwrap();
                run.map(|event| if let Event::Cases(solved) = event { solved.tally.total() } else { 0 }).sum()
            };
            assert_eq!(whole(), records.len() as u64);
            group.bench_function(label, |bench| bench.iter(whole));
        }
    }
}

fn test_sets(criterion: &mut Criterion) {
    const CASES: u64 = 1000;
    let engine = Engine::new(0, 0).unwrap();
    let game = GAMES[0];
    let mut group = criterion.benchmark_group("test-sets");
    group.throughput(Throughput::Elements(CASES)).sample_size(10);
    let generate = |family| {
        let generator = Generator::new(Recipe::new(game, family, 1, CASES), &engine, &Default::default()).unwrap();
        game.write_input(&generator.records(0..CASES).collect::<Result<Vec<_>, _>>().unwrap())
    };
    for (name, family) in [("gen-uniform-one-thread", Family::Uniform), ("gen-balanced-one-thread", Family::Balanced)] {
        assert!(generate(family).starts_with(b"1000\n"));
        group.bench_function(name, |bench| bench.iter(|| generate(family)));
    }
    let ready = generate(Family::Ready);
    let audit = || -> usize {
        let run = Run::start(
            &engine,
            input(&ready),
            Plan { games: GAMES, ..Plan::default() },
            Audit { timeout: None, keeps_records: false },
        )
        .unwrap();
        run.map(|event| if let Event::Cases(cases) = event { cases.len() } else { 0 }).sum()
    };
    assert_eq!(audit() as u64, CASES);
    group.bench_function("audit-ready", |bench| bench.iter(audit));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    stages(&mut criterion);
    test_sets(&mut criterion);
    criterion.final_summary();
}

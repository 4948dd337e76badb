//! Measures the figures of `docs/performance.md` and `docs/search.md`, prints them as tables, and redraws the plot.
//!
//! `cargo bench --bench figures [-- SECTION...]`. It needs `g++`, and 5 GB in the temporary folder.

mod bench;
mod commands;
mod deals;
mod scaling;

use std::fs;

use bench::{Bench, median, ratio};

/// The name, the arguments of `gen`, and the number of cases for umpire and for the slower baseline.
const WORKLOADS: [(&str, &str, u32, u32); 7] = [
    ("uniform", "sparrow --family uniform --wall 4", 12_000_000, 30_000),
    ("ready", "sparrow --family ready --wall 4", 5_000_000, 30_000),
    ("dense", "sparrow --family dense --wall 4", 2_500_000, 10_000),
    ("dense-8", "sparrow --family dense --wall 8", 140_000, 40),
    ("uniform-12", "sparrow --family uniform --wall 12", 2_000_000, 10),
    ("cube-4", "tictactoe --family uniform --size 4", 12_000_000, 300_000),
    ("cube-30", "tictactoe --family uniform --size 30", 28_000, 600),
];
const ROUNDS: usize = 3;

fn throughput(bench: &Bench) {
    println!("| Workload | Cases | Cases/s | MB/s | Against the baseline | Two threads against one |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, recipe, cases, few) in WORKLOADS {
        bench.umpire(&format!("gen {recipe} --count {cases} -o cases.in"));
        bench.umpire(&format!("gen {recipe} --count {few} -o few.in"));
        let baseline = bench.baseline(recipe.split(' ').next().unwrap());
        bench.umpire("solve few.in");
        let expected = bench.output();
        let round = |_| {
            let slow = bench.feed(&baseline, "few.in").seconds * f64::from(cases) / f64::from(few);
            assert!(bench.output() == expected, "{name}: the answers differ from the baseline's");
            let solve = |flags: &str| bench.umpire(&format!("solve cases.in {flags}")).seconds;
            [solve("-j 2"), solve("-j 1"), slow]
        };
        let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
        let seconds = median(rounds.iter().map(|round| round[0]));
        let rate = f64::from(cases) / seconds;
        let megabytes = bench.megabytes("cases.in") / seconds;
        let threads = ratio(&rounds, 1, 0);
        let against_baseline = ratio(&rounds, 2, 0);
        println!("| `{name}` | {cases} | {rate:.0} | {megabytes:.0} | {against_baseline:.1}x | {threads:.2}x |");
        fs::remove_file(bench.path("cases.in")).unwrap();
    }
}

fn memory(bench: &Bench) {
    println!("| Input | Seconds, mapped | Peak MiB | Seconds, streamed | Peak MiB |\n|---|--:|--:|--:|--:|");
    let (deals, games) = ("sparrow --family uniform", "tictactoe --family uniform --size 30");
    for (recipe, cases) in
        [("sparrow --family hard", 20), (deals, 800_000), (deals, 8_000_000), (games, 700), (games, 7_000)]
    {
        bench.umpire(&format!("gen {recipe} --count {cases} -o cases.in"));
        print!("| `{recipe}`, {cases} cases, {:.0} MB |", bench.megabytes("cases.in"));
        for flags in ["", "--no-mmap"] {
            let usage = bench.typical(&format!("solve cases.in -j 2 {flags}"));
            print!(" {:.3} | {:.0} |", usage.seconds, usage.peak_mib);
        }
        println!();
        fs::remove_file(bench.path("cases.in")).unwrap();
    }
}

fn test_sets(bench: &Bench) {
    println!("| Command | Seconds |\n|---|--:|");
    for command in [
        "gen sparrow --family balanced --count 30000",
        "gen sparrow --family killer --count 20",
        "package sparrow sparrow --force",
        "package tictactoe tictactoe --force",
    ] {
        println!("| `{command}` | {:.2} |", bench.typical(&format!("{command} -j 2")).seconds);
    }
}

fn plot(bench: &Bench) {
    bench.umpire("profile --repeat 200 --seconds 0 --cache-mb 64 --svg profile.svg");
    fs::copy(bench.path("profile.svg"), concat!(env!("CARGO_MANIFEST_DIR"), "/docs/profile.svg")).unwrap();
    println!("Redrew docs/profile.svg.");
}

fn main() {
    // A child's peak memory starts from its parent's, so those sections come while this process is small.
    let sections = [
        ("memory", memory as fn(&Bench)),
        ("commands", commands::at_two_sizes),
        ("throughput", throughput),
        ("cores", scaling::cores),
        ("labels", scaling::labels),
        ("test-sets", test_sets),
        ("walls", deals::walls),
        ("hard-deals", deals::hard),
        ("certificates", deals::certified),
        ("plot", plot),
    ];
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = sections.map(|(name, _)| name);
    assert!(chosen.iter().all(|word| names.contains(&word.as_str())), "the sections are {names:?}");
    for (name, section) in sections {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            section(&Bench::new());
        }
    }
}

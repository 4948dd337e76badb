//! The speed of each bulk command, an estimate of how many cores it could keep busy, and the cost of labels.

use super::bench::{Bench, median, ratio};

const DEALS: u32 = 6_000_000;
const COMMANDS: [&str; 12] = [
    "solve a.in",
    "solve a.in --format csv",
    "solve a.in --format csv -o a.csv.zst",
    "solve a.in.zst",
    "solve a.in --keep-going",
    "solve cubes.in",
    "validate a.in --strict --max-cases {cases}",
    "extract a.in --case 2..",
    "gen sparrow --family uniform --count {cases}",
    "gen sparrow --family uniform --count {cases} -o b.in.zst",
    "grade a.in --answers a.out",
    "check --protocol testlib a.in a.out a.out",
];

/// No run can end sooner than its busiest thread outside the pool. So the process's CPU time, divided by that thread's,
/// is the most cores that it can use.
pub fn cores(bench: &Bench) {
    for file in ["a.in", "a.in.zst"] {
        bench.umpire(&format!("gen sparrow --family uniform --count {DEALS} -o {file}"));
    }
    bench.umpire(&format!("gen tictactoe --family uniform --size 4 --count {DEALS} -o cubes.in"));
    bench.umpire("solve a.in -o a.out");
    println!("| Command | Cases/s | Cores that it can use |\n|---|--:|--:|");
    for command in COMMANDS {
        let arguments = format!("{} -j 2", command.replace("{cases}", &DEALS.to_string()));
        let runs: Vec<_> = (0..5).map(|_| bench.watch_threads(&arguments)).collect();
        let rate = f64::from(DEALS) / median(runs.iter().map(|(usage, _)| usage.seconds));
        let cores = median(runs.iter().map(|(usage, busiest)| usage.cpu_seconds / busiest));
        println!("| `{}` | {rate:.0} | {cores:.0} |", command.replace("{cases}", "N"));
    }
}

pub fn labels(bench: &Bench) {
    const CASES: u32 = 1_000_000;
    println!("| Deals | `--with` | Cases/s | Against plain CSV | Peak MiB |\n|---|---|--:|--:|--:|");
    for family in ["uniform", "ready"] {
        bench.umpire(&format!("gen sparrow --family {family} --count {CASES} -o a.in"));
        for labels in ["input", "draws", "input,draws,moves"] {
            let solve = |flags: &str| bench.umpire(&format!("solve a.in --format csv -j 2 {flags}"));
            let runs: Vec<_> = (0..3).map(|_| (solve(&format!("--with {labels}")), solve(""))).collect();
            let rounds: Vec<_> = runs.iter().map(|(labelled, plain)| [labelled.seconds, plain.seconds]).collect();
            let rate = f64::from(CASES) / median(rounds.iter().map(|round| round[0]));
            let peak = runs.iter().map(|(labelled, _)| labelled.peak_mib).fold(0.0, f64::max);
            println!("| `{family}` | `{labels}` | {rate:.0} | {:.1}x | {peak:.0} |", ratio(&rounds, 0, 1));
        }
    }
}

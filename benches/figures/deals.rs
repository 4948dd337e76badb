//! Shuffled deals with long walls.

use super::bench::{Bench, ratio};

const DEALS: usize = 10_000;
const TIMES: [f64; 4] = [0.001, 0.01, 0.1, 1.0];

/// Each deal's time in seconds on one thread, or `None` if it takes more than a second.
fn times(bench: &Bench, wall: u8) -> Vec<Option<f64>> {
    bench.umpire(&format!("gen sparrow --family uniform --wall {wall} --count {DEALS} -o deals.in"));
    bench.umpire("solve deals.in -j 1 --solve-timeout 1 --stats --format csv");
    let time = |row: &str| (!row.contains("unknown")).then(|| row.rsplit(',').next().unwrap().parse().unwrap());
    bench.output().lines().skip(1).map(time).collect()
}

/// The share of deals decided, by wall length and time.
pub fn walls(bench: &Bench) {
    println!("| Wall | 1 ms | 10 ms | 100 ms | 1 s |\n|---|--:|--:|--:|--:|");
    for wall in [12, 24, 96] {
        let times = times(bench, wall);
        let within = |limit: f64| times.iter().flatten().filter(|&&time| time <= limit).count();
        let shares = TIMES.map(|limit| format!("{:.2}%", 100.0 * within(limit) as f64 / DEALS as f64));
        println!("| {wall} | {} |", shares.join(" | "));
    }
}

/// What the cache gains on single deals that take from 0.3 to 2 seconds on one thread.
pub fn hard(bench: &Bench) {
    bench.umpire("gen sparrow --family uniform --wall 96 --count 20000 -o deals.in");
    bench.umpire("solve deals.in --solve-timeout 0.3");
    let mut rounds = Vec::new();
    for (case, _) in (1..).zip(bench.output().lines()).filter(|&(_, verdict)| verdict == "unknown") {
        bench.umpire(&format!("extract deals.in --case {case} -o deal.in"));
        let solve = |flags: &str| (bench.umpire(&format!("solve deal.in {flags}")).seconds, bench.output());
        let (alone, verdict) = solve("-j 1 --solve-timeout 2");
        if (0.3..2.0).contains(&alone) {
            let (without, other) = solve("-j 1 --cache-mb 0 --solve-timeout 5");
            assert!(other == verdict || other == "unknown\n", "case {case}");
            rounds.push([alone, without]);
        }
    }
    let total = |run: usize| rounds.iter().map(|round| round[run]).sum::<f64>();
    println!("{} deals take {:.1} s on one thread.\n", rounds.len(), total(0));
    let in_total = total(1) / total(0);
    let typical = ratio(&rounds, 1, 0);
    println!("The cache makes them at least {in_total:.1}x as fast in total, and the median deal {typical:.1}x.");
}

/// The share of whole deals that are proved and checked within the default limits.
pub fn certified(bench: &Bench) {
    bench.umpire(&format!("gen sparrow --family uniform --wall 96 --count {DEALS} -o deals.in"));
    let usage = bench.umpire("solve deals.in --verify -j 2");
    let certified = bench.output().lines().filter(|&verdict| verdict != "unknown").count();
    println!("{certified} of {DEALS} get a certificate, in {:.0} s and {:.0} MiB.", usage.seconds, usage.peak_mib);
}

//! Shuffled deals with long walls.

use super::bench::{Bench, ratio};

const DEALS: usize = 2000;
const TIMES: [f64; 5] = [0.001, 0.01, 0.1, 1.0, 2.0];

/// Each deal's seconds on one thread, or `None` if it takes more than two.
fn times(bench: &Bench, wall: u8, flags: &str) -> Vec<Option<f64>> {
    bench.umpire(&format!("gen sparrow --family uniform --wall {wall} --count {DEALS} -o deals.in"));
    bench.umpire(&format!("solve deals.in -j 1 --solve-timeout 2 --stats --format csv {flags}"));
    let time = |row: &str| (!row.contains("unknown")).then(|| row.rsplit(',').next().unwrap().parse().unwrap());
    bench.output().lines().skip(1).map(time).collect()
}

/// The share of deals decided, by wall length and time.
pub fn walls(bench: &Bench) {
    println!("| Wall | 1 ms | 10 ms | 100 ms | 1 s | 2 s |\n|---|--:|--:|--:|--:|--:|");
    for (wall, flags) in [(8, ""), (12, ""), (16, ""), (24, ""), (96, ""), (96, "--cache-mb 0")] {
        let times = times(bench, wall, flags);
        let within = |limit: f64| times.iter().flatten().filter(|&&time| time <= limit).count();
        let shares = TIMES.map(|limit| format!("{:.1}%", 100.0 * within(limit) as f64 / DEALS as f64));
        println!("| {wall} {flags} | {} |", shares.join(" | "));
    }
}

/// What a second thread and the cache gain on single deals that take about a second.
pub fn hard(bench: &Bench) {
    let mut rounds = Vec::new();
    for (case, _) in (1..).zip(times(bench, 96, "")).filter(|(_, time)| time.is_some_and(|time| time > 0.3)) {
        bench.umpire(&format!("extract deals.in --case {case} -o deal.in"));
        let solve = |flags: &str| bench.umpire(&format!("solve deal.in {flags}")).seconds;
        let (alone, verdict) = (solve("-j 1"), bench.output());
        let helped = solve("-j 2");
        assert_eq!(bench.output(), verdict, "case {case}");
        rounds.push([alone, helped, solve("-j 1 --cache-mb 0")]);
    }
    let total = |run: usize| rounds.iter().map(|round| round[run]).sum::<f64>();
    println!("{} deals take {:.1} s on one thread.\n", rounds.len(), total(0));
    println!("| | In total | Median deal |\n|---|--:|--:|");
    for (name, slow, fast) in [("Two threads against one", 0, 1), ("Cache against none, cut off at 10 s", 2, 0)] {
        let typical = ratio(&rounds, slow, fast);
        println!("| {name} | {:.2}x | {typical:.2}x |", total(slow) / total(fast));
    }
}

//! Time and memory of each command, on two inputs of which one is ten times as large.

use super::bench::Bench;

/// For each set: a family of Sparrow deals, the number of deals in the smaller input, and the commands. A command may
/// use the files that earlier ones wrote.
const SETS: [(&str, u32, &[&str]); 2] = [
    (
        "uniform",
        1_000_000,
        &[
            "gen sparrow --family uniform --count {cases} -o a.in",
            "gen sparrow --family uniform --count {cases} -o a.in.zst",
            "solve a.in -o a.out",
            "solve a.in.zst",
            "validate a.in",
            "extract a.in --case 2..",
            "explain a.in --case {cases}",
            "grade a.in --answers a.out",
            "check --protocol testlib a.in a.out a.out",
            "profile a.in --repeat 1 --threads 2 --cache-mb 64 --seconds 100",
        ],
    ),
    (
        "ready",
        20_000,
        &[
            "gen sparrow --family ready --count {cases} -o a.in",
            "gen sparrow --family ready --count {cases} --out-dir tests --force",
            "solve tests",
            "audit a.in",
            "prove a.in -o proofs",
            "verify a.in proofs",
            "solve a.in --verify",
            "grade a.in --run ./sparrow",
        ],
    ),
];

pub fn at_two_sizes(_: &Bench) {
    for (family, cases, commands) in SETS {
        let sizes = [cases, 10 * cases].map(|cases| {
            let bench = Bench::new();
            bench.baseline("sparrow");
            let measure = |command: &&str| {
                let usage = bench.typical(&format!("{} -j 2", command.replace("{cases}", &cases.to_string())));
                format!("{:.2} | {:.0}", usage.seconds, usage.peak_mib)
            };
            commands.iter().map(measure).collect::<Vec<_>>()
        });
        println!(
            "| `{family}` deals | Seconds, {cases} | MiB | Seconds, {} | MiB |\n|---|--:|--:|--:|--:|",
            10 * cases
        );
        for (place, command) in commands.iter().enumerate() {
            println!("| `{command}` | {} | {} |", sizes[0][place], sizes[1][place]);
        }
        println!();
    }
}

//! The reports of `umpire profile`.

use std::time::Duration;

use crate::input::printable;
use crate::profiling::{Baseline, Profile, Stages, Trial, cpu_name};
use crate::results::{Cell, Screen, count_of, csv_rows, json_rows};

const PERCENTILES: [f64; 4] = [50.0, 90.0, 99.0, 99.9];

fn per_second(count: u64, trial: &Trial) -> f64 {
    count as f64 / trial.seconds
}

fn hit_rate(trial: &Trial) -> Option<f64> {
    (trial.effort.probes > 0).then(|| trial.effort.hits as f64 / trial.effort.probes as f64)
}

fn named_stages(Stages { split, parse, solve, write }: Stages) -> [(&'static str, Duration); 4] {
    [("split", split), ("parse", parse), ("solve", solve), ("write", write)]
}

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The report as CSV or as JSON Lines. Each workload has a row for each of umpire's cache sizes and thread counts, and
/// a row for each other program whose answers were right.
pub fn rows(profiles: &[Profile], baseline: Option<&Baseline>, is_csv: bool) -> Vec<u8> {
    let header = "workload,threads,cache_mb,cases,seconds,cases_per_s,mb_per_s,speed_up,min_seconds,max_seconds,\
                  nodes_per_s,hit_rate,unknown,split_s,parse_s,solve_s,write_s,p50_s,p90_s,p99_s,p999_s,slowest_cases,\
                  version,cpu,spread,baseline_cases_per_s,baseline_spread,change,program,cpu_seconds,times_umpire";
    let (header, cpu): (Vec<_>, _) = (header.split(',').collect(), cpu_name());
    let mut rows = Vec::new();
    for profile in profiles {
        let slowest: Vec<_> = profile.case_times.slowest.iter().map(|(case, _)| case.to_string()).collect();
        for (command, trial) in profile.all_trials() {
            let mut row = vec![
                profile.name.as_str().into(),
                Cell::Count(trial.threads as u64),
                Cell::Count(trial.cache_mib as u64),
                profile.cases.into(),
                Cell::Real(trial.seconds, 6),
                Cell::Real(per_second(profile.cases, trial), 1),
                Cell::Real(per_second(profile.bytes, trial) / 1e6, 3),
                Cell::Real(profile.speed_up(trial), 3),
                Cell::Real(trial.quickest, 6),
                Cell::Real(trial.slowest, 6),
                Cell::Real(per_second(trial.effort.nodes, trial), 0),
                hit_rate(trial).map(|rate| Cell::Real(rate, 4)).into(),
                trial.unknown.into(),
            ];
            row.extend(named_stages(trial.stages).map(|(_, time)| Cell::Real(time.as_secs_f64(), 6)));
            row.extend(PERCENTILES.map(|percent| Cell::Real(profile.case_times.percentile(percent).as_secs_f64(), 9)));
            row.extend([slowest.join(" ").into(), VERSION.into(), cpu.as_str().into(), Cell::Real(trial.spread(), 3)]);
            row.extend(baseline.and_then(|baseline| baseline.change(profile, command, trial)).map_or(
                [const { Cell::Empty }; 3],
                |change| {
                    [
                        Cell::Real(change.earlier_rate, 1),
                        Cell::Real(change.earlier_spread, 3),
                        Cell::Real(change.gain, 3),
                    ]
                },
            ));
            row.extend([
                command.unwrap_or("umpire").into(),
                Cell::Real(trial.cpu_seconds, 6),
                Cell::Real(trial.seconds / profile.best().seconds, 3),
            ]);
            for (cell, _) in row.iter_mut().zip(&header).filter(|(_, name)| command.is_some() && is_umpire_only(name)) {
                *cell = Cell::Empty;
            }
            rows.push(row);
        }
    }
    let mut out = Vec::new();
    if is_csv {
        csv_rows([header.into_iter().map(Cell::from).collect()].into_iter().chain(rows), &mut out);
    } else {
        json_rows(&header, rows, &mut out);
    }
    out
}

/// Whether a column applies only to umpire, and so is left empty in another program's row.
fn is_umpire_only(column: &str) -> bool {
    let columns = "threads cache_mb speed_up nodes_per_s hit_rate split_s parse_s solve_s write_s p50_s p90_s p99_s p999_s slowest_cases";
    columns.split(' ').any(|name| name == column)
}

/// The text report. Each workload has umpire's timings, then the ranking of any other programs, then the changes from
/// any baseline. A note on the method comes last.
pub fn text(profiles: &[Profile], baseline: Option<&Baseline>, repeat: usize, screen: Screen) -> String {
    let mut method = format!(
        "Times are the median of {}, each with a cold cache. The spread is the slowest less the quickest.\n\
         Measured by umpire {VERSION} on {}.\n",
        count_of(repeat as u64, "run"),
        cpu_name()
    );
    if let Some((version, cpu)) = baseline.and_then(|rows| rows.0[0].version.as_ref().zip(rows.0[0].cpu.as_ref())) {
        method += &format!("The baseline was measured by umpire {} on {}.\n", printable(version), printable(cpu));
    }
    let workload_text = |profile| {
        umpire_timings(profile, screen)
            + &ranking(profile, screen)
            + &baseline.map(|baseline| changes(profile, baseline, screen)).unwrap_or_default()
    };
    screen.fit(&profiles.iter().map(workload_text).chain([method]).collect::<Vec<_>>().join("\n"))
}

/// A table of the other programs and umpire's quickest trial, the quickest first. Empty if no other program was timed.
fn ranking(profile: &Profile, screen: Screen) -> String {
    let best = profile.best();
    let umpire = format!("umpire, {}", count_of(best.threads as u64, "thread"));
    let mut trials: Vec<_> = profile.program_trials().chain([(&*umpire, best)]).collect();
    trials.sort_by(|first, second| first.1.seconds.total_cmp(&second.1.seconds));
    let row = |&(name, trial): &(&str, &Trial)| {
        vec![
            name.to_owned().into(),
            Cell::Real(trial.seconds, 4),
            Cell::Real(100.0 * trial.spread(), 0),
            Cell::Real(trial.cpu_seconds, 4),
            Cell::Count(per_second(profile.cases, trial).round() as u64),
            Cell::Real(trial.seconds / best.seconds, 2),
        ]
    };
    let header = ["program", "seconds", "spread %", "CPU seconds", "cases/s", "times umpire's time"];
    if trials.len() == 1 {
        String::new()
    } else {
        format!("\n{}", screen.table(&header, &Vec::from_iter(trials.iter().map(row))))
    }
}

/// Each trial's change in cases a second, beside the spread of the runs then and now.
fn changes(profile: &Profile, baseline: &Baseline, screen: Screen) -> String {
    let row = |(command, trial): (Option<&str>, &Trial)| {
        let change = baseline.change(profile, command, trial)?;
        let reading = match change.is_clear {
            true if change.gain > 0.0 => "faster",
            true => "slower",
            false => "within the spread",
        };
        let [threads, cache] =
            [trial.threads, trial.cache_mib].map(|count| command.is_none().then_some(count as u64).into());
        let counts = [threads, cache, Cell::Count(change.earlier_rate.round() as u64)];
        let shares = [change.gain, change.earlier_spread, trial.spread()].map(|share| Cell::Real(100.0 * share, 0));
        Some(
            counts
                .into_iter()
                .chain(shares)
                .chain([reading.into(), change.is_by_cpu.then_some(Cell::Real(100.0 * change.slowdown, 0)).into()])
                .chain([command.unwrap_or("umpire").to_owned().into()])
                .collect(),
        )
    };
    let rows: Vec<_> = profile.all_trials().filter_map(row).collect();
    if rows.is_empty() {
        return "The baseline has no row with this workload, threads and cache.\n".to_owned();
    }
    let header = [
        "threads",
        "cache MiB",
        "old cases/s",
        "change %",
        "old spread %",
        "spread %",
        "reading",
        "more CPU %",
        "program",
    ];
    format!("Against the baseline:\n{}", screen.table(&header, &rows))
}

/// A table of umpire's trials on one workload, and under it the time by stage, the time per case and the slowest cases.
fn umpire_timings(profile: &Profile, screen: Screen) -> String {
    let row = |trial: &Trial| {
        vec![
            Cell::Count(trial.threads as u64),
            Cell::Count(trial.cache_mib as u64),
            Cell::Real(trial.seconds, 4),
            Cell::Real(100.0 * trial.spread(), 0),
            Cell::Count(per_second(profile.cases, trial).round() as u64),
            Cell::Real(per_second(profile.bytes, trial) / 1e6, 1),
            Cell::Real(profile.speed_up(trial), 2),
            Cell::Count(per_second(trial.effort.nodes, trial) as u64),
            hit_rate(trial).map_or("-".into(), |rate| Cell::Real(100.0 * rate, 1)),
        ]
    };
    let header = ["threads", "cache MiB", "seconds", "spread %", "cases/s", "MB/s", "speed-up", "nodes/s", "hits %"];
    let table = screen.table(&header, &profile.trials.iter().map(row).collect::<Vec<_>>());

    let stages = named_stages(profile.trials[0].stages);
    let total: Duration = stages.iter().map(|(_, time)| time).sum();
    let stages = stages.map(|(name, time)| format!("{name} {time:.1?} ({:.0}%)", 100.0 * time.div_duration_f64(total)));
    let times = &profile.case_times;
    let percentiles = PERCENTILES.map(|percent| format!("{percent}% within {:.1?}", times.percentile(percent)));
    let slowest: Vec<_> = times.slowest.iter().map(|(case, time)| format!("{case} ({time:.1?})")).collect();
    format!(
        "{}: {}{}, {:.1} MB\n{table}stages:   {}\nper case: {}\nslowest:  {}\n",
        profile.name,
        if profile.is_whole { "" } else { "the first " },
        count_of(profile.cases, "case"),
        profile.bytes as f64 / 1e6,
        stages.join(", "),
        percentiles.join(", "),
        slowest.join(", ")
    )
}

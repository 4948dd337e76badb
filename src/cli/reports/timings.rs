//! The reports of `umpire profile`.

use std::time::Duration;

use crate::profiling::{Profile, Stages, Trial};
use crate::report::{Cell, aligned, count_of, csv_rows};

const PERCENTILES: [f64; 4] = [50.0, 90.0, 99.0, 99.9];

fn per_second(count: u64, trial: &Trial) -> f64 {
    count as f64 / trial.seconds
}

fn hit_rate(trial: &Trial) -> Option<f64> {
    (trial.effort.probes > 0).then(|| trial.effort.hits as f64 / trial.effort.probes as f64)
}

fn named(Stages { split, parse, solve, write }: Stages) -> [(&'static str, Duration); 4] {
    [("split", split), ("parse", parse), ("solve", solve), ("write", write)]
}

/// A row for each workload, cache size and thread count.
pub fn csv(profiles: &[Profile]) -> Vec<u8> {
    let header = "workload,threads,cache_mb,cases,seconds,cases_per_s,mb_per_s,speed_up,min_seconds,max_seconds,\
                  nodes_per_s,hit_rate,unknown,split_s,parse_s,solve_s,write_s,p50_s,p90_s,p99_s,p999_s,slowest_cases";
    let mut rows = vec![header.split(',').map(Cell::from).collect()];
    for profile in profiles {
        let slowest: Vec<_> = profile.case_times.slowest.iter().map(|(case, _)| case.to_string()).collect();
        for trial in &profile.trials {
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
            row.extend(named(trial.stages).map(|(_, time)| Cell::Real(time.as_secs_f64(), 6)));
            row.extend(PERCENTILES.map(|percent| Cell::Real(profile.case_times.percentile(percent).as_secs_f64(), 9)));
            row.push(slowest.join(" ").into());
            rows.push(row);
        }
    }
    let mut out = Vec::new();
    csv_rows(rows, &mut out);
    out
}

/// A table for each workload, and under it where the time goes.
pub fn text(profiles: &[Profile], repeat: usize) -> String {
    let method = format!(
        "Times are the median of {}, each with a cold cache. The spread is the slowest less the quickest.\n",
        count_of(repeat as u64, "run")
    );
    profiles.iter().map(section).chain([method]).collect::<Vec<_>>().join("\n")
}

fn section(profile: &Profile) -> String {
    let row = |trial: &Trial| {
        vec![
            Cell::Count(trial.threads as u64),
            Cell::Count(trial.cache_mib as u64),
            Cell::Real(trial.seconds, 4),
            Cell::Real(100.0 * (trial.slowest - trial.quickest) / trial.seconds, 0),
            Cell::Count(per_second(profile.cases, trial).round() as u64),
            Cell::Real(per_second(profile.bytes, trial) / 1e6, 1),
            Cell::Real(profile.speed_up(trial), 2),
            Cell::Count(per_second(trial.effort.nodes, trial) as u64),
            hit_rate(trial).map_or("-".into(), |rate| Cell::Real(100.0 * rate, 1)),
        ]
    };
    let header = ["threads", "cache MiB", "seconds", "spread %", "cases/s", "MB/s", "speed-up", "nodes/s", "hits %"];
    let table = aligned(&header, &profile.trials.iter().map(row).collect::<Vec<_>>());

    let stages = named(profile.trials[0].stages);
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

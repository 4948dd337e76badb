use crate::support::*;

#[test]
fn csv_has_a_row_for_each_thread_count_and_cache_size() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --family ready --count 500 -o r.in").exits(0);
    let ran = desk.run("umpire profile r.in --threads 2,1 --cache-mb 0,8 --repeat 2 --seconds 0 --format csv").exits(0);
    assert!(ran.out.starts_with("workload,threads,cache_mb,cases,seconds,cases_per_s,mb_per_s,"));
    assert_eq!(ran.column("threads"), ["1", "2", "1", "2"]);
    assert_eq!(ran.column("cache_mb"), ["8", "8", "0", "0"]);
    assert_eq!(ran.column("cases"), ["500"; 4]);
    assert_eq!(ran.column("speed_up")[0], "1.000");
    let number = |name| ran.column(name)[0].parse::<f64>().unwrap();
    assert!((number("cases_per_s") * number("seconds") - 500.0).abs() < 5.0);
    assert!(number("min_seconds") <= number("seconds") && number("seconds") <= number("max_seconds"));
    assert!(number("p50_s") <= number("p99_s"));
}

#[test]
fn a_file_name_stays_text_in_the_table_and_the_plot() {
    let desk = Desk::with("=<b>&.in", CUBE);
    let ran = desk.run("umpire profile '=<b>&.in' --repeat 1 --seconds 0 --svg p.svg").exits(0);
    ran.shows("stages:   split").shows("per case: 50% within").shows("slowest:");
    assert!(desk.read("p.svg").contains("=&lt;b&gt;&amp;.in"));
    desk.run("umpire profile '=<b>&.in' --repeat 1 --seconds 0 --format csv").exits(0).shows("\n'=<b>&.in,");
}

#[test]
fn a_short_budget_takes_the_first_cases_of_the_built_in_workloads() {
    let ran = Desk::new().run("umpire profile --game tictactoe -j 1 --cache-mb 0 --repeat 1 --seconds 0.0001").exits(0);
    ran.shows("cube-4: the first ").shows("cube-30: the first ");
}

#[test]
fn what_cannot_be_timed_is_refused() {
    let desk = Desk::with("bad.in", SPARROW.replacen("A1", "X1", 1));
    desk.run("umpire profile bad.in --svg p.svg").exits(2).says("bad.in:2:1: case 1:");
    desk.run("umpire profile bad.in --svg bad.in").exits(2).says("is the input file");
    desk.run("echo 0 | umpire profile /dev/stdin").exits(2).says("only once");
    desk.run("umpire profile --threads 0").exits(2);
    assert_eq!(desk.list(""), ["bad.in"]);
}

#[test]
fn other_programs_are_timed_on_the_same_cases_and_a_wrong_one_is_not_ranked() {
    let desk = Desk::new();
    desk.run("umpire gen sparrow --count 100 -o a.in").exits(0);
    let line = "umpire profile a.in -j 1 --cache-mb 0 --repeat 2 --seconds 0 --run 'umpire solve -j1'";
    let ran = desk.run(&format!("{line} --run 'umpire solve --misread always-tie' --format csv --svg p.svg")).exits(1);
    let ran = ran.says("`umpire solve --misread always-tie` is not ranked: WA, case ");
    assert_eq!(ran.column("program"), ["umpire", "umpire solve -j1"]);
    assert_eq!([ran.column("cases"), ran.column("threads")], [["100", "100"], ["1", ""]]);
    assert!(ran.column("cpu_seconds").iter().all(|seconds| seconds.parse::<f64>().unwrap() > 0.0));
    assert!(desk.read("p.svg").contains("umpire solve -j1 on a.in") && !desk.read("p.svg").contains("always-tie"));
    desk.run(line).exits(0).shows("times umpire's time").shows("umpire, 1 thread");
}

#[test]
fn the_gate_goes_by_cpu_time_where_the_baseline_has_it() {
    let desk = Desk::with("a.in", SPARROW);
    let header = "workload,threads,cache_mb,cases,seconds,cases_per_s,min_seconds,max_seconds";
    let gate = |columns: &str, row: &str| {
        desk.put("old.csv", format!("{header}{columns}\n{row}\n"));
        desk.run("umpire profile a.in -j 1 --cache-mb 0 --repeat 1 --run 'umpire solve' --baseline old.csv --fail-if-slower 10")
    };
    // A nanosecond is quicker than any run, and a day is slower.
    let (quick, slow) = ("3,1e-9,3e9,1e-9,1e-9", "3,86400,0.00003,86400,86400");
    gate("", &format!("./a.in,1,0,{quick}")).exits(1).says("more time than in the baseline");
    gate("", &format!("./a.in,1,0,{slow}")).exits(0).says("the baseline has no row for `umpire solve`");
    gate(",program,cpu_seconds", &format!("a.in,1,0,{quick},umpire,86400")).exits(0);
    gate(",program,cpu_seconds", &format!("a.in,,,{slow},umpire solve,1e-9")).exits(1).says("`umpire solve` takes");
    gate("", &format!("b.in,1,0,{slow}")).exits(2).says("nothing to compare");
}

#[test]
fn the_gate_times_as_many_cases_as_its_baseline() {
    let desk = Desk::with("b.in", SPARROW);
    let header = "workload,threads,cache_mb,cases,seconds,cases_per_s,min_seconds,max_seconds";
    desk.put("old.csv", format!("{header}\na.in,1,0,90,86400,0.001,86400,86400\n"));
    desk.run("umpire gen sparrow --count 500 -o a.in").exits(0);
    let line =
        "umpire profile a.in b.in -j 1 --cache-mb 0 --repeat 1 --format csv --baseline old.csv --fail-if-slower 10";
    for flags in ["--seconds 0", "--seconds 0.001 --run 'umpire solve'"] {
        let ran = desk.run(&format!("{line} {flags}")).says("b.in: the baseline has no row for umpire");
        let rows = ran.column("workload").into_iter().zip(ran.column("cases"));
        let cases: Vec<_> = rows.filter(|(workload, _)| workload == "a.in").map(|(_, cases)| cases).collect();
        assert_eq!(cases, vec!["90"; 1 + flags.matches("--run").count()], "{ran:#?}");
    }
}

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

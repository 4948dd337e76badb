//! `scripts/solve-on-slurm`, with the stand-in for `sbatch` in `slurm/`.

use crate::support::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A desk with tests of both games in `t`, and the report and the summary of one whole run on them.
fn desk() -> Desk {
    let desk = Desk::with("t/cube.in", CUBE);
    desk.run("umpire gen sparrow --family ready --wall 0..12 --count 300 -o t/deals.in").exits(0);
    desk.run("umpire solve t --format csv -o whole.csv --summary whole-summary.csv").exits(0);
    desk
}

fn submit(desk: &Desk, variables: &str, arguments: &str) -> Finished {
    desk.run(&format!(
        "PATH='{ROOT}/tests/cli/slurm':$PATH {variables} '{ROOT}/scripts/solve-on-slurm' -n 3 {arguments}"
    ))
}

#[test]
fn the_joined_report_is_that_of_one_run_whatever_the_jobs_inherit() {
    for (variables, flags) in [
        ("", ""),
        ("", "-s --export=NONE"),
        ("SBATCH_EXPORT=NONE", ""),
        ("SBATCH_EXPORT=NONE PATH_OF_NODES=/usr/bin:/bin", ""),
    ] {
        let desk = desk();
        submit(&desk, variables, &format!("-o report.csv {flags} t")).exits(0).shows("wrote report.csv");
        assert_eq!(desk.read("report.csv"), desk.read("whole.csv"));
        assert!(!desk.path("report.csv.parts").exists());
    }
}

#[test]
fn the_summary_counts_the_cases_of_every_shard() {
    let desk = desk();
    for (flag, show) in [("--summary sum.csv", "cat sum.csv"), ("--summary=sum.csv.gz", "gzip -dc sum.csv.gz")] {
        submit(&desk, "", &format!("-o report.csv -u '{flag}' t")).exits(0);
        desk.run(show).prints(&desk.read("whole-summary.csv"));
    }
}

#[test]
fn a_longer_time_out_finishes_the_report_and_the_summary() {
    let desk = desk();
    let arguments = "-o report.csv -u '--verify --summary sum.csv' t";
    submit(&desk, "", &format!("-t 0.000000001 {arguments}")).exits(3);
    assert!(desk.read("sum.csv").contains("unknown"));
    submit(&desk, "", &format!("-t 0 {arguments}")).exits(0);
    assert_eq!(desk.read("report.csv"), desk.read("whole.csv"));
    assert_eq!(desk.read("sum.csv"), desk.read("whole-summary.csv"));
}

#[test]
fn a_failed_shard_leaves_no_report_and_no_summary() {
    let desk = Desk::with("a.in", SPARROW.replacen("A1", "D1", 1));
    submit(&desk, "", "-o report.csv -u '--summary sum.csv' a.in").exits(2).shows("did not finish");
    assert_eq!(desk.list("."), ["a.in", "report.csv.parts"]);
}

#[test]
fn an_output_that_is_an_input_or_the_other_output_is_refused() {
    let desk = Desk::with("t/a.in", SPARROW);
    for (arguments, cause) in [
        ("-o t/a.in t", "t/a.in is also an input"),
        ("-o report.csv -u '--summary ./t/a.in' t/a.in", "t/a.in is also an input"),
        ("-o report.csv -u '--summary ./report.csv' t", "name the same file"),
        ("-o report.csv -u --summary t", "needs the name of a file"),
    ] {
        submit(&desk, "", arguments).exits(2).says(cause);
        assert_eq!(desk.read("t/a.in"), SPARROW);
    }
}

#[test]
fn a_folder_is_refused_as_the_report() {
    submit(&desk(), "", "-o t t").exits(2).says("t is a folder");
}

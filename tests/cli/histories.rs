//! Random histories of a job, each of which ends with `solve --resume`.
//!
//! A wrong verdict is kept only if several things come together: a run sees other cases than the last run will, it leaves
//! work undone, and nothing gives the last run a reason to refuse. So a run's view and its ending are drawn independently,
//! and the steps that lead to a refusal are rare.

use std::fs;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::*;

const HISTORIES: usize = 60;
/// Runs a command as root, but without root's right to read any file.
const WITHOUT_PRIVILEGE: &str = "setpriv --bounding-set -dac_override,-dac_read_search";

/// How a run differs from the job's last run.
#[derive(Clone, Copy, Debug)]
enum View {
    Same,
    /// It has more flags.
    Flags(&'static str),
    /// It cannot read the second input.
    Unreadable,
}

/// How a run ends.
#[derive(Clone, Copy, Debug)]
enum Ending {
    Finished,
    /// It has so little time that a deal which needs a search is `unknown`.
    OutOfTime,
    /// It is sent a signal once its draft has this share of the report. It may finish first.
    Signal(&'static str, f64),
    /// Its files cannot grow past about this share of the report, as on a full disk.
    Cut(f64),
}

/// One thing that happens to a job before its last `--resume`.
#[derive(Clone, Debug)]
enum Step {
    Run {
        view: View,
        ending: Ending,
        resumes: bool,
    },
    /// Another job, with as many cases in files of the same names, writes its report with this redirection or flag.
    OtherJob(&'static str),
    /// Each of the job's unfinished files loses its last bytes, as after a power cut.
    Tear(u64),
    /// A shell command.
    Shell(&'static str),
}

fn run() -> impl Strategy<Value = Step> {
    let view = prop_oneof![
        6 => Just(View::Same),
        3 => Just(View::Unreadable),
        3 => select(vec!["--game sparrow", "--game tictactoe"]).prop_map(View::Flags),
        1 => select(vec!["--misread no-pong", "--shard 2/3"]).prop_map(View::Flags),
    ];
    let ending = prop_oneof![
        1 => Just(Ending::Finished),
        4 => Just(Ending::OutOfTime),
        2 => (select(vec!["INT", "TERM", "HUP", "KILL"]), 0.0..0.9).prop_map(|(name, share)| Ending::Signal(name, share)),
        3 => (0.1..0.9).prop_map(Ending::Cut),
    ];
    (view, ending, prop::bool::weighted(0.7)).prop_map(|(view, ending, resumes)| Step::Run { view, ending, resumes })
}

fn step() -> impl Strategy<Value = Step> {
    let swap_an_input = "mv t/3.in x; mv other/t/3.in t/3.in; mv x other/t/3.in";
    prop_oneof![
        4 => run(),
        3 => Just(Step::OtherJob("> ../out")),
        2 => select(vec!["-o ../out", "> ../out.partial"]).prop_map(Step::OtherJob),
        1 => (1..30_u64).prop_map(Step::Tear),
        2 => select(vec![swap_an_input, "touch t/*", "rm -f out"]).prop_map(Step::Shell),
    ]
}

/// Cuts the last bytes off each unfinished file of the output `out`.
pub fn tear(desk: &Desk, bytes: u64) {
    for name in desk.list("").iter().filter(|name| name.starts_with("out.")) {
        let file = fs::File::options().write(true).open(desk.path(name)).unwrap();
        file.set_len(file.metadata().unwrap().len().saturating_sub(bytes)).unwrap();
    }
}

/// Starts a run, and sends it a signal once its draft has so many bytes.
fn interrupt(desk: &Desk, line: &str, signal: &str, bytes: u64) {
    let earlier = desk.list("");
    let mut child = desk.start(line);
    let draft = || desk.list("").into_iter().find(|file| file.contains(".partial") && !earlier.contains(file));
    let written = || draft().and_then(|file| desk.path(&file).metadata().ok()).map(|file| file.len());
    wait_for(|| written() >= Some(bytes) || child.try_wait().unwrap().is_some());
    if child.try_wait().unwrap().is_none() {
        desk.signal(&child, signal);
    }
    child.wait().unwrap();
}

impl Step {
    /// `job` is the job's command without its output, and `whole` is the length of its report.
    fn apply(&self, desk: &Desk, job: &str, whole: f64) {
        match *self {
            Self::Run { view, ending, resumes } => {
                let line = format!("{job} -o out {}", if resumes { "--resume" } else { "" });
                let line = match view {
                    View::Flags(flags) => format!("{line} {flags}"),
                    View::Unreadable if is_root() => format!("{WITHOUT_PRIVILEGE} {line}"),
                    View::Unreadable | View::Same => line,
                };
                match ending {
                    Ending::Finished => _ = desk.run(&line),
                    Ending::OutOfTime => _ = desk.run(&format!("{line} --solve-timeout 0.000001")),
                    Ending::Signal(name, share) => interrupt(desk, &line, name, (share * whole) as u64),
                    Ending::Cut(share) => {
                        _ = desk.run(&format!("ulimit -f {}; {line}", (share * whole / 512.0).ceil()))
                    }
                }
            }
            Self::OtherJob(output) => _ = desk.run(&format!("cd other; {job} {output}")).exits(0),
            Self::Tear(bytes) => tear(desk, bytes),
            Self::Shell(command) => _ = desk.run(command).exits(0),
        }
    }
}

/// The job's inputs in `t`, and the other job's in `other/t`.
fn inputs() -> Desk {
    let desk = Desk::new();
    for (folder, seed) in [("t", 10), ("other/t", 20)] {
        let cubes = format!("umpire gen tictactoe --family uniform --size 1..5 --count 200 --seed {seed}");
        desk.run(&format!("mkdir -p {folder}; {cubes} -o {folder}/1.in.gz")).exits(0);
        for file in [2, 3] {
            let deals = format!("umpire gen sparrow --family dense --wall 5 --count 400 --seed {}", seed + file);
            desk.run(&format!("{deals} -o {folder}/{file}.in")).exits(0);
        }
    }
    if is_root() {
        // The mode never changes during a history, because a resumed run would then refuse the file as changed.
        desk.run(&format!("chmod 0 t/2.in; {WITHOUT_PRIVILEGE} umpire solve t/2.in")).exits(2).says("cannot read");
    } else {
        skip("the runs that cannot read an input, because they take root");
    }
    desk
}

#[test]
fn any_history_ends_in_a_clean_runs_bytes_or_a_refusal() {
    let inputs = inputs();
    let histories = (select(vec!["judge", "csv", "jsonl"]), run(), prop::collection::vec(step(), 0..4));
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() });
    let (mut finished, mut kept_verdicts, mut faults) = (0, 0, Vec::new());
    for _ in 0..HISTORIES {
        let (format, first, mut steps) = histories.new_tree(&mut runner).unwrap().current();
        steps.insert(0, first);
        let desk = Desk::new();
        desk.run(&format!("cp -pR '{}'/. .", inputs.path("").display())).exits(0);
        let job = format!("umpire solve t --keep-going --format {format} -j 2");
        let whole = desk.run(&job).exits(0).out.len();
        steps.iter().for_each(|step| step.apply(&desk, &job, whole as f64));

        let resumed = desk.run(&format!("{job} -o out --resume"));
        let fault = if resumed.code != Some(0) {
            let is_refusal = resumed.code == Some(2) && resumed.err.contains("cannot resume");
            (!is_refusal).then_some(resumed.err.as_str())
        } else if desk.read("out") != desk.run(&job).exits(0).out {
            Some("the report is wrong")
        } else {
            finished += 1;
            kept_verdicts += usize::from(resumed.err.contains("resuming with"));
            let has_litter = desk.list("").iter().any(|name| name.ends_with(".resume") || name.ends_with(".tmp"));
            has_litter.then_some("a state or a temporary file is left")
        };
        faults.extend(fault.map(|fault| format!("{fault}, in {format} after {steps:?}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    // Refusing every job, or starting every job afresh, would give no wrong report either.
    let counts = format!("of {HISTORIES} histories, {finished} finished and {kept_verdicts} kept verdicts");
    println!("{counts}");
    assert!(finished >= HISTORIES / 2 && kept_verdicts >= HISTORIES / 4, "{counts}");
}

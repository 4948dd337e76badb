//! `umpire verify`

use std::io::BufReader;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::cli::console::{Meter, say};
use crate::cli::files::cases;
use crate::cli::files::output::Output;
use crate::cli::flags::{OutputFlags, ReadingFlags, WorkerFlags};
use crate::cli::{Exit, Failure, system};
use crate::files::TestFile;
use crate::game_core::{Game, Verdict};
use crate::games::sparrow::Sparrow;
use crate::games::sparrow::certificate::NO_VERDICT;
use crate::input::decoded;
use crate::pipeline::Progress;
use crate::results::{count_of, with_commas};
use crate::testsets::proofs::{CaseClaims, check_all};

#[derive(clap::Args)]
pub struct Args {
    /// A file of Sparrow deals, or - for standard input
    file: PathBuf,
    /// Their certificates, as `umpire prove` writes them, or - for standard input
    certificates: PathBuf,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    workers: WorkerFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let files @ [test, claims] = &[TestFile::single(&args.file)?, TestFile::single(&args.certificates)?];
    if files.iter().all(|file| file.path.is_none()) {
        return Err("standard input can be read only once".into());
    }
    let (output, lines) = (
        Output::open(args.destination.output.as_deref(), files)?,
        BufReader::new(decoded(claims.open(&system::cancel_flag())?)),
    );
    let engine = args.workers.engine()?;
    let deals = cases::spool_deals(&engine, test, args.reading.plan(), args.workers.progress)?;
    let (mut all_claims, progress) = (vec![CaseClaims::default(); deals.len()], Arc::new(Progress::default()));
    let meter = Meter::start(args.workers.progress, progress.clone(), None);
    meter.set_total(deals.len() as u64);
    for (line, checked) in check_all(&engine, lines, Arc::new(deals)) {
        system::check_signals()?;
        let (case, found) = checked.map_err(|cause| format!("{}:{line}: {cause}", claims.name))?;
        let case_claims = &mut all_claims[case as usize - 1];
        progress.cases.fetch_add(u64::from(!std::mem::replace(&mut case_claims.has_claim, true)), Relaxed);
        match found {
            Ok(established) => case_claims.established = case_claims.established.and(established),
            Err(cause) => {
                say(format!("{}:{line}: case {case}: the claim does not hold: {cause}", claims.name));
                case_claims.has_false_claim = true;
            }
        }
    }
    system::check_signals()?;
    drop(meter);
    let exit = sum_up(&all_claims, claims);
    output.ignore_broken_pipe(true).fill(|output| {
        let verdicts =
            |all_claims: &[CaseClaims]| all_claims.iter().map(|case_claims| case_claims.verdict()).collect::<Vec<_>>();
        let write = |all_claims| output.write(Sparrow.write_answers(&verdicts(all_claims)));
        all_claims.chunks(1 << 14).try_for_each(write).map(|()| exit)
    })
}

/// Lists the cases whose claims are true but prove no verdict, prints how many cases are proved, and returns the exit code.
fn sum_up(all_claims: &[CaseClaims], claims: &TestFile) -> Exit {
    let (mut proved, mut has_failed) = (0, false);
    for (case, case_claims) in (1_u64..).zip(all_claims) {
        let falls_short = case_claims.has_claim && case_claims.verdict() == Verdict::Unknown;
        if falls_short && !case_claims.has_false_claim {
            say(format!("{}: case {case}: {NO_VERDICT}", claims.name));
        }
        proved += u64::from(case_claims.verdict() != Verdict::Unknown);
        has_failed |= falls_short || case_claims.has_false_claim;
    }
    let unclaimed = all_claims.iter().position(|case_claims| !case_claims.has_claim);
    let rest = unclaimed.map(|index| format!("; the first with no claim is case {}", index + 1)).unwrap_or_default();
    say(format!("{} of {} proved{rest}", with_commas(proved), count_of(all_claims.len() as u64, "case")));
    match unclaimed {
        _ if has_failed => Exit::FAILED,
        Some(_) => Exit::UNKNOWN,
        None => Exit::DONE,
    }
}

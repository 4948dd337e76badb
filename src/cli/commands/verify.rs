//! `umpire verify`

use std::io::BufReader;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::cli::files::cases;
use crate::cli::files::inputs::Test;
use crate::cli::files::output::Output;
use crate::cli::flags::{Destination, Reading, Workers};
use crate::cli::terminal::console::{Meter, say};
use crate::cli::{Exit, Failure, system};
use crate::game::{Game, Verdict};
use crate::games::sparrow::Sparrow;
use crate::games::sparrow::certificate::NO_VERDICT;
use crate::input::decoded;
use crate::pipeline::Progress;
use crate::report::{count_of, grouped};
use crate::testsets::proofs::{Dossier, check_all};

#[derive(clap::Args)]
pub struct Args {
    /// A file of Sparrow deals, or - for standard input
    file: PathBuf,
    /// Their certificates, as `umpire prove` writes them, or - for standard input
    certificates: PathBuf,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    workers: Workers,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let files @ [test, claims] = &[Test::single(&args.file)?, Test::single(&args.certificates)?];
    if files.iter().all(|file| file.path.is_none()) {
        return Err("standard input can be read only once".into());
    }
    let (output, lines) =
        (Output::open(args.destination.output.as_deref(), files)?, BufReader::new(decoded(claims.open()?)));
    let engine = args.workers.engine()?;
    let deals = cases::spool_deals(&engine, test, args.reading.plan(), args.workers.progress)?;
    let (mut dossiers, progress) = (vec![Dossier::default(); deals.len()], Arc::new(Progress::default()));
    let meter = Meter::start(args.workers.progress, progress.clone(), None);
    meter.expect(deals.len() as u64);
    for (line, checked) in check_all(&engine, lines, Arc::new(deals)) {
        system::check_signals()?;
        let (case, found) = checked.map_err(|cause| format!("{}:{line}: {cause}", claims.name))?;
        let dossier = &mut dossiers[case as usize - 1];
        progress.cases.fetch_add(u64::from(!std::mem::replace(&mut dossier.has_claim, true)), Relaxed);
        match found {
            Ok(established) => dossier.established = dossier.established.and(established),
            Err(cause) => {
                say(format!("{}:{line}: case {case}: the claim does not hold: {cause}", claims.name));
                dossier.has_false_claim = true;
            }
        }
    }
    system::check_signals()?;
    drop(meter);
    let exit = sum_up(&dossiers, claims);
    output.outlasting(true).fill(|output| {
        let verdicts = |dossiers: &[Dossier]| dossiers.iter().map(|dossier| dossier.verdict()).collect::<Vec<_>>();
        let write = |dossiers| output.write(Sparrow.write_answers(&verdicts(dossiers)));
        dossiers.chunks(1 << 14).try_for_each(write).map(|()| exit)
    })
}

/// Names the cases whose claims are true and not enough, and counts those that are proved.
fn sum_up(dossiers: &[Dossier], claims: &Test) -> Exit {
    let (mut proved, mut has_failed) = (0, false);
    for (case, dossier) in (1_u64..).zip(dossiers) {
        let falls_short = dossier.has_claim && dossier.verdict() == Verdict::Unknown;
        if falls_short && !dossier.has_false_claim {
            say(format!("{}: case {case}: {NO_VERDICT}", claims.name));
        }
        proved += u64::from(dossier.verdict() != Verdict::Unknown);
        has_failed |= falls_short || dossier.has_false_claim;
    }
    let unclaimed = dossiers.iter().position(|dossier| !dossier.has_claim);
    let rest = unclaimed.map(|place| format!("; the first with no claim is case {}", place + 1)).unwrap_or_default();
    say(format!("{} of {} proved{rest}", grouped(proved), count_of(dossiers.len() as u64, "case")));
    match unclaimed {
        _ if has_failed => Exit::FAILED,
        Some(_) => Exit::UNKNOWN,
        None => Exit::DONE,
    }
}

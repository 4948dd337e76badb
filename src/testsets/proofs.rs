//! Making and checking the certificates of a whole Sparrow set. A certificate is made of *claims*, each on a line of
//! its own. `docs/certificates.md` has the format.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use crate::game_core::{Context, Verdict};
use crate::games::sparrow::certificate::{
    Established, MAX_LINE_BYTES, MEMORY_PER_BYTE, check, read_claim, write_claim,
};
use crate::games::sparrow::rules::Deal;
use crate::games::sparrow::search::solve;
use crate::pipeline::{Engine, FramedCase, Job, Opened, Worked};
use crate::storage::Spool;

/// A worker is given lines in batches. Checking a batch needs about this much memory.
const BATCH_BYTES: usize = 4 << 20;
/// No more lines are read while those that are being checked may need this much memory.
const IN_FLIGHT_BYTES: usize = 192 << 20;
/// The memory that a line needs however short it is, most of it for the message about a false claim.
const BYTES_PER_LINE: usize = 1 << 10;

/// The job that writes each deal's claims.
pub struct Prove;

/// The claims of some consecutive cases.
#[derive(Default)]
pub struct Proved {
    pub text: Vec<u8>,
    /// The cases that got no certificate, each with the reason.
    pub unproved: Vec<(u64, Shortage)>,
}

/// Why a case has no certificate.
#[derive(Clone, Copy)]
pub enum Shortage {
    /// The search ran out of time.
    Time,
    /// The search ran out of memory for lemmas, the steps of its proof.
    Room,
    /// A claim is too long for the format.
    Line,
}

impl Job for Prove {
    type Item = Result<Vec<u8>, (u64, Shortage)>;
    type Output = Proved;

    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<Self::Item> {
        let Ok(certificate) = solve::prove(&Deal::from_record(case.record)?, context) else {
            return Some(Err((case.number, if context.is_over() { Shortage::Time } else { Shortage::Room })));
        };
        let mut text = Vec::new();
        certificate.0.iter().for_each(|claim| write_claim(case.number, claim, &mut text));
        let fits =
            text.len() <= MAX_LINE_BYTES || text.split(|&byte| byte == b'\n').all(|line| line.len() < MAX_LINE_BYTES);
        Some(if fits { Ok(text) } else { Err((case.number, Shortage::Line)) })
    }

    fn finish(&self, _: &Opened, worked: Worked<Self::Item>) -> (Proved, usize) {
        let mut proved = Proved::default();
        for item in worked.items {
            item.map_or_else(|case| proved.unproved.push(case), |text| proved.text.extend(text));
        }
        let bytes = proved.text.capacity();
        (proved, bytes)
    }
}

/// The result of checking one line: the claim's case number, and either what the claim establishes or why it is false.
/// The outer error says why the line cannot be checked at all.
pub type Checked = Result<(u64, Result<Established, String>), String>;

fn check_line(line: &[u8], deals: &Spool) -> Checked {
    let (case, claim) = read_claim(line)?;
    let index = (case as usize).checked_sub(1).filter(|&index| index < deals.len());
    let index =
        index.ok_or_else(|| format!("there is no case {case}: the test file has {}, counted from 1", deals.len()))?;
    let records: Vec<_> = deals.read(index..index + 1).collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    let deal = Deal::from_record(&records[0]).ok_or("the case breaks the rules")?;
    match check(&claim, &deal) {
        Ok(()) => Ok((case, Ok(Established::by(&claim, &deal)))),
        Err(refutation) if refutation.is_limit => Err(format!("case {case}: {}", refutation.cause)),
        Err(refutation) => Ok((case, Err(refutation.cause))),
    }
}

/// Checks each line that is not blank, and returns the results in order with their line numbers. The claims may be
/// about the cases in any order.
pub fn check_all(engine: &Engine, mut claims: impl BufRead, deals: Arc<Spool>) -> impl Iterator<Item = (u64, Checked)> {
    let mut number = 0;
    let mut is_over = false;
    let batches = std::iter::from_fn(move || {
        let mut lines = Vec::new();
        let mut bytes = 0;
        while bytes < BATCH_BYTES && !is_over {
            let mut line = Vec::new();
            let read = claims.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line);
            line.shrink_to_fit();
            number += 1;
            bytes += BYTES_PER_LINE + MEMORY_PER_BYTE * line.len();
            is_over = !line.ends_with(b"\n");
            if read.is_err() || !line.trim_ascii().is_empty() || line.len() > MAX_LINE_BYTES {
                lines.push((number, read.map(|_| line)));
            }
        }
        (bytes > 0).then_some((lines, bytes))
    });
    let check_numbered = move |(number, line): (u64, io::Result<Vec<u8>>)| {
        (number, line.map_err(|error| format!("cannot read: {error}")).and_then(|line| check_line(&line, &deals)))
    };
    engine
        .ordered_map_within(IN_FLIGHT_BYTES, batches, move |lines| {
            lines.into_iter().map(&check_numbered).collect::<Vec<_>>()
        })
        .flatten()
}

/// What the claims say of one case.
#[derive(Clone, Copy, Default)]
pub struct CaseClaims {
    pub established: Established,
    pub has_claim: bool,
    pub has_false_claim: bool,
}

impl CaseClaims {
    /// The verdict that is proved, if any.
    pub fn verdict(self) -> Verdict {
        self.established.verdict().unwrap_or(Verdict::Unknown)
    }
}

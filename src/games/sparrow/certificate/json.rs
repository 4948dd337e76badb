//! Claims as lines of JSON.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Certificate, Claim, Lemma, Positions};
use crate::games::sparrow::rules::{BySeat, Counts, MAX_WALL, Seat, Side, Tile};
use crate::input::{Error, printable};

const VERSION: u64 = 1;
/// The longest line. It bounds the lemmas of a claim, and the memory that they take.
pub const MAX_LINE_BYTES: usize = 64 << 20;
/// The most tiles in one list: the whole deck.
const MAX_TILES: usize = 136;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SideName {
    Alice,
    Bob,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Wins,
    Survives,
}

#[derive(Serialize, Deserialize)]
struct Line<'a> {
    version: u64,
    case: u64,
    side: SideName,
    claim: Kind,
    draws: usize,
    #[serde(borrow)]
    lemmas: Vec<WrittenLemma<'a>>,
}

#[derive(Serialize, Deserialize)]
struct WrittenLemma<'a> {
    seat: usize,
    drawn: usize,
    sets: [u8; 4],
    #[serde(borrow)]
    hands: [Cow<'a, str>; 4],
    #[serde(default, skip_serializing_if = "are_empty")]
    holds: [Cow<'a, str>; 4],
    hints: Vec<usize>,
}

fn are_empty(lists: &[Cow<'_, str>; 4]) -> bool {
    lists.iter().all(|list| list.is_empty())
}

/// Appends a claim about a case, as one line.
pub fn write_claim(case: u64, claim: &Claim, out: &mut Vec<u8>) {
    let list = |counts: Counts| {
        let mut line = Vec::new();
        crate::input::code::write_line(&counts.tiles().map(Tile::code).collect::<Vec<_>>(), &mut line);
        Cow::Owned(String::from_utf8_lossy(line.trim_ascii_end()).into_owned())
    };
    let written = |Lemma { positions, hints }: &Lemma| WrittenLemma {
        seat: positions.seat.index() + 1,
        drawn: positions.drawn,
        sets: positions.sets.0,
        hands: positions.hands.0.map(list),
        holds: positions.holds.0.map(list),
        hints: hints.clone(),
    };
    let side = if claim.side == Side::Alice { SideName::Alice } else { SideName::Bob };
    let kind = if claim.wins { Kind::Wins } else { Kind::Survives };
    let line = Line {
        version: VERSION,
        case,
        side,
        claim: kind,
        draws: claim.draws,
        lemmas: claim.lemmas.iter().map(written).collect(),
    };
    serde_json::to_writer(&mut *out, &line).expect("writing to memory cannot fail");
    out.push(b'\n');
}

/// The case and the claim of a line. An error says how it is malformed.
pub fn read_claim(text: &[u8]) -> Result<(u64, Claim), String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    if text.len() > MAX_LINE_BYTES {
        return Err(format!("the line is over the limit of {} MiB", MAX_LINE_BYTES >> 20));
    }
    let parsed = serde_json::from_slice::<Line<'_>>(text);
    // Another version may have other fields, and is the cause to name.
    let version = parsed.as_ref().map_or_else(
        |_| serde_json::from_slice(text).map_or(VERSION, |line: Versioned| line.version),
        |line| line.version,
    );
    if version != VERSION {
        return Err(format!("this is version {version} of the format, and umpire reads version {VERSION}"));
    }
    let line = parsed.map_err(|error| {
        format!(
            "not a claim: {}",
            printable(error.to_string().replace(" line 1 column", " column").chars().take(200).collect::<String>())
        )
    })?;
    let side = if matches!(line.side, SideName::Alice) { Side::Alice } else { Side::Bob };
    let read = |(place, lemma)| {
        read_lemma(place, lemma, side).map_err(|cause| format!("case {}: lemma {place}: {cause}", line.case))
    };
    let lemmas = line.lemmas.into_iter().enumerate().map(read).collect::<Result<_, _>>()?;
    Ok((line.case, Claim { side, wins: matches!(line.claim, Kind::Wins), draws: line.draws, lemmas }))
}

fn read_lemma(place: usize, lemma: WrittenLemma<'_>, side: Side) -> Result<Lemma, String> {
    let counts = |lists: &[Cow<'_, str>; 4]| {
        let mut all = [Counts::from_iter([]); 4];
        for (counts, list) in all.iter_mut().zip(lists) {
            for (count, name) in list.split_ascii_whitespace().enumerate() {
                if count == MAX_TILES {
                    return Err(format!("a list is over the limit of {MAX_TILES} tiles"));
                }
                *counts = counts.with(name.parse().map_err(|error: Error| error.to_string())?);
            }
        }
        Ok(BySeat(all))
    };
    let seat = *Seat::ALL.get(lemma.seat.wrapping_sub(1)).ok_or("`seat` is from 1 to 4")?;
    let positions = Positions {
        seat,
        drawn: lemma.drawn,
        sets: BySeat(lemma.sets),
        hands: counts(&lemma.hands)?,
        holds: counts(&lemma.holds)?,
    };
    let faults = [
        (lemma.drawn > MAX_WALL, "`drawn` is at most 96"),
        (lemma.sets.iter().any(|&sets| sets > 3), "`sets` are at most 3"),
        (lemma.hints.iter().any(|&hint| hint >= place), "a hint is the place of an earlier lemma"),
        (
            side.seats().iter().any(|&seat| positions.holds[seat].size() > 0),
            "`holds` is empty for the side's own seats",
        ),
    ];
    faults
        .into_iter()
        .find(|fault| fault.0)
        .map_or(Ok(Lemma { positions, hints: lemma.hints }), |fault| Err(fault.1.to_owned()))
}

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.0.iter().for_each(|claim| write_claim(1, claim, &mut text));
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

impl FromStr for Certificate {
    type Err = Error;

    /// The lines' `case` is not looked at.
    fn from_str(text: &str) -> Result<Self, Error> {
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let read = |(line, number): (&str, u64)| {
            read_claim(line.as_bytes()).map_err(|cause| Error::invalid(None, format!("line {number}: {cause}")))
        };
        lines.map(|line| Ok(read(line)?.1)).collect::<Result<_, _>>().map(Self)
    }
}

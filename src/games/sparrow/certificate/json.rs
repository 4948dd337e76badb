//! Writes and reads a certificate's [`Claim`]s, one on each line of JSON.

use std::borrow::Cow;
use std::fmt;
use std::io::Write;
use std::str::FromStr;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Certificate, Claim, Lemma, Positions};
use crate::games::sparrow::rules::{BySeat, MAX_WALL, Seat, Side, Tile, TileCounts};
use crate::input::{Error, printable};

const VERSION: u64 = 1;
/// The longest line. It bounds the lemmas of a claim, and the memory that they take.
pub const MAX_LINE_BYTES: usize = 64 << 20;
/// The most memory that reading and checking a line takes for each of its bytes, the line itself included. The worst
/// case is a line of the shortest lemmas: each takes about 50 bytes as text, and about 350 as a [`Lemma`] with its
/// hints.
pub const MEMORY_PER_BYTE: usize = 10;
/// How much of the JSON parser's message is shown. The message may quote a string of any length.
const MESSAGE_BYTES: usize = 200;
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
enum ClaimKind {
    Wins,
    Survives,
}

#[derive(Serialize, Deserialize)]
struct ClaimLine<Lemmas> {
    version: u64,
    case: u64,
    side: SideName,
    claim: ClaimKind,
    draws: usize,
    lemmas: Lemmas,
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

/// The lemmas of a line. Each is converted as soon as it is parsed, so that no list of [`WrittenLemma`]s is held
/// besides the text and the [`Lemma`]s.
#[derive(Default)]
struct ReadLemmas {
    lemmas: Vec<Lemma>,
    /// What is wrong with the lemma that follows `lemmas`, if there is a malformed one.
    fault: Option<String>,
}

impl<'de> Deserialize<'de> for ReadLemmas {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for ReadLemmas {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(written) = list.next_element()? {
            if self.fault.is_some() {
                continue;
            }
            let place = self.lemmas.len();
            // The list grows by an eighth, because doubling it could reserve hundreds of megabytes that are never used.
            if place == self.lemmas.capacity() {
                self.lemmas.reserve_exact(place / 8 + 8);
            }
            match read_lemma(place, written) {
                Ok(lemma) => self.lemmas.push(lemma),
                Err(cause) => self.fault = Some(cause),
            }
        }
        Ok(self)
    }
}

/// Appends a claim about a case, as one line.
pub fn write_claim(case: u64, claim: &Claim, out: &mut Vec<u8>) {
    let list = |counts: TileCounts| {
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
    let kind = if claim.wins { ClaimKind::Wins } else { ClaimKind::Survives };
    let line = ClaimLine {
        version: VERSION,
        case,
        side,
        claim: kind,
        draws: claim.draws,
        lemmas: claim.lemmas.iter().map(written).collect::<Vec<_>>(),
    };
    serde_json::to_writer(&mut *out, &line).expect("writing to memory cannot fail");
    out.push(b'\n');
}

/// The case and the claim of a line. An error says how the line is malformed.
pub fn read_claim(text: &[u8]) -> Result<(u64, Claim), String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    if text.len() > MAX_LINE_BYTES {
        return Err(format!("the line is over the limit of {} MiB", MAX_LINE_BYTES >> 20));
    }
    let parsed = serde_json::from_slice::<ClaimLine<ReadLemmas>>(text).map_err(|error| not_a_claim(&error));
    // A line of another version may have other fields. The error should then name the version, and not a field.
    let version = parsed.as_ref().map_or_else(
        |_| serde_json::from_slice(text).map_or(VERSION, |line: Versioned| line.version),
        |line| line.version,
    );
    if version != VERSION {
        return Err(format!("this is version {version} of the format, and umpire reads version {VERSION}"));
    }
    let line = parsed?;
    let side = if matches!(line.side, SideName::Alice) { Side::Alice } else { Side::Bob };
    let ReadLemmas { lemmas, fault } = line.lemmas;
    // `side` may come after the lemmas in the line, so this rule is checked last.
    let holds_own = |lemma: &Lemma| side.seats().iter().any(|&seat| lemma.positions.holds[seat].size() > 0);
    let (place, cause) = match (lemmas.iter().position(holds_own), &fault) {
        (Some(place), _) => (place, "`holds` is empty for the side's own seats"),
        (None, Some(cause)) => (lemmas.len(), cause.as_str()),
        (None, None) => {
            return Ok((
                line.case,
                Claim { side, wins: matches!(line.claim, ClaimKind::Wins), draws: line.draws, lemmas },
            ));
        }
    };
    Err(format!("case {}: lemma {place}: {cause}", line.case))
}

fn not_a_claim(error: &serde_json::Error) -> String {
    let mut start = std::io::Cursor::new([0; MESSAGE_BYTES]);
    // The write fails once the buffer is full, which cuts the message short without copying all of it.
    write!(start, "{error}").ok();
    let message = String::from_utf8_lossy(&start.get_ref()[..start.position() as usize]);
    format!("not a claim: {}", printable(message.replace(" line 1 column", " column")))
}

/// Converts the lemma at index `place` of its claim, and checks that its fields are in range.
fn read_lemma(place: usize, lemma: WrittenLemma<'_>) -> Result<Lemma, String> {
    let counts = |lists: &[Cow<'_, str>; 4]| {
        let mut all = [TileCounts::from_iter([]); 4];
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

    /// Parses a claim from each line, and ignores the field `case`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let read = |(line, number): (&str, u64)| {
            read_claim(line.as_bytes()).map_err(|cause| Error::invalid(None, format!("line {number}: {cause}")))
        };
        lines.map(|line| Ok(read(line)?.1)).collect::<Result<_, _>>().map(Self)
    }
}

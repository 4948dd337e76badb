//! Flags that several commands share, and parsers for their values.

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::console::{Mode, say, show};
use super::{Failure, system};
use crate::Options;
use crate::files::Observer;
use crate::game_core::{ExtentKind, Game, Misreadings, NamedMistake};
use crate::games::GAMES;
use crate::input::Access;
use crate::input::archive::plain_path;
use crate::pipeline::{Engine, Plan};
use crate::results::BYTE_ORDER_MARK;

/// The most workers for each core. More would only slow the pool down, because a worker that wakes looks for work in the
/// queues of all the others.
const THREADS_PER_CORE: usize = 2;

/// The cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, std::num::NonZeroUsize::get)
}

/// How inputs are read.
#[derive(clap::Args)]
pub struct ReadingFlags {
    /// The game of the input [default: detected]
    #[arg(long, value_parser = game())]
    pub game: Option<&'static dyn Game>,
    /// Read files as streams, without mapping them
    #[arg(long)]
    pub no_mmap: bool,
}

impl ReadingFlags {
    pub fn plan(&self) -> Plan {
        Plan {
            games: GAMES,
            game: self.game,
            access: Access { map: !self.no_mmap, ..Access::default() },
            ..Plan::default()
        }
    }
}

/// The flags for threads and progress.
#[derive(clap::Args)]
pub struct WorkerFlags {
    /// Worker threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub jobs: Option<u16>,
    /// How to show progress on standard error
    #[arg(long, value_name = "MODE", default_value = "auto")]
    pub progress: Mode,
}

impl WorkerFlags {
    /// The observer that prints a job's messages and shows its progress.
    pub fn observer(&self) -> &dyn Observer {
        &self.progress
    }

    /// The value of `-j`, or the number of cores.
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(cores, usize::from)
    }

    fn with_cache(&self, bytes: usize) -> Result<Arc<Engine>, Failure> {
        Ok(Engine::until(system::cancel_flag(), self.count().min(THREADS_PER_CORE * cores()), bytes)?)
    }

    /// An engine with these workers and no cache.
    pub fn engine(&self) -> Result<Arc<Engine>, Failure> {
        self.with_cache(0)
    }
}

/// The flags for threads, progress and the limits of the search.
#[derive(clap::Args)]
pub struct SolvingFlags {
    #[command(flatten)]
    pub workers: WorkerFlags,
    /// Size of the transposition cache in MiB; 0 turns it off
    #[arg(long, value_name = "N", default_value_t = Options::default().cache_mib)]
    pub cache_mb: usize,
    /// Time on the clock after which umpire calls a case unknown; 0 for no limit
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub solve_timeout: Duration,
}

impl SolvingFlags {
    pub fn engine(&self) -> Result<Arc<Engine>, Failure> {
        self.workers.with_cache(self.cache_mb.saturating_mul(1 << 20))
    }

    /// The plan for reading tests by these flags, and solving them within the time-out.
    pub fn plan(&self, reading: &ReadingFlags) -> Plan {
        Plan { timeout: self.timeout(), ..reading.plan() }
    }

    pub fn timeout(&self) -> Option<Duration> {
        Some(self.solve_timeout).filter(|timeout| !timeout.is_zero())
    }
}

/// Where results go.
#[derive(clap::Args)]
pub struct OutputFlags {
    /// Write the results to FILE, which is replaced only once they are complete
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace tests, answer files or feedback that umpire would otherwise leave alone
    #[arg(long)]
    pub force: bool,
}

/// The extensions that imply a format: first umpire's formats, and then formats of tables, documents and archives that
/// `--format` never offers. Any other extension, such as `.out` or `.v2`, implies nothing.
const FORMAT_EXTENSIONS: &str = "csv jsonl html \
    arrow arrows avro db duckdb feather h5 hdf5 ipc json mat npy npz ods orc parquet pickle pkl pq rds sqlite sqlite3 \
    toml tsv xls xlsx xml yaml yml \
    doc docx jpeg jpg odt pdf png rtf svg tex \
    7z br bz2 lz4 rar tar tgz xz zip";

impl OutputFlags {
    /// Warns if the extension of `-o` suggests another format than `format`.
    pub fn warn_if_extension_differs(&self, format: impl clap::ValueEnum) {
        let Some((path, format)) = self.output.as_deref().zip(format.to_possible_value()) else { return };
        let extension = plain_path(path).extension().unwrap_or_default().to_ascii_lowercase();
        let implied = match extension.to_str().unwrap_or_default() {
            "htm" => "html",
            "ndjson" => "jsonl",
            other => other,
        };
        if FORMAT_EXTENSIONS.split_whitespace().any(|known| known == implied) && implied != format.get_name() {
            say(format!("warning: {} gets the {} format; --format chooses another", show(path), format.get_name()));
        }
    }
}

/// The flag of every command that writes CSV.
#[derive(clap::Args)]
pub struct CsvFlags {
    /// Start CSV with a byte-order mark, so that Excel reads it as UTF-8
    #[arg(long)]
    pub bom: bool,
}

impl CsvFlags {
    /// Returns `start`, the first bytes of a CSV file, with a byte-order mark in front if `--bom` is given.
    pub fn with_bom(&self, start: Vec<u8>) -> Vec<u8> {
        if self.bom { [BYTE_ORDER_MARK, &start].concat() } else { start }
    }
}

/// The convention of a judge system.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    /// testlib, as on Polygon and Codeforces
    Testlib,
    /// The Kattis problem package format, as on DOMjudge
    Kattis,
}

/// A report for people, or for a spreadsheet.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrCsv {
    /// A table to read
    Text,
    /// A header and rows
    Csv,
}

/// Parses the name of any game's misreading.
pub fn misreading() -> PossibleValuesParser {
    PossibleValuesParser::new(misreading_values())
}

fn misreading_values() -> impl Iterator<Item = PossibleValue> {
    let all = GAMES.iter().flat_map(|game| game.misreadings());
    all.map(|misreading| PossibleValue::new(misreading.name).help(misreading.about))
}

/// Parses the name of any mistake, or several that are joined by `+`. The help lists only the misreadings.
#[derive(Clone)]
pub struct Mistakes;

impl TypedValueParser for Mistakes {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let parse = |text: &str| {
            let is_known = |name: &&str| GAMES.iter().any(|&game| NamedMistake::find(game, name).is_some());
            text.split('+')
                .all(|name| is_known(&name))
                .then(|| text.to_owned())
                .ok_or("`umpire mistakes GAME` lists the names")
        };
        parse.parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(misreading_values()))
    }
}

/// The named misreadings, which have to be this game's.
pub fn misreadings_of(game: &dyn Game, names: &[String]) -> Result<Misreadings, Failure> {
    let find = |name: &String| {
        game.find_misreading(name).ok_or_else(|| format!("{name} is not a misreading of {}", game.name()))
    };
    Ok(names.iter().map(find).collect::<Result<_, _>>()?)
}

/// The flags that choose the size of generated cases, one for each game.
#[derive(clap::Args)]
pub struct Extents {
    /// Sparrow's wall lengths [default: within the statement's limit]
    #[arg(long, value_name = "N|A..B", value_parser = range::<u8>)]
    wall: Option<RangeInclusive<u8>>,
    /// The cube's sizes [default: within the statement's limit]
    #[arg(long, value_name = "N|A..B", value_parser = range::<u8>)]
    size: Option<RangeInclusive<u8>>,
}

impl Extents {
    /// The range given by the game's own flag, if any. Another game's flag is an error.
    pub fn of(&self, game: &dyn Game) -> Result<Option<RangeInclusive<u8>>, Failure> {
        let (range, other_range, other_flag) = match game.extent_kind() {
            ExtentKind::Wall => (&self.wall, &self.size, "size"),
            ExtentKind::Size => (&self.size, &self.wall, "wall"),
        };
        match other_range {
            Some(_) => Err(format!("{} has no --{other_flag}; it takes --{}", game.name(), game.extent_name()).into()),
            None => Ok(range.clone()),
        }
    }
}

/// Parses a game's name.
pub fn game() -> impl TypedValueParser<Value = &'static dyn Game> {
    PossibleValuesParser::new(GAMES.iter().map(|game| game.name()))
        .try_map(|name| GAMES.iter().copied().find(|game| game.name() == name).ok_or("no such game"))
}

/// Parses a duration in seconds.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let time = text
        .parse()
        .ok()
        .filter(|&seconds| seconds <= 1e9)
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "expected seconds from 0 to 1e9, such as 2 or 0.5".to_owned())
}

/// Parses `N` or `A..B`, which includes both ends.
pub fn range<T: FromStr<Err = std::num::ParseIntError> + PartialOrd>(text: &str) -> Result<RangeInclusive<T>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let number = |text: &str| text.trim().parse::<T>().map_err(|error| format!("{error}; expected N or A..B"));
    let range = number(first)?..=number(last)?;
    if range.is_empty() { Err("the range runs backwards".to_owned()) } else { Ok(range) }
}

/// Parses the `K/N` of `--shard`.
pub fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers.filter(|&(index, count)| (1..=count).contains(&index)).ok_or("expected K/N with K from 1 to N, such as 3/8")
}

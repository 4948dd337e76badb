//! `umpire extract`

use std::path::PathBuf;

use crate::cli::case_list::CaseList;
use crate::cli::files::cases;
use crate::cli::files::output::Output;
use crate::cli::flags::{OutputFlags, ReadingFlags, WorkerFlags};
use crate::cli::{Exit, Failure, system};
use crate::files::TestFile;
use crate::game_core::Game;
use crate::pipeline::Opened;
use crate::storage::Spool;

/// The start of the output is held back until it has this many bytes, so that a small extract that fails writes
/// nothing.
const HELD_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
#[command(mut_arg("case", |case| case.required(true).help(
    "The cases, in the order to write them: numbers, ranges and files of them, such as 3,17,40..42,900..,@more.txt"
)))]
pub struct Args {
    /// The file to copy from, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    list: CaseList,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    workers: WorkerFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let (test, ranges) = (TestFile::single(&args.file)?, args.list.ranges());
    let is_ascending = ranges.clone().zip(ranges.clone().skip(1)).all(|(first, second)| first.end() < second.start());
    Output::open(args.destination.output.as_deref(), args.list.files().chain([test.as_ref()]))?.fill(|output| {
        let engine = args.workers.engine()?;
        output.compress_on(&engine);
        let (plan, mode) = (args.reading.plan(), args.workers.progress);
        let mut copy = NewFile { output, list: &args.list, has_header: false, held: Some(Vec::new()) };
        let game = if is_ascending {
            cases::pick(&engine, &test, plan, &args.list, mode, cases::Format, |file, text| {
                copy.start(file).and_then(|()| copy.push(text))
            })?
        } else {
            let mut spool = Spool::default();
            let game = cases::pick(&engine, &test, plan, &args.list, mode, cases::Pick, |file, cases| {
                copy.start(file)?;
                Ok(cases.iter().try_for_each(|(_, case)| spool.push(&case.record))?)
            })?;
            copy.push_in_listed_order(game, &spool)?;
            game
        };
        copy.finish(game).map(|()| Exit::DONE)
    })
}

/// The file that is being written.
struct NewFile<'a> {
    output: &'a mut Output,
    list: &'a CaseList,
    has_header: bool,
    /// The text that is held back under [`HELD_BYTES`]. `None` once it has been written.
    held: Option<Vec<u8>>,
}

impl NewFile<'_> {
    /// Adds the header, unless that has been done.
    fn start(&mut self, file: &Opened) -> Result<(), Failure> {
        if std::mem::replace(&mut self.has_header, true) {
            return Ok(());
        }
        // The header may need the number of cases that are copied. Open ranges end at the input's own count.
        let last = file.declared.unwrap_or(0);
        let count = self.list.ranges().map(|range| last.min(*range.end()).saturating_sub(range.start() - 1)).sum();
        let mut header = Vec::new();
        file.game.write_header(count, &mut header);
        self.push(header)
    }

    fn push(&mut self, text: Vec<u8>) -> Result<(), Failure> {
        let Some(held) = &mut self.held else { return self.output.write_owned(text) };
        held.extend(text);
        if held.len() < HELD_BYTES { Ok(()) } else { self.release() }
    }

    fn release(&mut self) -> Result<(), Failure> {
        self.held.take().map_or(Ok(()), |text| self.output.write_owned(text))
    }

    /// Adds the cases in the order of the list. `spool` has each listed case once, in ascending order.
    fn push_in_listed_order(&mut self, game: &dyn Game, spool: &Spool) -> Result<(), Failure> {
        let selection = self.list.selection();
        // The selection is the list sorted and merged. `spool_starts` has the spool index of each merged range's first
        // case.
        let lengths = selection.ranges().iter().map(|range| range.end() - range.start() + 1);
        let spool_starts: Vec<_> =
            lengths.scan(0, |all: &mut u64, len| Some(std::mem::replace(all, all.saturating_add(len)))).collect();
        let mut text = Vec::new();
        for range in self.list.ranges() {
            let merged_index = selection.ranges().partition_point(|merged| merged.end() < range.start());
            let spool_index =
                |case: u64| (spool_starts[merged_index] + (case - selection.ranges()[merged_index].start())) as usize;
            for record in spool.read(spool_index(*range.start())..spool.len().min(spool_index(*range.end()) + 1)) {
                game.write_record(&record?, &mut text);
                system::check_signals()?;
                if text.len() >= HELD_BYTES {
                    self.push(std::mem::take(&mut text))?;
                }
            }
        }
        self.push(text)
    }

    fn finish(mut self, game: &dyn Game) -> Result<(), Failure> {
        let mut footer = Vec::new();
        game.write_footer(&mut footer);
        self.push(footer).and_then(|()| self.release())
    }
}

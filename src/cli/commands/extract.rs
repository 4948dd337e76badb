//! `umpire extract`

use std::path::PathBuf;

use crate::cli::case_list::CaseList;
use crate::cli::files::cases;
use crate::cli::files::output::Output;
use crate::cli::flags::{OutputFlags, ReadingFlags, WorkerFlags};
use crate::cli::{Exit, Failure, system};
use crate::files::TestFile;
use crate::storage::Spool;

/// Text is held back until there is this much, so that a small copy that fails writes nothing.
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
        let (engine, mut text, mut spool) = (args.workers.engine()?, Vec::new(), Spool::default());
        let mut release =
            |text: &mut Vec<u8>| if text.len() < HELD_BYTES { Ok(()) } else { output.write(text.drain(..)) };
        let mut has_header = false;
        let game =
            cases::pick(&engine, &test, args.reading.plan(), &args.list, args.workers.progress, |file, cases| {
                if !std::mem::replace(&mut has_header, true) {
                    // The header may need the number of cases that are copied. Open ranges end at the input's own count.
                    let last = file.declared.unwrap_or(0);
                    let count =
                        ranges.clone().map(|range| last.min(*range.end()).saturating_sub(range.start() - 1)).sum();
                    file.game.write_header(count, &mut text);
                }
                for (_, case) in cases {
                    if is_ascending {
                        file.game.write_record(&case.record, &mut text)
                    } else {
                        spool.push(&case.record)?
                    }
                }
                release(&mut text)
            })?;
        if !is_ascending {
            let selection = args.list.selection();
            let lengths = selection.ranges().iter().map(|range| range.end() - range.start() + 1);
            let places: Vec<_> =
                lengths.scan(0, |all: &mut u64, len| Some(std::mem::replace(all, all.saturating_add(len)))).collect();
            for range in ranges {
                let within = selection.ranges().partition_point(|merged| merged.end() < range.start());
                let place = |case: u64| (places[within] + (case - selection.ranges()[within].start())) as usize;
                for record in spool.read(place(*range.start())..spool.len().min(place(*range.end()) + 1)) {
                    game.write_record(&record?, &mut text);
                    system::check_signals().and_then(|()| release(&mut text))?;
                }
            }
        }
        game.write_footer(&mut text);
        output.write(text).map(|()| Exit::DONE)
    })
}

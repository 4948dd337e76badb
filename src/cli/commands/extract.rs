//! `umpire extract`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::cli::files::cases;
use crate::cli::files::inputs::Test;
use crate::cli::files::output::Output;
use crate::cli::flags::{Destination, Reading, Workers};
use crate::cli::{Exit, Failure, flags};

#[derive(clap::Args)]
pub struct Args {
    /// The file to copy from, or - for standard input
    file: PathBuf,
    /// Case numbers and ranges, such as 3,17,40..42, in the order to write them
    #[arg(long, required = true, value_name = "LIST", value_delimiter = ',', value_parser = flags::range::<u64>)]
    case: Vec<RangeInclusive<u64>>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    workers: Workers,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let test = Test::single(&args.file)?;
    Output::open(args.destination.output.as_deref(), std::slice::from_ref(&test))?.fill_at_once(|| {
        let (game, picked) =
            cases::pick(&args.workers.engine()?, &test, args.reading.plan(), &args.case, args.workers.progress)?;
        let listed = args.case.iter().flat_map(|range| picked.range(range.clone()));
        Ok((game.write_input(&listed.map(|(_, case)| case.record.clone()).collect::<Vec<_>>()), Exit::DONE))
    })
}

//! `umpire mistakes`

use crate::cli::files::output::Output;
use crate::cli::flags::{self, CsvFlags, OutputFlags, TextOrCsv};
use crate::cli::{Exit, Failure};
use crate::files::Footprint;
use crate::game_core::{Game, NamedMistake};
use crate::results::{Cell, csv_rows};

const HEADER: [&str; 3] = ["name", "does", "rule"];

#[derive(clap::Args)]
pub struct Args {
    /// The game
    #[arg(value_parser = flags::game())]
    game: &'static dyn Game,
    /// The kind of report
    #[arg(long, default_value = "text")]
    format: TextOrCsv,
    #[command(flatten)]
    csv: CsvFlags,
    #[command(flatten)]
    destination: OutputFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    args.destination.warn_if_extension_differs(args.format);
    let output = Output::open(args.destination.output.as_deref(), Footprint::NOTHING)?;
    let row = |NamedMistake { name, does, rule, .. }| [name, does, rule].map(Cell::from).to_vec();
    let rows: Vec<_> = NamedMistake::all(args.game).map(row).collect();
    let report = match args.format {
        TextOrCsv::Text => output.screen().table(&HEADER, &rows).into_bytes(),
        TextOrCsv::Csv => {
            let mut text = args.csv.with_bom(Vec::new());
            csv_rows([HEADER.map(Cell::from).to_vec()].into_iter().chain(rows), &mut text);
            text
        }
    };
    output.fill_at_once(|| Ok((report, Exit::DONE)))
}

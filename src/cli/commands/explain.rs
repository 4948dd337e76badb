//! `umpire explain`

use std::path::PathBuf;

use crate::Verdict;
use crate::cli::files::cases;
use crate::cli::files::inputs::Test;
use crate::cli::files::output::Output;
use crate::cli::flags::{Destination, Reading, Solving};
use crate::cli::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// The file, or - for standard input
    file: PathBuf,
    /// The case, from 1
    #[arg(long, value_name = "K")]
    case: u64,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let test = Test::single(&args.file)?;
    Output::open(args.destination.output.as_deref(), std::slice::from_ref(&test))?.fill_at_once(|| {
        let engine = args.solving.engine()?;
        let (game, picked) =
            cases::pick(&engine, &test, args.reading.plan(), &[args.case..=args.case], args.solving.workers.progress)?;
        let case = &picked[&args.case];
        let context = |shares: u32| engine.context(args.solving.timeout().map(|timeout| timeout / shares));
        let (verdict, why) = game.explain(&case.record, &context).ok_or("the case breaks the rules")?;
        let text = format!("{}, case {} (line {}): {verdict}\n\n{why}", test.name, args.case, case.line);
        Ok((text.into_bytes(), if verdict == Verdict::Unknown { Exit::UNKNOWN } else { Exit::DONE }))
    })
}

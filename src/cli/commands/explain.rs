//! `umpire explain`

use std::path::PathBuf;

use crate::Verdict;
use crate::cli::case_list::CaseList;
use crate::cli::files::cases;
use crate::cli::files::output::Output;
use crate::cli::flags::{OutputFlags, ReadingFlags, SolvingFlags};
use crate::cli::{Exit, Failure, system};
use crate::files::TestFile;
use crate::results::count_of;

#[derive(clap::Args)]
pub struct Args {
    /// The file, or - for standard input
    file: PathBuf,
    /// The case, from 1
    #[arg(long, value_name = "K")]
    case: u64,
    /// Sparrow: play these discards and claims first, such as 'A2 pass B3 pong'
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    moves: String,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let test = TestFile::single(&args.file)?;
    Output::open(args.destination.output.as_deref(), [&test])?.fill_at_once(|| {
        let engine = args.solving.engine()?;
        let (list, mut picked) = (CaseList::only(args.case)?, None);
        let game = cases::pick(
            &engine,
            &test,
            args.reading.plan(),
            &list,
            args.solving.workers.progress,
            cases::Pick,
            |_, mut cases| {
                picked = picked.take().or(cases.pop());
                Ok(())
            },
        )?;
        let (_, case) = picked.ok_or(Failure::Shown)?;
        let moves: Vec<_> = args
            .moves
            .split(|character: char| character.is_whitespace() || character == ',')
            .filter(|word| !word.is_empty())
            .collect();
        let explained = game.explain(&case.record, &moves, &mut engine.context(args.solving.timeout()));
        let (verdict, why) = system::check_signals().and(explained.map_err(Failure::from))?;
        let after =
            if moves.is_empty() { String::new() } else { format!(", after {}", count_of(moves.len() as u64, "move")) };
        let text = format!("{}, case {} (line {}){after}: {verdict}\n\n{why}", test.name, args.case, case.line);
        Ok((text.into_bytes(), if verdict == Verdict::Unknown { Exit::UNKNOWN } else { Exit::DONE }))
    })
}

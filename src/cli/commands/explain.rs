//! `umpire explain`

use std::path::PathBuf;

use crate::Verdict;
use crate::cli::case_list::CaseList;
use crate::cli::files::cases;
use crate::cli::files::output::Output;
use crate::cli::flags::{OutputFlags, ReadingFlags, SolvingFlags};
use crate::cli::reports::html;
use crate::cli::{Exit, Failure, system};
use crate::files::TestFile;
use crate::game_core::Detail;
use crate::results::count_of;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Words, for a terminal
    Text,
    /// One page with drawings, for a browser
    Html,
}

#[derive(clap::Args)]
pub struct Args {
    /// The file, or - for standard input
    file: PathBuf,
    /// The case, from 1; a file of one case needs none
    #[arg(long, value_name = "K")]
    case: Option<u64>,
    /// Sparrow: play these discards and claims first, such as 'A2 pass B3 pong'
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    moves: String,
    /// The kind of explanation
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    args.destination.warn_if_extension_differs(args.format);
    let test = TestFile::single(&args.file)?;
    Output::open(args.destination.output.as_deref(), [&test])?.fill_at_once(|| {
        let engine = args.solving.engine()?;
        let (list, mut picked) = (args.case.map_or(Ok(CaseList::from_first()), CaseList::only)?, None);
        let game = cases::pick(
            &engine,
            &test,
            args.reading.plan(),
            &list,
            args.solving.workers.progress,
            cases::Pick,
            |_, mut cases| {
                if cases.len() + usize::from(picked.is_some()) > 1 {
                    return Err(format!("{} has more than one case; --case K chooses one", test.name).into());
                }
                picked = picked.take().or(cases.pop());
                Ok(())
            },
        )?;
        let (number, case) = picked.ok_or(Failure::Shown)?;
        let moves: Vec<_> = args
            .moves
            .split(|character: char| character.is_whitespace() || character == ',')
            .filter(|word| !word.is_empty())
            .collect();
        let detail = if args.format == Format::Html { Detail::ForPage } else { Detail::ForText };
        let explained = game.explain(&case.record, &moves, detail, &mut engine.context(args.solving.timeout()));
        let explained = system::check_signals().and(explained.map_err(Failure::from))?;
        let verdict = explained.verdict();
        let after =
            if moves.is_empty() { String::new() } else { format!(", after {}", count_of(moves.len() as u64, "move")) };
        let heading = format!("{}, case {number} (line {}){after}: {verdict}", test.name, case.line);
        let text = match args.format {
            Format::Text => format!("{heading}\n\n{}", explained.text()),
            Format::Html => html::explanation(&heading, &*explained),
        };
        Ok((text.into_bytes(), if verdict == Verdict::Unknown { Exit::UNKNOWN } else { Exit::DONE }))
    })
}

//! `umpire package`

use std::fs;
use std::path::PathBuf;

use crate::cli::console::{say, show};
use crate::cli::flags::{self, SolvingFlags};
use crate::cli::{Exit, Failure, system};
use crate::files::{Footprint, folder_of};
use crate::files::{files_under, visible_entries};
use crate::game_core::Game;
use crate::results::{Listed, count_of};
use crate::testsets::{Edition, package};

#[derive(clap::Args)]
pub struct Args {
    /// The game
    #[arg(value_parser = flags::game())]
    game: &'static dyn Game,
    /// A new or empty folder. Judges want its name in lower-case letters and digits
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The same seed gives the same package
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The version of the package format
    #[arg(long, default_value = "2025-09")]
    format: Edition,
    /// Leave out the cases that this misreading gets wrong, and its wrong solution
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = flags::misreading(), hide_possible_values = true)]
    allow: Vec<String>,
    /// Write into a folder that is not empty, replacing the files of the same names
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    solving: SolvingFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let folder = &args.folder;
    let allowed = flags::misreadings_of(args.game, &args.allow)?;
    if folder.exists() && !visible_entries(folder)?.is_empty() && !args.force {
        return Err(format!("{} is not empty, so nothing was written; --force replaces its files", show(folder)).into());
    }
    fs::create_dir_all(folder).map_err(Failure::io("create", folder))?;
    let (engine, mode) = (args.solving.engine()?, args.solving.workers.progress);
    let files = args
        .solving
        .workers
        .observer()
        .during("case", |progress| package(args.game, args.seed, allowed, args.format, &engine, progress));
    system::check_signals()?;
    let files: Vec<_> = files?.into_iter().map(|(name, text)| (folder.join(name), text)).collect();
    // The check for an empty folder ignored hidden files, and a package has hidden files that could replace them.
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok() && !args.force) {
        return Err(format!("{} exists, so nothing was written; --force replaces it", show(path)).into());
    }
    let mut footprint = Footprint::reading(Footprint::NOTHING);
    system::defer_signals();
    // A signal does not stop this loop, since an old answer must never stand beside a new input.
    for (path, text) in &files {
        fs::create_dir_all(folder_of(path)).map_err(Failure::io("create", folder_of(path)))?;
        footprint.target(path, "the package")?.write(&text[..])?;
    }
    let mut leftovers = Listed::default();
    files_under(folder, |path| files.iter().all(|(written, _)| written != path))?
        .into_iter()
        .for_each(|path| leftovers.push(path));
    if leftovers.count > 0 {
        say(format!("warning: not of this package, and left in place: {}", leftovers.worded(|path| show(path))));
    }
    let name = folder.canonicalize().ok().and_then(|real| Some(real.file_name()?.to_string_lossy().into_owned()));
    if !name.unwrap_or_default().bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        say("warning: judges want a package's folder named in lower-case letters and digits alone");
    }
    if mode.wants_summary() {
        let cases = args.game.package().groups.iter().map(|group| group.cases).sum();
        say(format!("wrote a package of {} to {}", count_of(cases, "case"), show(folder)));
    }
    Ok(Exit::DONE)
}

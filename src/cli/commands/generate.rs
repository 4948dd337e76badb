//! `umpire gen`

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::cli::console::{Meter, say, show};
use crate::cli::files::output::Output;
use crate::cli::flags::{OutputFlags, SolvingFlags};
use crate::cli::{Exit, Failure, flags, system};
use crate::files::Footprint;
use crate::files::files_under;
use crate::game_core::{Family, Game, InputLayout, LANES, Verdict};
use crate::pipeline::{Engine, Progress};
use crate::results::count_of;
use crate::testsets::{Generator, Recipe};

/// A thread makes about this many tokens of input at a time, if the cases need no solving.
const BATCH_TOKENS: u64 = 1 << 18;
/// Like [`BATCH_TOKENS`], for cases that are solved as they are made. It is smaller so that a small set is still shared
/// among the threads.
const SEARCHED_BATCH_TOKENS: u64 = 1 << 16;
/// A thread makes this many cases at a time if they are [grown](Generator::is_grown), which builds each wall by search,
/// a few tiles at a time. One such case can take most of a second.
const GROWN_BATCH_CASES: u64 = 16;

#[derive(clap::Args)]
pub struct Args {
    /// The game
    #[arg(value_parser = flags::game())]
    game: &'static dyn Game,
    /// The number of cases
    #[arg(long, value_name = "CASES", value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// The same seed and flags give the same bytes
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The kind of set. Walls are 0..4 for killer, 1..4 for balanced, and otherwise 4; sizes are 1..30 for killer, 30 for
    /// hard, and otherwise 3..8
    #[arg(long, value_name = "NAME", default_value = "balanced")]
    family: Family,
    #[command(flatten)]
    extents: flags::Extents,
    /// Make a balanced Sparrow set whose wins take this many draws, and whose ties have a first discard that loses. The
    /// wall is then B by default
    #[arg(long, value_name = "N|A..B", value_parser = flags::range::<u8>)]
    draws: Option<RangeInclusive<u8>>,
    /// The white space [default: loose for Sparrow's killer sets, and otherwise tidy]
    #[arg(long, value_name = "NAME")]
    layout: Option<InputLayout>,
    /// Write only the K-th of N consecutive slices of the set, as a valid file; for uniform, ready and dense
    #[arg(long, value_name = "K/N", value_parser = flags::shard)]
    shard: Option<(u64, u64)>,
    /// Write numbered .in and .ans pairs into DIR
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
    /// The cases in each pair
    #[arg(long, value_name = "N", default_value_t = 20, requires = "out_dir", value_parser = clap::value_parser!(u64).range(1..))]
    cases_per_file: u64,
    /// Start each file's name with NAME
    #[arg(long, value_name = "NAME", requires = "out_dir")]
    prefix: Option<String>,
    /// Leave out the cases that this misreading gets wrong
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = flags::misreading(), hide_possible_values = true)]
    allow: Vec<String>,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

fn recipe(args: &Args) -> Result<Recipe, Failure> {
    Ok(Recipe {
        extents: args.extents.of(args.game)?,
        draws: args.draws.clone(),
        allowed: flags::misreadings_of(args.game, &args.allow)?,
        per_file: args.out_dir.as_ref().map(|_| args.cases_per_file),
        ..Recipe::new(args.game, args.family, args.seed, args.count)
    })
}

/// The layout of `--layout`, as far as the game's statement allows it.
fn layout(args: &Args) -> InputLayout {
    let (game, loosest) = (args.game.name(), InputLayout::loosest(args.game));
    match args.layout {
        Some(InputLayout::Loose) if loosest == InputLayout::Tidy => {
            say(format!("warning: the statement of {game} allows no extra white space, so the layout is tidy"));
            loosest
        }
        None if args.family == Family::Killer => loosest,
        asked => asked.unwrap_or_default(),
    }
}

/// The cases to write, counted from 0. The slices of `--shard` are those of `solve --shard` on the whole set.
fn cases(args: &Args) -> Result<Range<u64>, Failure> {
    let Some((index, count)) = args.shard else { return Ok(0..args.count) };
    if args.out_dir.is_some() {
        return Err("--shard writes its slice as one file, so it cannot go with --out-dir; use -o".into());
    }
    if !matches!(args.family, Family::Uniform | Family::Ready | Family::Dense) {
        return Err("--shard needs --family uniform, ready or dense: the other families may change between releases, \
                    so slices from different machines might not make up one set"
            .into());
    }
    let edge = |index: u64| (u128::from(args.count) * u128::from(index) / u128::from(count)) as u64;
    Ok(edge(index - 1)..edge(index))
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let engine = args.solving.engine()?;
    let recipe = recipe(args)?;
    let cases = cases(args)?;
    let count = cases.end - cases.start;
    if let Some(folder) = &args.out_dir {
        return write_pairs(args, folder, recipe, &engine);
    }
    let mut output = Output::open(args.destination.output.as_deref(), Footprint::NOTHING)?;
    output.compress_on(&engine);
    let generator = Arc::new(generator(args, recipe, &engine)?);
    let max_tokens = args.game.tokens_at(*generator.extents().end()) as u64;
    let batch = match args.family {
        Family::Hard => 1,
        _ if generator.is_grown() => GROWN_BATCH_CASES,
        Family::Uniform | Family::Ready | Family::Dense if args.allow.is_empty() => (BATCH_TOKENS / max_tokens).max(1),
        _ => (SEARCHED_BATCH_TOKENS / max_tokens).max(1),
    };
    // The generator draws `LANES` cases at once with vector code, so it is fastest on a multiple of that many.
    let batch = if batch > LANES as u64 { batch.next_multiple_of(LANES as u64) } else { batch };
    let (game, progress) = (args.game, Arc::new(Progress::default()));
    let meter = Meter::start(args.solving.workers.progress, progress.clone(), None);
    meter.set_total(count);
    let layout = layout(args);
    let texts = engine.ordered_map(slices(cases, batch), move |cases| {
        // A token takes at most three bytes in the tidy layout.
        let mut text = Vec::with_capacity((3 * max_tokens * (cases.end - cases.start) + 1) as usize);
        generator.for_each_record(cases.clone(), |record| layout.write_record(game, record, &mut text))?;
        progress.cases.fetch_add(cases.end - cases.start, Relaxed);
        Ok::<_, String>(text)
    });
    output.fill(|output| {
        let (mut header, mut footer) = (Vec::new(), Vec::new());
        game.write_header(count, &mut header);
        layout.write_footer(game, &mut footer);
        for text in texts {
            let text = text?;
            output.write(std::mem::take(&mut header))?;
            output.write_owned(text)?;
        }
        // A slice without cases still has its header to write.
        system::check_signals().and_then(|()| output.write([header, footer].concat())).map(|()| Exit::DONE)
    })
}

/// Makes the generator. For a killer set this takes a search, so progress is shown.
fn generator(args: &Args, recipe: Recipe, engine: &Engine) -> Result<Generator, Failure> {
    let progress = Arc::new(Progress::default());
    let meter =
        (args.family == Family::Killer).then(|| Meter::start(args.solving.workers.progress, progress.clone(), None));
    let generator = Generator::new(recipe, engine, &progress);
    drop(meter);
    let generator = system::check_signals().and(generator.map_err(Failure::from))?;
    generator.warning().into_iter().for_each(|warning| say(format!("warning: {warning}")));
    Ok(generator)
}

/// Splits `cases` into consecutive ranges of at most `size` cases.
fn slices(cases: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    let starts = (0..(cases.end - cases.start).div_ceil(size)).map(move |index| cases.start + index * size);
    starts.map(move |start| start..cases.end.min(start.saturating_add(size)))
}

/// Writes the set to `folder` as numbered `.in` and `.ans` files. A file with an undecided case gets no `.ans`.
fn write_pairs(args: &Args, folder: &Path, recipe: Recipe, engine: &Arc<Engine>) -> Result<Exit, Failure> {
    let prefix = args.prefix.as_deref().unwrap_or_default();
    if prefix.contains('/') {
        return Err("--prefix starts a file's name, and cannot hold a /; give the folder to --out-dir".into());
    }
    let files = args.count.div_ceil(args.cases_per_file);
    let digits = files.to_string().len().max(2);
    let paths =
        |number: u64| ["in", "ans"].map(|extension| folder.join(format!("{prefix}{number:0digits$}.{extension}")));
    let number_of = |path: &Path| path.file_stem()?.to_str()?.strip_prefix(prefix)?.parse::<u64>().ok();
    let is_ours = |path: &PathBuf| {
        number_of(path).is_some_and(|number| (1..=files).contains(&number) && paths(number).contains(path))
    };
    let existing = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    if let Some(path) = existing
        .filter(is_ours)
        .min_by_key(|path| (number_of(path), !path.to_string_lossy().ends_with(".in")))
        .filter(|_| !args.destination.force)
    {
        return Err(format!("{} exists, so nothing was written; --force replaces it", show(&path)).into());
    }
    let generator = generator(args, recipe, engine)?;
    let (game, timeout, shared_engine) = (args.game, args.solving.timeout(), engine.clone());
    let layout = layout(args);
    let pairs = engine.ordered_map(slices(0..args.count, args.cases_per_file), move |cases| {
        let records = generator.records(cases).collect::<Result<Vec<_>, _>>()?;
        let solve = |record: &Vec<u8>| {
            game.solve(record, &mut shared_engine.context(timeout)).map_or(Verdict::Unknown, |answer| answer.verdict)
        };
        let verdicts: Vec<_> = records.iter().map(solve).collect();
        Ok::<_, String>((layout.write_input(game, &records), verdicts))
    });
    let progress = Arc::new(Progress::default());
    let meter = Meter::start(args.solving.workers.progress, progress.clone(), None);
    meter.set_total(args.count);
    let mut exit = Exit::DONE;
    for (number, pair) in (1..).zip(pairs) {
        system::check_signals()?;
        system::defer_signals();
        let (input, verdicts) = pair?;
        std::fs::create_dir_all(folder).map_err(Failure::io("create", folder))?;
        // Each pair has names of its own, so a footprint need not hold those of the earlier pairs.
        let mut footprint = Footprint::reading(Footprint::NOTHING);
        let [input_file, answer_file] = paths(number).map(|path| footprint.target(&path, "--out-dir"));
        let (input_file, answer_file) = (input_file?, answer_file?);
        // An old answer file must never stand beside a new input.
        answer_file.remove()?;
        input_file.write(&input[..])?;
        match verdicts.iter().position(|&verdict| verdict == Verdict::Unknown) {
            None => _ = answer_file.write(&game.write_answers(&verdicts)[..])?,
            Some(index) => {
                say(format!(
                    "{}: case {} was not decided in time, so no answer file is written",
                    show(input_file.path()),
                    index + 1
                ));
                exit = Exit::UNKNOWN;
            }
        }
        progress.cases.fetch_add(verdicts.len() as u64, Relaxed);
    }
    system::check_signals()?;
    drop(meter);
    warn_of_leftovers(folder, prefix, files, digits)?;
    if args.solving.workers.progress.wants_summary() {
        say(format!("wrote {} in {} to {}", count_of(args.count, "case"), count_of(files, "test"), show(folder)));
    }
    Ok(exit)
}

/// Warns of other tests in `folder` that are named like the ones just written, and would be taken for part of the set.
/// The set has `files` tests, whose numbers have `digits` digits.
fn warn_of_leftovers(folder: &Path, prefix: &str, files: u64, digits: usize) -> Result<(), Failure> {
    let is_leftover = |path: &Path| {
        let name = path.strip_prefix(folder).ok().and_then(Path::to_str);
        let number = name.and_then(|name| name.strip_prefix(prefix)?.strip_suffix(".in"));
        number.is_some_and(|text| text.parse::<u64>().is_ok_and(|number| number > files || text.len() != digits))
    };
    if let Some((first, others)) = files_under(folder, is_leftover)?.split_first() {
        let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        say(format!("warning: not of this set, and left in place: {}{more}", show(first)));
    }
    Ok(())
}

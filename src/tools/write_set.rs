//! Making a test set straight into a stream or a file, in constant memory.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use super::TestSet;
use crate::api::Options;
use crate::files::Footprint;
use crate::game_core::{Family, InputLayout};
use crate::input::archive::Codec;
use crate::input::{Error, failed_to, refusal};
use crate::pipeline::Progress;
use crate::testsets::Generator;

/// A worker makes up to this many tokens at a time, but at least one case. In the family `hard` it makes just one case.
const BATCH_TOKENS: u64 = 1 << 16;

/// Writes the test set, exactly as `umpire gen` would with the same settings. Returns the generator's warnings.
///
/// ```
/// use umpire::tools::{Family, TestSet, write_set};
/// use umpire::{Options, Problem};
///
/// let mut text = Vec::new();
/// write_set(&mut text, &TestSet::new(Problem::Sparrow, Family::Ready, 6), &Options::default())?;
/// assert!(text.starts_with(b"6\n"));
/// # Ok::<(), umpire::Error>(())
/// ```
///
/// # Errors
/// If the set has no cases or cannot be made, if writing fails, or if the call is cancelled.
pub fn write_set(mut writer: impl Write, set: &TestSet, options: &Options) -> Result<Vec<String>, Error> {
    make(set, None, options, &mut |bytes| writer.write_all(bytes)).map_err(Error::from_io)
}

/// Like [`write_set`], but to a file, which is compressed if its name ends in `.gz` or `.zst`. A regular file is
/// replaced only once the set is complete. A device, a pipe or a symbolic link is written to directly, as with a
/// shell's `>`.
///
/// # Errors
/// The same as those of [`write_set`].
pub fn save_set(path: impl AsRef<Path>, set: &TestSet, options: &Options) -> Result<Vec<String>, Error> {
    let path = path.as_ref();
    let fill = |mut file: &File| {
        make(set, Codec::of(path), options, &mut |bytes| file.write_all(bytes).map_err(failed_to("write", path)))
    };
    let save = || {
        if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return fill(&File::create(path).map_err(failed_to("write", path))?);
        }
        let target = Footprint::reading(Footprint::NOTHING).target(path, "the set")?;
        let hidden = target.temporary()?;
        let warnings = fill(hidden.as_file())?;
        target.replace_with(hidden).map(|_| warnings)
    };
    save().map_err(Error::from_io)
}

/// Hands the set to `write` in pieces. With a codec, the workers compress each piece into a frame of its own.
fn make(
    set: &TestSet,
    codec: Option<Codec>,
    options: &Options,
    write: &mut dyn FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<Vec<String>> {
    let (engine, game, count) = (options.engine()?, set.problem.game(), set.count);
    if count == 0 {
        return Err(refusal("the count is 0, but a set has one or more cases"));
    }
    let generator = Generator::new(set.recipe(), &engine, &Progress::default());
    engine.cancel().check()?;
    let generator = Arc::new(generator.map_err(refusal)?);
    let warnings = generator.warning().into_iter().map(str::to_owned).collect();

    let layout = if set.family == Family::Killer { InputLayout::loosest(game) } else { InputLayout::Tidy };
    let max_case_tokens = game.tokens_at(*generator.extents().end()) as u64;
    let cases_per_batch = if set.family == Family::Hard { 1 } else { (BATCH_TOKENS / max_case_tokens).max(1) };
    let batches = (0..count.div_ceil(cases_per_batch))
        .map(|index| index * cases_per_batch..count.min((index * cases_per_batch).saturating_add(cases_per_batch)));
    let pieces = engine.ordered_map(batches, move |cases| {
        let mut text = Vec::new();
        if cases.start == 0 {
            game.write_header(count, &mut text);
        }
        generator
            .for_each_record(cases.clone(), |record| layout.write_record(game, record, &mut text))
            .map_err(refusal)?;
        if cases.end == count {
            layout.write_footer(game, &mut text);
        }
        if let Some(codec) = codec { codec.pack(&text) } else { Ok(text) }
    });
    let written = pieces.into_iter().try_for_each(|piece| write(&piece?));
    engine.cancel().check()?;
    written.map(|()| warnings)
}

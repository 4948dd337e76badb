//! Writing a command's results to standard output or a file, compressed if the file's extension asks for that.
//!
//! A regular file is written as a [`draft`], which replaces the file only once the results are complete. So a failure
//! leaves the old content intact. A device, a pipe or a symbolic link is written directly, without that protection.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::draft;
use super::packer::Packer;
use super::resume_state;
use crate::cli::console::{above_bar, show};
use crate::cli::{Failure, system};
use crate::files::{FileId, Footprint, Interruptible, WriteTarget};
use crate::input::archive::Codec;
use crate::pipeline::Engine;
use crate::results::Screen;

/// An output that is not open yet. A [`Footprint`] has checked that it clashes with no input and no other output. A
/// command reserves all its outputs before it opens any, because opening a symbolic link empties the file behind the
/// link.
pub enum Reserved {
    Stdout,
    /// A device, a pipe or a symbolic link. It is truncated and written in place, as by a shell's `>`.
    Direct(WriteTarget),
    /// A regular file, `report`, which a finished draft will replace. `state` is its `FILE.resume`.
    Replaced {
        report: WriteTarget,
        state: WriteTarget,
    },
}

/// The parts of an [`Output`] that only a regular file has. `report` and `state` are as in [`Reserved::Replaced`].
struct Replacing {
    report: WriteTarget,
    state: WriteTarget,
    /// A hidden, locked file beside the report, which keeps other runs from writing the same report. If a plain draft
    /// has to be compressed at the end, the result is written here.
    lock: NamedTempFile,
}

/// An open output: standard output, or the file of a flag such as `-o`.
pub struct Output {
    /// The file's path, or `standard output`.
    name: PathBuf,
    replacing: Option<Replacing>,
    /// For a symbolic link, the lock that keeps other runs from writing the file behind it.
    _link_lock: Option<NamedTempFile>,
    /// The open file. For a regular file this is the draft, and is `None` until the draft is started.
    file: Option<File>,
    /// The draft's path, once the draft is started.
    draft: Option<PathBuf>,
    is_terminal: bool,
    /// The number of bytes written without an error. Callers write whole rows, so a draft can be cut to this length.
    written: u64,
    /// For compressed output, the text and the frames that have not been written yet.
    packer: Option<Packer>,
    /// The workers that compress.
    engine: Option<Arc<Engine>>,
    /// Whether the command carries on after the reader of a pipe has closed the pipe.
    ignores_broken_pipe: bool,
    /// See [`Output::has_reader`].
    has_reader: bool,
}

impl Reserved {
    /// Reserves `path`, or standard output if `path` is `None` or `-`. Errors name the output by its `flag`.
    pub fn new(path: Option<&Path>, flag: &str, footprint: &mut Footprint) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(footprint.reserve_stdout().map(|()| Self::Stdout)?);
        };
        let report = footprint.target(path, flag)?;
        let names_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/");
        if names_folder || fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Self::Direct(report));
        }
        footprint.target(&draft::partial_path(path), flag)?;
        Ok(Self::Replaced { report, state: footprint.target(&resume_state::path_for(path), flag)? })
    }

    /// Opens the output, and fails if it cannot be written or another run is writing it. A regular file is only locked,
    /// and not changed yet. Taking a lock also [defers signals](system::defer_signals).
    pub fn open(self) -> Result<Output, Failure> {
        match self {
            Self::Stdout => Output::stdout(),
            Self::Direct(target) => {
                let path = target.path();
                let link_lock = target.lock_behind_link()?.inspect(|_| system::defer_signals());
                let file = File::create(path).map_err(Failure::io("write", path))?;
                Ok(Output { _link_lock: link_lock, ..Output::new(Some(file), path) })
            }
            Self::Replaced { report, state } => {
                system::defer_signals();
                let output = Output::new(None, report.path());
                Ok(Output { replacing: Some(Replacing { lock: report.temporary()?, report, state }), ..output })
            }
        }
    }
}

impl Output {
    pub fn stdout() -> Result<Self, Failure> {
        let name = Path::new("standard output");
        let file = io::stdout().as_fd().try_clone_to_owned().map_err(Failure::io("write", name))?;
        Ok(Self::new(Some(file.into()), name))
    }

    fn new(file: Option<File>, name: &Path) -> Self {
        let is_terminal = file.as_ref().is_some_and(File::is_terminal);
        Self {
            name: name.to_owned(),
            replacing: None,
            _link_lock: None,
            file,
            draft: None,
            is_terminal,
            written: 0,
            packer: Codec::of(name).map(|codec| Packer::new(codec, None)),
            engine: None,
            ignores_broken_pipe: false,
            has_reader: true,
        }
    }

    /// Reserves and opens the `-o` of a command that has no other output. `inputs` are the paths that the command
    /// reads.
    pub fn open(path: Option<&Path>, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Failure> {
        Reserved::new(path, "-o", &mut Footprint::reading(inputs))?.open()
    }

    /// The path of a regular file, and its `FILE.resume`. `None` for any other output.
    pub fn resumable(&self) -> Option<(&Path, &WriteTarget)> {
        self.replacing.as_ref().map(|replacing| (self.name.as_path(), &replacing.state))
    }

    /// Sets whether a closed pipe is ignored, so that later writes do nothing. A command asks for this if its exit code
    /// or its other files still matter.
    #[must_use]
    pub fn ignore_broken_pipe(self, ignores_broken_pipe: bool) -> Self {
        Self { ignores_broken_pipe, ..self }
    }

    /// Uses the engine's workers for compressing, if the output is compressed.
    pub fn compress_on(&mut self, engine: &Arc<Engine>) {
        self.packer.iter_mut().for_each(|packer| packer.use_engine(engine));
        self.engine = Some(engine.clone());
    }

    /// The width and the use of colour for text that is written to this output.
    pub fn screen(&self) -> Screen {
        let Some(terminal) = self.file.as_ref().filter(|_| self.is_terminal) else { return Screen::default() };
        let columns = rustix::termios::tcgetwinsize(terminal).map_or(0, |size| size.ws_col);
        let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        Screen { width: Some(if columns == 0 { 80 } else { columns.max(60) }), has_colour: !is_plain }
    }

    /// Whether the output still has a reader. False once a write has [ignored a broken pipe](Self::ignore_broken_pipe).
    pub fn has_reader(&self) -> bool {
        self.has_reader
    }

    /// Writes whole rows.
    pub fn write(&mut self, rows: impl AsRef<[u8]>) -> Result<(), Failure> {
        if self.packer.is_some() { self.write_owned(rows.as_ref().to_vec()) } else { self.write_raw(rows.as_ref()) }
    }

    /// Like [`Output::write`], but the rows are not copied on their way to the workers that compress them.
    pub fn write_owned(&mut self, rows: Vec<u8>) -> Result<(), Failure> {
        // The packer is put back only on success, so that no frame is written after one that was lost.
        let Some(mut packer) = self.packer.take() else { return self.write_raw(&rows) };
        packer.push(rows);
        self.write_frames(|| packer.ready_frame())?;
        self.packer = Some(packer);
        Ok(())
    }

    /// Writes compressed frames until `next` returns `None`.
    fn write_frames(&mut self, next: impl FnMut() -> Option<io::Result<Vec<u8>>>) -> Result<(), Failure> {
        std::iter::from_fn(next).try_for_each(|frame| self.write_raw(&frame.map_err(Failure::io("write", &self.name))?))
    }

    /// Writes bytes as they are, with no compression. If there is no draft yet, the first write to a regular file
    /// starts one and discards the file's old resume state.
    fn write_raw(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        if !self.has_reader {
            return Ok(());
        }
        if self.file.is_none() {
            self.replacing.iter().for_each(|replacing| resume_state::discard(&replacing.state));
            self.start_draft()?;
        }
        let write =
            || self.file.iter().try_for_each(|file| Interruptible(file, system::cancel_flag()).write_all(bytes));
        match if self.is_terminal { above_bar(write) } else { write() } {
            Ok(()) => self.written += bytes.len() as u64,
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                return Err(Failure::io("write", &self.name)(error));
            }
            Err(_) if self.ignores_broken_pipe => self.has_reader = false,
            Err(_) => return Err(Failure::ClosedPipe),
        }
        Ok(())
    }

    fn start_draft(&mut self) -> Result<&Path, Failure> {
        let (file, path) = draft::create(&self.name).map_err(Failure::io("write", &self.name))?;
        self.file = Some(file);
        Ok(self.draft.insert(path))
    }

    /// Starts the draft of a regular file, and returns the draft's path. The draft is plain text even if the file is to be
    /// compressed, so that a kill loses no row.
    pub fn start_plain_draft(&mut self) -> Result<&Path, Failure> {
        self.packer = None;
        self.start_draft()
    }

    /// Like [`Output::fill`], but `work` returns all the bytes to write, and a value to pass on. A closed pipe is
    /// ignored.
    pub fn fill_at_once<T>(self, work: impl FnOnce() -> Result<(Vec<u8>, T), Failure>) -> Result<T, Failure> {
        let (results, value) = work()?;
        system::check_signals()?;
        self.ignore_broken_pipe(true).fill(|output| output.write(results).map(|()| value))
    }

    /// Runs `work`, which writes the results. If `work` succeeds, a regular file is replaced by its draft. After a
    /// failure or a signal, any draft is [left for the user](Self::abandon).
    pub fn fill<T>(mut self, work: impl FnOnce(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        let result = work(&mut self);
        let result = self.complete(result);
        if result.is_err() {
            self.abandon(true);
        }
        result
    }

    /// Writes the last compressed frames. Then, if `result` is `Ok` and no signal has come, replaces a regular file
    /// with its draft. A plain draft of a compressed file is compressed first.
    pub fn complete<T>(&mut self, result: Result<T, Failure>) -> Result<T, Failure> {
        let is_packed = self.packer.is_some();
        let flushed = self.packer.take().map_or(Ok(()), |mut packer| {
            if result.is_ok() || packer.has_text() {
                packer.end_frame();
            }
            self.write_frames(|| packer.wait_for_frame())
        });
        let value = system::check_signals().and(result)?;
        // The empty write starts the draft if nothing has been written yet.
        flushed.and_then(|()| self.write_raw(&[]))?;
        let Some((file, draft)) = self.file.as_ref().zip(self.draft.as_deref()) else { return Ok(value) };
        if FileId::at(draft) != FileId::of(file) {
            let cause = format!("{} was replaced or removed during the run", show(draft));
            self.draft = None;
            return Err(format!("{cause}, so {} is unchanged", show(&self.name)).into());
        }
        if let Some(codec) = Codec::of(&self.name).filter(|_| !is_packed)
            && let Some(replacing) = self.replacing.take()
        {
            replace_with_compressed(draft, Packer::new(codec, self.engine.clone()), replacing)?;
            fs::remove_file(draft).ok();
        } else {
            file.sync_data().map_err(Failure::io("write", &self.name))?;
            fs::rename(draft, &self.name).map_err(Failure::io("replace", &self.name))?;
        }
        Ok(value)
    }

    /// Cuts the draft after its last whole row, and hands it to [`draft::abandon`], which explains `may_replace` and
    /// the result. Returns `None` if there is no draft.
    pub fn abandon(self, may_replace: bool) -> Option<PathBuf> {
        self.file.as_ref().filter(|_| self.draft.is_some())?.set_len(self.written).ok();
        draft::abandon(self.draft?, &self.name, may_replace)
    }
}

/// Replaces a report with a compressed copy of the file at `plain`.
fn replace_with_compressed(
    plain: &Path,
    mut packer: Packer,
    Replacing { report, lock, .. }: Replacing,
) -> Result<(), Failure> {
    let target = report.path();
    let mut output = Output::new(Some(lock.as_file().try_clone().map_err(Failure::io("write", target))?), target);
    let text = Arc::new(File::open(plain).map_err(Failure::io("read", plain))?);
    let len = text.metadata().map_err(Failure::io("read", plain))?.len();
    let mut next = Some(0);
    while let Some(start) = next {
        system::check_signals()?;
        next = packer.push_from_file(&text, start, len).map_err(Failure::io("read", plain))?;
        output.write_frames(|| packer.ready_frame())?;
    }
    output.write_frames(|| packer.wait_for_frame())?;
    system::check_signals()?;
    output.file.iter().try_for_each(File::sync_data).map_err(Failure::io("write", target))?;
    Ok(report.replace_with(lock).map(drop)?)
}

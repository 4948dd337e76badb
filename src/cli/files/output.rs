//! Writing a command's results to standard output or a file. A failure never harms the file's old content.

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

/// An output that a [`Footprint`] has cleared, and that is not open yet. A command reserves all its outputs before it opens
/// any, because opening a symbolic link empties the file behind it.
pub enum Reserved {
    Stdout,
    /// A device, a pipe or a symbolic link, which is opened as a shell would open it.
    Direct(WriteTarget),
    /// A regular file, which is written as a draft and then replaced, and the file of its state for resuming.
    Replaced {
        report: WriteTarget,
        state: WriteTarget,
    },
}

/// What the output to a regular file holds on to.
struct Replacing {
    report: WriteTarget,
    state: WriteTarget,
    /// The report's temporary file. Its lock keeps other runs from writing the same report.
    lock: NamedTempFile,
}

/// Standard output, or the file of `-o`.
pub struct Output {
    name: PathBuf,
    replacing: Option<Replacing>,
    /// For a symbolic link, the lock that keeps other runs from writing the file behind it.
    _link_lock: Option<NamedTempFile>,
    /// The open file. For a regular file this is its draft, which is made at the first write.
    file: Option<File>,
    draft: Option<PathBuf>,
    is_terminal: bool,
    /// The number of bytes written without an error. Callers write whole rows, so a draft can be cut to this length.
    written: u64,
    /// For compressed output, the text and the frames that have not been written yet.
    packer: Option<Packer>,
    /// The workers that compress.
    engine: Option<Arc<Engine>>,
    /// Whether the work goes on when nobody reads the output any more.
    ignores_broken_pipe: bool,
    /// False once the reader of a pipe has closed it.
    is_read: bool,
}

impl Reserved {
    /// Reserves the file that `flag` names, or standard output if it names none.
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

    /// Checks that the output can be written, and that no other run is writing it. A regular file is not changed yet.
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
            is_read: true,
        }
    }

    /// Opens the `-o` of a command that writes nothing else, and that reads these paths.
    pub fn open(path: Option<&Path>, read: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Failure> {
        Reserved::new(path, "-o", &mut Footprint::reading(read))?.open()
    }

    /// The path of a regular file, and its state for resuming. `None` for any other output.
    pub fn resumable(&self) -> Option<(&Path, &WriteTarget)> {
        self.replacing.as_ref().map(|replacing| (self.name.as_path(), &replacing.state))
    }

    /// With true, a closed pipe is not an error. That is for commands whose exit code or other files matter too.
    #[must_use]
    pub fn ignore_broken_pipe(self, ignores_broken_pipe: bool) -> Self {
        Self { ignores_broken_pipe, ..self }
    }

    /// Has the workers do the compressing, if the output is compressed.
    pub fn pack_on(&mut self, engine: &Arc<Engine>) {
        self.packer.iter_mut().for_each(|packer| packer.use_engine(engine));
        self.engine = Some(engine.clone());
    }

    /// How text for people should be laid out here.
    pub fn screen(&self) -> Screen {
        let Some(terminal) = self.file.as_ref().filter(|_| self.is_terminal) else { return Screen::default() };
        let columns = rustix::termios::tcgetwinsize(terminal).map_or(0, |size| size.ws_col);
        let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        Screen { width: Some(if columns == 0 { 80 } else { columns.max(60) }), has_colour: !is_plain }
    }

    /// False once the reader of a pipe has closed it.
    pub fn is_read(&self) -> bool {
        self.is_read
    }

    /// Writes whole rows.
    pub fn write(&mut self, rows: impl AsRef<[u8]>) -> Result<(), Failure> {
        if self.packer.is_some() { self.write_owned(rows.as_ref().to_vec()) } else { self.put(rows.as_ref()) }
    }

    /// Like [`Output::write`], but the rows are not copied on their way to the workers that compress them.
    pub fn write_owned(&mut self, rows: Vec<u8>) -> Result<(), Failure> {
        // After an error the packer is gone, so that no later frame is written behind a gap.
        let Some(mut packer) = self.packer.take() else { return self.put(&rows) };
        packer.push(rows);
        self.put_frames(|| packer.ready_frame())?;
        self.packer = Some(packer);
        Ok(())
    }

    fn put_frames(&mut self, next: impl FnMut() -> Option<io::Result<Vec<u8>>>) -> Result<(), Failure> {
        std::iter::from_fn(next).try_for_each(|frame| self.put(&frame.map_err(Failure::io("write", &self.name))?))
    }

    fn put(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        if !self.is_read {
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
            Err(_) if self.ignores_broken_pipe => self.is_read = false,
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

    /// Like [`Output::fill`], for results that come all at once.
    pub fn fill_at_once<T>(self, work: impl FnOnce() -> Result<(Vec<u8>, T), Failure>) -> Result<T, Failure> {
        let (results, value) = work()?;
        system::check_signals()?;
        self.ignore_broken_pipe(true).fill(|output| output.write(results).map(|()| value))
    }

    /// Runs `work`. If it succeeds the file is replaced, and otherwise what was written, if anything, is in `FILE.partial`.
    pub fn fill<T>(mut self, work: impl FnOnce(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        let result = work(&mut self);
        let result = self.complete(result);
        if result.is_err() {
            self.abandon(true);
        }
        result
    }

    /// Writes the last frames and, if the work has succeeded, replaces the file.
    pub fn complete<T>(&mut self, result: Result<T, Failure>) -> Result<T, Failure> {
        let is_packed = self.packer.is_some();
        let flushed = self.packer.take().map_or(Ok(()), |mut packer| {
            if result.is_ok() || packer.has_text() {
                packer.end_frame();
            }
            self.put_frames(|| packer.wait_for_frame())
        });
        let value = system::check_signals().and(result)?;
        flushed.and_then(|()| self.put(&[]))?;
        let Some((file, draft)) = self.file.as_ref().zip(self.draft.as_deref()) else { return Ok(value) };
        if FileId::at(draft) != FileId::of(file) {
            let cause = format!("{} was replaced or removed during the run", show(draft));
            self.draft = None;
            return Err(format!("{cause}, so {} is unchanged", show(&self.name)).into());
        }
        if let Some(codec) = Codec::of(&self.name).filter(|_| !is_packed)
            && let Some(replacing) = self.replacing.take()
        {
            pack(draft, Packer::new(codec, self.engine.clone()), replacing)?;
            fs::remove_file(draft).ok();
        } else {
            file.sync_data().map_err(Failure::io("write", &self.name))?;
            fs::rename(draft, &self.name).map_err(Failure::io("replace", &self.name))?;
        }
        Ok(value)
    }

    /// Cuts the draft after its last whole row, and leaves it for the user as [`draft::abandon`] does.
    pub fn abandon(self, may_replace: bool) -> Option<PathBuf> {
        self.file.as_ref().filter(|_| self.draft.is_some())?.set_len(self.written).ok();
        draft::abandon(self.draft?, &self.name, may_replace)
    }
}

/// Replaces a report with the compressed text of `plain`.
fn pack(plain: &Path, mut packer: Packer, Replacing { report, lock, .. }: Replacing) -> Result<(), Failure> {
    let target = report.path();
    let mut output = Output::new(Some(lock.as_file().try_clone().map_err(Failure::io("write", target))?), target);
    let text = Arc::new(File::open(plain).map_err(Failure::io("read", plain))?);
    let len = text.metadata().map_err(Failure::io("read", plain))?.len();
    let mut next = Some(0);
    while let Some(start) = next {
        system::check_signals()?;
        next = packer.push_from_file(&text, start, len).map_err(Failure::io("read", plain))?;
        output.put_frames(|| packer.ready_frame())?;
    }
    output.put_frames(|| packer.wait_for_frame())?;
    system::check_signals()?;
    output.file.iter().try_for_each(File::sync_data).map_err(Failure::io("write", target))?;
    Ok(report.replace_with(lock).map(drop)?)
}

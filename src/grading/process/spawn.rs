//! Starting a program, with some code of ours that runs in the new process before the exec.
//!
//! The standard library can do that only by `fork`, and copying the launcher's address space costs a fifth of a short run.
//! So on Linux the child shares the launcher's memory until the exec, as it does with `posix_spawn`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::process::Pid;

/// A program to start.
pub(super) struct Start<'a> {
    /// The program and its arguments.
    pub(super) words: &'a [OsString],
    /// The program's whole environment.
    pub(super) environment: BTreeMap<OsString, OsString>,
    /// The working directory, if it is not the launcher's.
    pub(super) folder: Option<&'a Path>,
    /// Its standard input, output and error.
    pub(super) streams: [OwnedFd; 3],
}

impl Start<'_> {
    /// Starts the program, after `prepare` has run in the new process.
    ///
    /// # Safety
    /// This process must have only one thread.
    #[cfg(target_os = "linux")]
    pub(super) unsafe fn spawn(self, prepare: impl Fn() -> io::Result<()> + Send + Sync + 'static) -> io::Result<Pid> {
        use std::ffi::{CString, c_char, c_int, c_void};

        extern "C" fn enter(child: *mut c_void) -> c_int {
            // SAFETY: the pointer is to `child` below, which outlives the call of `clone`.
            unsafe { (*child.cast::<&mut dyn FnMut()>())() };
            127
        }
        let pointers = |strings: &[CString]| -> Vec<*const c_char> {
            strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
        };
        let words =
            self.words.iter().map(|word| CString::new(word.as_encoded_bytes())).collect::<Result<Vec<_>, _>>()?;
        let variables = self
            .environment
            .iter()
            .map(|(name, value)| CString::new([name.as_encoded_bytes(), value.as_encoded_bytes()].join(&b'=')));
        let variables = variables.collect::<Result<Vec<_>, _>>()?;
        let words = pointers(&words);
        let variables = pointers(&variables);
        let stack_top = child_stack_top()?;
        let blocked = BlockedSignals::new();
        let exec = || -> io::Result<()> {
            reset_signal_handlers();
            rustix::stdio::dup2_stdin(&self.streams[0])?;
            rustix::stdio::dup2_stdout(&self.streams[1])?;
            rustix::stdio::dup2_stderr(&self.streams[2])?;
            self.folder.map_or(Ok(()), rustix::process::chdir)?;
            prepare()?;
            blocked.restore_mask();
            // SAFETY: both lists point to live strings, and end with a null.
            unsafe { libc::execvpe(words[0], words.as_ptr(), variables.as_ptr()) };
            Err(io::Error::last_os_error())
        };
        let mut outcome = Ok(());
        let mut child: &mut dyn FnMut() = &mut || outcome = exec();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child shares our memory, which is sound for three reasons.
        // - Our only thread is suspended until the child has called exec or has ended. So the child's code runs as if that
        //   thread had called it, and nothing else uses the child's stack meanwhile.
        // - That stack is aligned, and has a guard below it. An overflow kills the child and overwrites nothing of ours.
        // - None of our signal handlers can run in the child, where it would act on our state. The child starts with all
        //   signals blocked, and removes the handlers from its own copy of the table before it unblocks any.
        let pid = unsafe { libc::clone(enter, stack_top, flags, (&raw mut child).cast()) };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        outcome.map(|()| pid)
    }

    /// Starts the program, after `prepare` has run in the new process.
    ///
    /// # Safety
    /// This process must have only one thread.
    #[cfg(not(target_os = "linux"))]
    pub(super) unsafe fn spawn(self, prepare: impl Fn() -> io::Result<()> + Send + Sync + 'static) -> io::Result<Pid> {
        use std::os::unix::process::CommandExt;

        let [input, output, errors] = self.streams;
        let mut command = std::process::Command::new(&self.words[0]);
        command.args(&self.words[1..]).env_clear().envs(self.environment).stdin(input).stdout(output).stderr(errors);
        command.current_dir(self.folder.unwrap_or(Path::new(".")));
        // SAFETY: the forked child of a process with one thread may do anything that its parent could.
        unsafe { command.pre_exec(prepare) }.spawn().map(|child| Pid::from_child(&child))
    }
}

/// The top of the stack that a child uses until its exec. The stack is mapped once, and every child reuses it.
#[cfg(target_os = "linux")]
fn child_stack_top() -> io::Result<*mut std::ffi::c_void> {
    use std::sync::OnceLock;

    use memmap2::{MmapOptions, MmapRaw};

    /// The inaccessible bytes below the stack. This is a whole number of pages for any page size up to 64 KiB.
    const GUARD_BYTES: usize = 64 << 10;
    const STACK_BYTES: usize = 256 << 10;
    static MAPPING: OnceLock<MmapRaw> = OnceLock::new();

    let mapping = match MAPPING.get() {
        Some(mapping) => mapping,
        None => {
            let mapping = MmapRaw::from(MmapOptions::new().len(GUARD_BYTES + STACK_BYTES).stack().map_anon()?);
            // SAFETY: the guard is the start of a new mapping, to which nothing refers yet.
            if unsafe { libc::mprotect(mapping.as_mut_ptr().cast(), GUARD_BYTES, libc::PROT_NONE) } != 0 {
                return Err(io::Error::last_os_error());
            }
            MAPPING.get_or_init(|| mapping)
        }
    };
    Ok(mapping.as_mut_ptr().wrapping_add(mapping.len()).cast())
}

/// Keeps all signals blocked on this thread until it is dropped.
#[cfg(target_os = "linux")]
struct BlockedSignals {
    earlier_mask: libc::sigset_t,
}

#[cfg(target_os = "linux")]
impl BlockedSignals {
    fn new() -> Self {
        // SAFETY: all zeros are a valid set, and the calls get pointers to live sets.
        unsafe {
            let [mut all, mut earlier_mask]: [libc::sigset_t; 2] = std::mem::zeroed();
            libc::sigfillset(&mut all);
            libc::sigprocmask(libc::SIG_SETMASK, &all, &mut earlier_mask);
            Self { earlier_mask }
        }
    }

    fn restore_mask(&self) {
        // SAFETY: the call only reads a live set.
        unsafe { libc::sigprocmask(libc::SIG_SETMASK, &self.earlier_mask, std::ptr::null_mut()) };
    }
}

#[cfg(target_os = "linux")]
impl Drop for BlockedSignals {
    fn drop(&mut self) {
        self.restore_mask();
    }
}

/// Gives the default action to each signal that has a handler, and to SIGPIPE, which Rust's runtime ignores.
#[cfg(target_os = "linux")]
fn reset_signal_handlers() {
    for signal in 1..=libc::SIGRTMAX() {
        // SAFETY: all zeros are a valid `sigaction`, and the default action runs no code of ours.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            if signal == libc::SIGPIPE || ![libc::SIG_DFL, libc::SIG_IGN].contains(&action.sa_sigaction) {
                libc::signal(signal, libc::SIG_DFL);
            }
        }
    }
}

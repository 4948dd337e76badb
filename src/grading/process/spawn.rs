//! Starting a program, with a step of ours between its birth and its exec.
//!
//! The standard library can do that only by `fork`, and copying the launcher's address space costs a fifth of a short run.
//! So on Linux the child borrows it instead, as `posix_spawn`'s does.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::process::Pid;

/// A program to start.
pub(super) struct Start<'a> {
    pub(super) words: &'a [OsString],
    /// All of its environment.
    pub(super) environment: BTreeMap<OsString, OsString>,
    /// Where it starts, if not here.
    pub(super) folder: Option<&'a Path>,
    /// Its standard input, output and error.
    pub(super) streams: [OwnedFd; 3],
}

impl Start<'_> {
    /// Starts it, after `prepare` has run in the new process.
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
        let (words, variables) = (pointers(&words), pointers(&variables));
        let exec = || -> io::Result<()> {
            rustix::stdio::dup2_stdin(&self.streams[0])?;
            rustix::stdio::dup2_stdout(&self.streams[1])?;
            rustix::stdio::dup2_stderr(&self.streams[2])?;
            self.folder.map_or(Ok(()), rustix::process::chdir)?;
            prepare()?;
            // SAFETY: the default action runs no code of ours, and both lists are of live strings and end with a null.
            unsafe {
                libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                libc::execvpe(words[0], words.as_ptr(), variables.as_ptr());
            }
            Err(io::Error::last_os_error())
        };
        let mut outcome = Ok(());
        let mut child: &mut dyn FnMut() = &mut || outcome = exec();
        let mut stack = Box::<[u128]>::new_uninit_slice(4 << 10);
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child has an aligned stack of its own. It shares the rest of our memory, but our one thread is suspended
        // until it has executed the program or ended, so the child is as that thread making a call.
        let pid = unsafe { libc::clone(enter, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut child).cast()) };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        outcome.map(|()| pid)
    }

    /// Starts it, after `prepare` has run in the new process.
    ///
    /// # Safety
    /// This process must have only one thread.
    #[cfg(not(target_os = "linux"))]
    pub(super) unsafe fn spawn(self, prepare: impl Fn() -> io::Result<()> + Send + Sync + 'static) -> io::Result<Pid> {
        use std::os::unix::process::CommandExt;

        let ([input, output, errors], mut command) = (self.streams, std::process::Command::new(&self.words[0]));
        command.args(&self.words[1..]).env_clear().envs(self.environment).stdin(input).stdout(output).stderr(errors);
        command.current_dir(self.folder.unwrap_or(Path::new(".")));
        // SAFETY: the forked child of a process with one thread may do anything that its parent could.
        unsafe { command.pre_exec(prepare) }.spawn().map(|child| Pid::from_child(&child))
    }
}

//! Settings of the whole process, which a library must leave alone: signals and the allocator.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::Instant;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

use super::Failure;
use crate::game_core::Cancel;
use crate::input::is_mapped_input;

/// A Ctrl-C within this time of the first counts as the same request.
const SAME_REQUEST_MILLIS: u64 = 1000;

/// The number of the last deferred signal, or 0 if none has come.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static PAGE_BYTES: AtomicUsize = AtomicUsize::new(0);

/// Installs the handlers that make mapped input safe to read and a write past the file size limit an ordinary error. On
/// glibc it also tunes the allocator.
pub fn prepare() {
    catch_bus_errors();
    // With a handler, a write past the file size limit returns an error instead of killing the process.
    flag::register(libc::SIGXFSZ, Arc::default()).ok();
    // By default glibc returns each chunk's buffer to the system, and the next buffer has to fault its pages in again.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these calls only set parameters of the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 16 << 20);
        // glibc gives threads heaps of their own, and each heap reserves 64 MiB of address space. Under `ulimit -v` the
        // heaps would leave no space for the data, so their number is capped to fit in an eighth of the limit.
        if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::As).current {
            libc::mallopt(libc::M_ARENA_MAX, (limit / (8 * (64 << 20))).clamp(1, 1024) as libc::c_int);
        }
    }
}

fn catch_bus_errors() {
    // SAFETY: an all-zero `sigaction` is valid, and the handler makes only system calls.
    unsafe {
        PAGE_BYTES.store(libc::sysconf(libc::_SC_PAGESIZE) as usize, Ordering::Relaxed);
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_bus_error as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGBUS, &action, std::ptr::null_mut());
    }
}

/// Handles the bus error from reading a mapped input that has been truncated, by mapping zeros over the missing page.
/// Zeros are not a valid token, so the run stops at an input fault, and the file's length then shows the real cause.
extern "C" fn on_bus_error(signal: libc::c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
    let size = PAGE_BYTES.load(Ordering::Relaxed);
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
    // SAFETY: the kernel passes a valid `info`. The page that is replaced is an input's, and its
    // owner unmaps the replacement with the rest of its range. Any other bus error ends the process as usual.
    unsafe {
        let address = (*info).si_addr() as usize;
        let page = (address & !(size - 1)) as *mut libc::c_void;
        if (*info).si_code != libc::BUS_ADRERR
            || !is_mapped_input(address)
            || libc::mmap(page, size, libc::PROT_READ, flags, -1, 0) == libc::MAP_FAILED
        {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

/// From now on Ctrl-C, SIGTERM and a hang-up only set a flag, for a command that has something to save or to stop.
/// Under `nohup` a hang-up stays ignored. A second Ctrl-C ends the process at once, unless it follows so closely that
/// it is the same request, as when `timeout` sends the signal twice.
pub fn defer_signals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let (start, first) = (Instant::now(), AtomicU64::new(u64::MAX));
        let kill_if_repeated = move || {
            let now = start.elapsed().as_millis() as u64;
            if now.saturating_sub(first.fetch_min(now, Ordering::Relaxed)) >= SAME_REQUEST_MILLIS {
                signal_hook::low_level::emulate_default_handler(SIGINT).ok();
            }
        };
        // SAFETY: reading the clock, atomics and raising a signal are all allowed in a handler.
        unsafe { signal_hook::low_level::register(SIGINT, kill_if_repeated) }.ok();
        // SAFETY: this reads the present action into a valid, all-zero one and changes nothing.
        let under_nohup = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(SIGHUP, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        };
        for signal in [SIGINT, SIGTERM].into_iter().chain((!under_nohup).then_some(SIGHUP)) {
            flag::register_usize(signal, RECEIVED.clone(), signal as usize).ok();
            flag::register(signal, CANCEL.clone()).ok();
        }
    });
}

/// Restores the default action of SIGCHLD. If the shell has left that signal ignored, children cannot be waited for.
pub fn expect_children() {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// A flag that a deferred signal sets. By the time it is set, [`check_signals`] already returns an error.
pub fn cancel_flag() -> Cancel {
    Cancel(CANCEL.clone())
}

/// An error once a deferred signal has come.
pub fn check_signals() -> Result<(), Failure> {
    match RECEIVED.load(Ordering::SeqCst) {
        0 => Ok(()),
        signal => Err(Failure::Signal(signal as i32)),
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::Command;

    #[test]
    fn a_bus_error_outside_the_input_still_ends_the_process() {
        let file = tempfile::tempfile().unwrap();
        file.set_len(1 << 16).unwrap();
        let other = memmap2::MmapRaw::map_raw(&file).unwrap();
        file.set_len(0).unwrap();
        let fault = move || {
            super::catch_bus_errors();
            // SAFETY: the address is mapped. Reading it raises the bus error that is being tested.
            unsafe { other.as_ptr().read_volatile() };
            Ok(())
        };
        // SAFETY: the forked child makes only system calls.
        let status =
            unsafe { Command::new("true").current_dir(std::env::temp_dir()).pre_exec(fault).status() }.unwrap();
        assert_eq!(status.signal(), Some(libc::SIGBUS));
    }
}

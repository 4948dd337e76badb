//! What a run may use, and the kernel's limits that go with it.

use std::io;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

/// Processes that a confined run may have at once.
pub(super) const MAX_PROCESSES: usize = 64;
/// Threads that a confined run may have at once.
pub(super) const MAX_THREADS: u64 = 512;
/// Files and folders that a confined run may make.
pub(super) const MAX_FILES: usize = 4096;
/// Descriptors that each process of a confined run may have open.
const MAX_DESCRIPTORS: u64 = 256;

/// What a run may use.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time.
    pub cpu: Duration,
    /// Bytes of memory.
    pub memory: u64,
    /// Bytes of stack. The C library also reserves this much for each new thread.
    pub stack: u64,
    /// Bytes of standard output.
    pub output: u64,
    /// Bytes in files, if it is confined.
    pub files: u64,
}

/// One of the kernel's resource limits, and how much of that resource a run needs.
struct Need {
    resource: Resource,
    /// The option of the shell's `ulimit`, and what it limits.
    name: (char, &'static str),
    /// The least that a fair run needs.
    amount: u64,
}

impl Limits {
    /// The limit on the clock, which stops a program that sleeps and so uses no CPU time.
    pub(super) fn wall(&self) -> Duration {
        2 * self.cpu + Duration::from_secs(1)
    }

    fn needs(&self) -> [Need; 5] {
        let need = |resource, name, amount| Need { resource, name, amount };
        [
            need(Resource::Fsize, ('f', "the size of files"), self.files),
            need(Resource::Nofile, ('n', "open files"), MAX_DESCRIPTORS),
            need(Resource::Cpu, ('t', "CPU time"), self.cpu.as_secs() + 2),
            // Runtimes reserve far more address space than they use, so no finite amount is known to be enough.
            need(Resource::As, ('v', "address space"), u64::MAX),
            need(Resource::Data, ('d', "data"), u64::MAX),
        ]
    }

    /// Sets this process's resource limits for a run, within the hard limits that it has inherited. The stack is
    /// limited, and so are a confined run's file size and open files. The other soft limits in [`Self::needs`] are
    /// raised to their hard limits. This runs in the new process just before the exec, and makes only system calls.
    pub(super) fn impose(&self, is_confined: bool) -> io::Result<()> {
        let maximum = getrlimit(Resource::Stack).maximum;
        // Linux refuses to reserve more than the machine has, so with a larger stack no thread could start.
        let stack = self.stack.min(maximum.unwrap_or(u64::MAX)).min(machine_memory() / 2);
        setrlimit(Resource::Stack, Rlimit { current: Some(stack), maximum })?;
        for Need { resource, amount, .. } in self.needs() {
            let ceiling = getrlimit(resource).maximum;
            let capped = Some(amount.min(ceiling.unwrap_or(u64::MAX)));
            let (current, maximum) = match resource {
                Resource::Fsize | Resource::Nofile if is_confined => (capped, capped),
                _ => (ceiling, ceiling),
            };
            setrlimit(resource, Rlimit { current, maximum })?;
        }
        Ok(())
    }

    /// A message, if umpire has inherited a hard limit that is low enough to have made a run fail.
    pub(super) fn inherited_shortfall(&self) -> Option<String> {
        let is_short = |need: &Need| getrlimit(need.resource).maximum.is_some_and(|ceiling| ceiling < need.amount);
        let (option, what) = self.needs().into_iter().find(is_short)?.name;
        Some(format!("umpire has inherited a limit on {what} (ulimit -{option}) that is lower than a run may need"))
    }
}

/// A warning, if an inherited hard limit keeps programs from using all their `memory` as stack. macOS always has such a
/// limit.
pub fn low_stack_warning(memory: u64) -> Option<String> {
    let ceiling = getrlimit(Resource::Stack).maximum.filter(|&ceiling| ceiling < memory)?;
    Some(format!(
        "programs get {} KiB of stack, which is the hard limit (ulimit -Hs), so deep recursion may be RE within the memory limit",
        ceiling >> 10
    ))
}

/// The bytes of physical memory, or `u64::MAX` if the system does not tell.
fn machine_memory() -> u64 {
    // SAFETY: the calls take no pointers.
    let [pages, page_bytes] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    if pages > 0 && page_bytes > 0 { pages as u64 * page_bytes as u64 } else { u64::MAX }
}

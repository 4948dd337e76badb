//! Linux's means of confinement: Landlock for files and signals, seccomp for the rest, and no capabilities.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, remove_capability_from_bounding_set, set_capabilities};

use super::{Confinement, syscalls};

/// The Landlock version that has all that is used here. An older kernel enforces what it knows.
const LANDLOCK: ABI = ABI::V6;

/// Whether the kernel takes our filters. A filter binds only its own thread, so a spare one tries them.
static HAS_SECCOMP: LazyLock<bool> = LazyLock::new(|| {
    let attempt = || {
        syscalls::filters(false, 0)
            .is_ok_and(|filters| filters.iter().all(|filter| seccompiler::apply_filter(filter).is_ok()))
    };
    std::thread::Builder::new().spawn(attempt).is_ok_and(|thread| thread.join().unwrap_or(false))
});

/// An empty ruleset that fails on any feature that the kernel lacks.
fn demand() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Whether the kernel knows all the rights to files of this Landlock version.
fn has_files(abi: ABI) -> bool {
    demand().handle_access(AccessFs::from_all(abi)).and_then(Ruleset::create).is_ok()
}

/// What this kernel stops although it should be allowed. Landlock's first version has no right that could allow it.
pub fn overreach() -> Option<&'static str> {
    (has_files(ABI::V1) && !has_files(ABI::V2))
        .then_some("renaming or linking a file from one of their own folders to another (Linux 5.19 allows that)")
}

/// What this kernel cannot keep a program from.
pub fn gaps() -> Vec<&'static str> {
    let gaps = [
        (!has_files(ABI::V1), "reading and writing your files (Landlock, Linux 5.13)"),
        (has_files(ABI::V1) && !has_files(ABI::V3), "truncating your files (Linux 6.2)"),
        (
            demand().scope(Scope::Signal).and_then(Ruleset::create).is_err(),
            "signalling other processes (Landlock, Linux 6.12)",
        ),
        (
            !*HAS_SECCOMP,
            "using the network, changing the mode and times of your files, sharing memory or messages between runs, and \
             changing other processes' limits and priority (seccomp)",
        ),
    ];
    gaps.into_iter().filter(|&(is_gap, _)| is_gap).map(|(_, gap)| gap).collect()
}

/// Drops this process's capabilities and filters its system calls, and returns the filters' password. The password is the
/// number that lets our own `setpgid` call through. Every run inherits the filters, because the kernel takes longer to compile
/// a filter than a short run lasts.
fn restrict_launcher(is_build: bool) -> io::Result<u64> {
    // Only root may lower the bounding set, and only root has anything to lose there.
    CapabilitySet::all().iter().try_for_each(remove_capability_from_bounding_set).ok();
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    // With this, neither root's exec nor a set-user-ID program regains any.
    rustix::thread::set_no_new_privs(true)?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
    let password = RandomState::new().hash_one(());
    if *HAS_SECCOMP {
        for filter in syscalls::filters(is_build, password).map_err(io::Error::other)? {
            seccompiler::apply_filter(&filter).map_err(io::Error::other)?;
        }
    }
    Ok(password)
}

/// A confinement that is ready to enter.
pub struct Cage {
    ruleset: RulesetCreated,
    password: u64,
}

impl Cage {
    /// A cage in which a program, or with `is_build` a compiler, may write in `folder`. The first one also restricts this process.
    pub fn new(confinement: &Confinement, folder: &Path, is_build: bool) -> io::Result<Self> {
        let own = AccessFs::from_all(LANDLOCK) & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock);
        let ruleset = || -> Result<RulesetCreated, RulesetError> {
            Ruleset::default()
                .handle_access(AccessFs::from_all(LANDLOCK))?
                .handle_access(AccessNet::from_all(LANDLOCK))?
                .scope(Scope::from_all(LANDLOCK))?
                .create()?
                .add_rules(path_beneath_rules(&confinement.readable, AccessFs::from_read(LANDLOCK)))?
                .add_rules(path_beneath_rules(&confinement.listable, AccessFs::ReadDir))?
                .add_rules(path_beneath_rules(["/dev/null"], AccessFs::from_file(LANDLOCK)))?
                .add_rules(path_beneath_rules(&confinement.writable, own))?
                .add_rules(path_beneath_rules([folder], own))
        };
        static PASSWORD: OnceLock<io::Result<u64>> = OnceLock::new();
        let password = *PASSWORD
            .get_or_init(|| restrict_launcher(is_build))
            .as_ref()
            .map_err(|error| io::Error::other(format!("cannot confine them: {error}")))?;
        Ok(Self { ruleset: ruleset().map_err(io::Error::other)?, password })
    }

    /// Makes this process the leader of a group that nothing can leave, and confines it for good.
    pub fn enter(&self) -> io::Result<()> {
        // SAFETY: the call takes no pointers. The kernel ignores its third argument, which is for the filter.
        if unsafe { libc::syscall(libc::SYS_setpgid, 0, 0, self.password) } != 0 {
            return Err(io::Error::last_os_error());
        }
        self.ruleset.try_clone()?.restrict_self().map(drop).map_err(io::Error::other)
    }
}

//! Confinement on Linux. Landlock restricts files, TCP and signals, seccomp filters other system calls, and all
//! capabilities are dropped.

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

/// Whether the kernel accepts our seccomp filters. A filter binds only the thread that applies it, so a throwaway
/// thread tries them.
static HAS_SECCOMP: LazyLock<bool> = LazyLock::new(|| {
    let attempt = || {
        syscalls::filters(false, 0)
            .is_ok_and(|filters| filters.iter().all(|filter| seccompiler::apply_filter(filter).is_ok()))
    };
    std::thread::Builder::new().spawn(attempt).is_ok_and(|thread| thread.join().unwrap_or(false))
});

/// An empty ruleset that fails on any feature that the kernel lacks.
fn strict_ruleset() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Whether the kernel knows all the rights to files of this Landlock version.
fn has_file_rights(abi: ABI) -> bool {
    strict_ruleset().handle_access(AccessFs::from_all(abi)).and_then(Ruleset::create).is_ok()
}

/// Describes what confinement on this kernel forbids although it should be allowed, if anything. Landlock's first
/// version has no right that allows moving a file between folders.
pub fn needless_restriction() -> Option<&'static str> {
    (has_file_rights(ABI::V1) && !has_file_rights(ABI::V2))
        .then_some("renaming or linking a file from one of their own folders to another (Linux 5.19 allows that)")
}

/// Describes each thing that this kernel cannot keep a program from doing.
pub fn gaps() -> Vec<&'static str> {
    let gaps = [
        (!has_file_rights(ABI::V1), "reading and writing your files (Landlock, Linux 5.13)"),
        (has_file_rights(ABI::V1) && !has_file_rights(ABI::V3), "truncating your files (Linux 6.2)"),
        (
            strict_ruleset().scope(Scope::Signal).and_then(Ruleset::create).is_err(),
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
    // A failure is ignored: only root may lower the bounding set, and only root has anything to lose there.
    CapabilitySet::all().iter().try_for_each(remove_capability_from_bounding_set).ok();
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    // With this, no exec regains capabilities, neither as root nor through a set-user-ID program.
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
    /// A cage in which a program, or with `is_build` a compiler, may write in `folder`. The first call also restricts
    /// the calling process, the launcher, by [`restrict_launcher`].
    pub fn new(confinement: &Confinement, folder: &Path, is_build: bool) -> io::Result<Self> {
        let rights = AccessFs::from_all(LANDLOCK) & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock);
        let ruleset = || -> Result<RulesetCreated, RulesetError> {
            Ruleset::default()
                .handle_access(AccessFs::from_all(LANDLOCK))?
                .handle_access(AccessNet::from_all(LANDLOCK))?
                .scope(Scope::from_all(LANDLOCK))?
                .create()?
                .add_rules(path_beneath_rules(&confinement.readable, AccessFs::from_read(LANDLOCK)))?
                .add_rules(path_beneath_rules(&confinement.listable, AccessFs::ReadDir))?
                .add_rules(path_beneath_rules(["/dev/null"], AccessFs::from_file(LANDLOCK)))?
                .add_rules(path_beneath_rules(&confinement.writable, rights))?
                .add_rules(path_beneath_rules([folder], rights))
        };
        static PASSWORD: OnceLock<io::Result<u64>> = OnceLock::new();
        let password = *PASSWORD
            .get_or_init(|| restrict_launcher(is_build))
            .as_ref()
            .map_err(|error| io::Error::other(format!("cannot confine them: {error}")))?;
        Ok(Self { ruleset: ruleset().map_err(io::Error::other)?, password })
    }

    /// Makes this process the leader of a new process group, and confines it for good. Except in a build, the seccomp
    /// filters keep it and its children from leaving the group.
    pub fn enter(&self) -> io::Result<()> {
        // SAFETY: the call takes no pointers. The kernel ignores its third argument, which is for the filter.
        if unsafe { libc::syscall(libc::SYS_setpgid, 0, 0, self.password) } != 0 {
            return Err(io::Error::last_os_error());
        }
        self.ruleset.try_clone()?.restrict_self().map(drop).map_err(io::Error::other)
    }
}

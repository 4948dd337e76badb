//! Linux's means of confinement: Landlock for files and signals, seccomp for the rest, and no capabilities.

use std::io;
use std::path::Path;
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, remove_capability_from_bounding_set, set_capabilities};
use seccompiler::BpfProgram;

use super::{Confinement, syscalls};

/// The Landlock version that has all that is used here. An older kernel enforces what it knows.
const LANDLOCK: ABI = ABI::V6;

/// Whether the kernel takes our filters. A filter binds only its own thread, so a spare one tries them.
static HAS_SECCOMP: LazyLock<bool> = LazyLock::new(|| {
    let attempt = || {
        syscalls::filters(false)
            .is_ok_and(|filters| filters.iter().all(|filter| seccompiler::apply_filter(filter).is_ok()))
    };
    std::thread::Builder::new().spawn(attempt).is_ok_and(|thread| thread.join().unwrap_or(false))
});

/// What this kernel cannot keep a program from.
pub fn gaps() -> Vec<&'static str> {
    let demand = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let has_files = |abi: ABI| demand().handle_access(AccessFs::from_all(abi)).and_then(Ruleset::create).is_ok();
    let gaps = [
        (!has_files(ABI::V1), "reading and writing your files (Landlock, Linux 5.13)"),
        (has_files(ABI::V1) && !has_files(ABI::V3), "truncating your files (Linux 6.2)"),
        (
            demand().scope(Scope::Signal).and_then(Ruleset::create).is_err(),
            "signalling other processes (Landlock, Linux 6.12)",
        ),
        (!*HAS_SECCOMP, "using the network (seccomp)"),
    ];
    gaps.into_iter().filter(|&(is_gap, _)| is_gap).map(|(_, gap)| gap).collect()
}

/// A confinement that is ready to enter.
pub struct Cage {
    ruleset: RulesetCreated,
    filters: Vec<BpfProgram>,
}

impl Cage {
    /// A cage in which a program, or with `is_build` a compiler, may write in `folder`.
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
                .add_rules(path_beneath_rules([folder], own))
        };
        let filters = if *HAS_SECCOMP { syscalls::filters(is_build).map_err(io::Error::other)? } else { Vec::new() };
        Ok(Self { ruleset: ruleset().map_err(io::Error::other)?, filters })
    }

    /// Confines this process, and all that it starts, for good.
    pub fn enter(&self) -> io::Result<()> {
        // Only root may lower the bounding set, and only root has anything to lose there.
        CapabilitySet::all().iter().try_for_each(remove_capability_from_bounding_set).ok();
        let none = CapabilitySet::empty();
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
        // This also rules out new privileges, so neither root's exec nor a set-user-ID program regains any.
        self.ruleset.try_clone()?.restrict_self().map_err(io::Error::other)?;
        self.filters.iter().try_for_each(|filter| seccompiler::apply_filter(filter).map_err(io::Error::other))
    }
}

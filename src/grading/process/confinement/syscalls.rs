//! Seccomp filters for the system calls that Landlock does not cover, and that would reach outside a run.

use std::collections::BTreeMap;

use libc::c_long;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

/// These fail, as if the kernel had no such call.
const REFUSED: &[c_long] = &[
    // The network, and io_uring, which could open sockets without calling `socket`.
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    // Things that outlive a run, or that runs would share.
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    // Other processes, and the kernel's log.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_perf_event_open,
    libc::SYS_bpf,
    libc::SYS_syslog,
    libc::SYS_ioprio_set,
    // A new namespace would bring capabilities. A filter cannot read the flags of `clone3`, and libc falls back on `clone`.
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_clone3,
    // A file's extended attributes. The numbers are `setxattrat`, `removexattrat` and `file_setattr` on every processor.
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    463,
    466,
    469,
];

/// These are refused unless their first argument is 0, which is the caller itself.
const ONLY_ON_ITSELF: &[c_long] = &[libc::SYS_prlimit64, libc::SYS_sched_setaffinity, libc::SYS_sched_setattr];

/// These succeed and do nothing, in a build too. They could slow another process, and Mono aborts if they fail on its threads.
const ALWAYS_IGNORED: &[c_long] = &[libc::SYS_sched_setscheduler, libc::SYS_sched_setparam];

/// These succeed and do nothing in a run, since a correct program may make them in passing, as when it copies a file.
/// In a build they work as usual.
const IGNORED: &[c_long] = &[
    // Landlock would let a program change the mode, owner and times of any file of its user's. 452 is `fchmodat2`.
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    452,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
    // A run stays one process group, so that one signal ends it however fast it forks.
    libc::SYS_setsid,
    libc::SYS_setpriority,
];

/// `FS_IOC_FSSETXATTR`, which sets a file's flags as `FS_IOC_SETFLAGS` does.
const SET_FILE_FLAGS: u64 = 0x401c_5820;

/// The filters of a run, or with `is_build` of a build. A build may use `setpgid` and the [`IGNORED`] calls, because a
/// compiler runs none of the submission's code, and has to make its output executable.
///
/// The launcher is under the same filters as its runs, and has to give each run its own process group. So `setpgid`
/// works for a caller that passes the `password` as an unused third argument, and does nothing for any other. A program
/// cannot learn the password, because it can read neither the filter nor the launcher's memory.
pub fn filters(is_build: bool, password: u64) -> Result<Vec<BpfProgram>, BackendError> {
    let when = |argument: u8, test: SeccompCmpOp, value: u64| {
        SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?])
    };
    let always = |calls: &[c_long]| calls.iter().map(|&call| (call, Vec::new())).collect::<BTreeMap<_, _>>();
    let mut refused = always(REFUSED);
    for &call in ONLY_ON_ITSELF {
        refused.insert(call, vec![when(0, Ne, 0)?]);
    }
    let new_user = libc::CLONE_NEWUSER as u64;
    refused.insert(libc::SYS_clone, vec![when(0, MaskedEq(new_user), new_user)?]);
    refused.insert(libc::SYS_ioctl, vec![when(1, Eq, libc::FS_IOC_SETFLAGS as _)?, when(1, Eq, SET_FILE_FLAGS)?]);
    // `socketpair` is refused for all but Unix sockets that are not datagram sockets. A datagram socket could send to
    // any named socket, even as one of a pair. A raw Unix socket is a datagram socket too.
    let kinds = [libc::SOCK_DGRAM, libc::SOCK_RAW].map(|kind| when(1, MaskedEq(0xf), kind as u64));
    refused.insert(
        libc::SYS_socketpair,
        kinds.into_iter().chain([when(0, Ne, libc::AF_UNIX as u64)]).collect::<Result<_, _>>()?,
    );

    let compile = |rules, errno: i32| {
        let processor = std::env::consts::ARCH.try_into()?;
        BpfProgram::try_from(SeccompFilter::new(
            rules,
            SeccompAction::Allow,
            SeccompAction::Errno(errno as u32),
            processor,
        )?)
    };
    let mut ignored = always(ALWAYS_IGNORED);
    if !is_build {
        ignored.extend(always(IGNORED));
        let lacks_password = SeccompCondition::new(2, SeccompCmpArgLen::Qword, Ne, password)?;
        ignored.insert(libc::SYS_setpgid, vec![SeccompRule::new(vec![lacks_password])?]);
    }
    Ok(vec![[&refuse_x32()[..], &compile(refused, libc::ENOSYS)?].concat(), compile(ignored, 0)?])
}

/// BPF instructions that refuse the calls of the x32 ABI. x86-64 offers every call again under a number with bit 30
/// set, which the lists above would not match.
fn refuse_x32() -> [sock_filter; 3] {
    let step = |code: u32, k: u32, jf: u8| sock_filter { code: code as u16, jt: 0, jf, k };
    [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1 << 30, 1),
        step(libc::BPF_RET | libc::BPF_K, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32, 0),
    ]
}

// A library for LD_PRELOAD, under which the kernel seems to have Landlock's first version and no seccomp.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <sys/syscall.h>

enum { LANDLOCK_CREATE_RULESET = 444, ASK_FOR_VERSION = 1 };

long syscall(long number, long a, long b, long c, long d, long e, long f) {
    if (number == LANDLOCK_CREATE_RULESET && (int)c == ASK_FOR_VERSION) return 1;
    if (number == SYS_seccomp) return errno = ENOSYS, -1;
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return real(number, a, b, c, d, e, f);
}

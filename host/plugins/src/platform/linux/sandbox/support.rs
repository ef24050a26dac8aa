//! Whether this machine can confine a process at all.

use super::checked;
use crate::Error;
use crate::platform::linux::files::has_proc;

/// Fails with the cause and the ways out, if the machine lacks something that every worker needs.
pub(crate) fn check_support() -> Result<(), Error> {
    const ASK_FOR_VERSION: libc::c_uint = 1;
    if !has_proc() {
        return Err(Error::Confinement("/proc is not mounted; mount it".into()));
    }
    // SAFETY: with this flag the call takes no memory.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_FOR_VERSION)
    };
    let Err(error) = checked(version) else { return Ok(()) };
    let cause = match error.raw_os_error() {
        Some(libc::ENOSYS) => {
            "the kernel has no Landlock, like Linux before 5.13, RHEL 9 before 9.6 and gVisor; use \
             a kernel that has it, if need be in a virtual machine"
        }
        Some(libc::EOPNOTSUPP) => {
            "Landlock is off at boot; add `landlock` to the kernel's `lsm=` option and restart"
        }
        Some(libc::EPERM | libc::EACCES) => {
            "a container or a service manager forbids Landlock; let its seccomp profile allow the \
             `landlock_*` system calls"
        }
        _ => return Err(Error::host("Landlock cannot be asked for", &error)),
    };
    Err(Error::Confinement(cause.into()))
}

"""Everything that differs between operating systems. Only Linux and macOS are supported so far."""

import fcntl
import os
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

SETTLE_SECONDS = 0.15 if sys.platform == "linux" else 0.4
"""How long a dropped file must be left alone. Only Linux can also tell whether it is still open."""

_PIPE_BYTES = 64 * 1024
_SIGKILL = 9
"""POSIX fixes the number, and the `signal` module is slow to import."""
_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb")


def flush_to_disk(descriptor: int) -> None:
    """Wait until a file's content would survive a power cut."""
    if sys.platform == "darwin":  # There, `fsync` only reaches the drive's cache.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError:  # Network file systems refuse it.
            os.fsync(descriptor)
    else:
        os.fsync(descriptor)


def is_open_for_writing(descriptor: int) -> bool:
    """Whether any process is still writing a file. Linux refuses a read lease on such a file."""
    if sys.platform != "linux":
        return False
    import signal

    try:
        # A writer that arrives during the lease raises a signal, so choose one that is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except BlockingIOError:
        return not _is_on_network(descriptor)
    except OSError:  # It is somebody else's file, or the file system has no leases.
        return False
    return False


def _is_on_network(descriptor: int) -> bool:
    """NFS and SMB refuse leases whether or not a file is open."""
    device = os.fstat(descriptor).st_dev
    number = f"{os.major(device)}:{os.minor(device)}"
    mounts = Path("/proc/self/mountinfo")
    if not mounts.exists():
        return False
    return any(
        line.split()[2] == number and line.partition(" - ")[2].startswith(_NETWORK_FILE_SYSTEMS)
        for line in mounts.read_text(errors="replace").splitlines()
    )


def is_readable_by_others(mode: int) -> bool:
    return bool(mode & 0o077)


def start_detached(command: Sequence[str], lock: int) -> bool:
    """Start a process that outlives this one, unless another holds the lock on the file `lock`.

    The lock is taken here and handed over as the process's standard input, so a burst of callers
    starts only one. Its output goes nowhere, as an agent waits until a hook's pipes are closed.
    """
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    streams = [
        (os.POSIX_SPAWN_DUP2, lock, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    # A process group of its own keeps it clear of the signals that end the agent. `setsid` would
    # too, but many builds of Python lack it here, and `subprocess` is slow for a hook to import.
    os.posix_spawn(command[0], list(command), os.environ, file_actions=streams, setpgroup=0)
    return True


class BackgroundCommand:
    """A command that runs while a hook goes on. `subprocess` is slow for a hook to import."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        """Raises OSError if it cannot be started."""
        self._pipe, writing_end = os.pipe()
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, writing_end, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        try:
            self._id = os.posix_spawnp(command[0], list(command), environment, file_actions=streams)
        except OSError:
            os.close(self._pipe)
            raise
        finally:
            os.close(writing_end)

    def finish(self, timeout: float) -> bytes:
        """What it has printed when it ends, or when the time is up and it is killed."""
        import select

        deadline = time.monotonic() + timeout
        printed = []
        while True:
            remaining = deadline - time.monotonic()
            if remaining <= 0 or not select.select([self._pipe], [], [], remaining)[0]:
                os.kill(self._id, _SIGKILL)
                break
            if not (chunk := os.read(self._pipe, _PIPE_BYTES)):
                break
            printed.append(chunk)
        os.close(self._pipe)
        with suppress(ChildProcessError):  # Our parent may have left SIGCHLD ignored.
            os.waitpid(self._id, 0)
        return b"".join(printed)


def wait_for_lock(descriptor: int) -> None:
    """Sleep until no other process holds the lock on a file. Closing the file gives it up."""
    fcntl.flock(descriptor, fcntl.LOCK_EX)


def become_background_process(max_seconds: int) -> None:
    """For a process that `start_detached` began: run at a low priority, and not for ever."""
    import signal

    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    os.closerange(3, 256)  # Whatever the agent left open to its hook.
    os.nice(10)
    signal.alarm(max_seconds)


def release_detached_lock() -> None:
    """Let `start_detached` start another process, although this one is still running."""
    os.close(0)
    os.open(os.devnull, os.O_RDONLY)


def release_free_memory() -> None:
    """The GNU C library keeps what a large write has freed, for each thread, until it is asked."""
    import ctypes

    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def return_large_buffers_when_freed() -> None:
    """Keep them out of each thread's heap, whose end `release_free_memory` cannot shorten."""
    import ctypes

    mmap_threshold_option = -3  # M_MMAP_THRESHOLD in malloc.h
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(mmap_threshold_option, 2**20)


def kill_process_group(leader: int) -> None:
    """End a process that was started in a new session, with all its children."""
    os.killpg(leader, _SIGKILL)


def split_command(line: str) -> list[str]:
    """The words of a command line. Raises ValueError for an unclosed quote."""
    import shlex

    return shlex.split(line)


def never_failing_command(words: Sequence[str]) -> str:
    """A shell command line that exits with 0 even if its program is gone."""
    import shlex

    return f"{shlex.join(words)} || true"

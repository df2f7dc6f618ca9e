"""Failures that a user can act on. Each message is fit to show as it stands."""


class CuratorError(Exception):
    """Front ends show these as a message. Any other exception is a bug."""


class InputError(CuratorError):
    """A file, a setting or a typed value cannot be understood."""


class RefusedError(CuratorError):
    """The request is clear, but the rules or the present state do not allow it."""


class ChangedError(RefusedError):
    """A memory is no longer as it was shown."""


class StoreError(CuratorError):
    """The store cannot be opened, and has been left as it was."""


class WriteError(CuratorError):
    """A file could not be written."""


class BusyError(WriteError):
    """Another process holds a lock that is needed."""


class GitError(CuratorError):
    """Git failed, so its answer is not known. That is different from git saying no."""


class GitTimeoutError(GitError):
    """Git did not answer in time."""


def cause(error: OSError) -> str:
    """The system's own words for a failure, ready to follow a colon."""
    words = error.strerror or str(error)
    return words[:1].lower() + words[1:]

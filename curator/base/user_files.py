"""Files that belong to the user, in which we change only our own part."""

import os
import stat
from dataclasses import dataclass
from difflib import unified_diff
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from curator.base import files, log, platform
from curator.base.decoding import encoding_for_writing, is_wide
from curator.base.errors import ChangedError, InputError, WriteError, cause

_LARGEST = 64 * 1024 * 1024


@dataclass(frozen=True)
class UserFile:
    """A file as it was read. Writing its own text back gives the same bytes, whatever they are."""

    path: Path
    content: bytes | None

    @property
    def exists(self) -> bool:
        return self.content is not None

    @property
    def text(self) -> str:
        mark, encoding, errors = self._encoding
        return (self.content or b"")[len(mark) :].decode(encoding, errors)

    def encoded(self, text: str) -> bytes:
        mark, encoding, errors = self._encoding
        return mark + text.encode(encoding, errors)

    def write(self, text: str, new_mode: int = 0o600) -> None:
        self.write_bytes(self.encoded(text), new_mode)

    def write_bytes(self, content: bytes, new_mode: int = 0o600) -> None:
        """Replace it whole. Links to it, hard or symbolic, and its permissions stay as they are."""
        target = Path(os.path.realpath(self.path))
        temporary = target.with_name(f".{target.name}.{os.getpid()}{files.STAGED_SUFFIX}")
        with files.writing(self.path):
            mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
            self.check_writable()
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                first_mode = new_mode if mode is None else 0o600
                with open(temporary, "wb", opener=lambda p, f: os.open(p, f, first_mode)) as file:
                    file.write(content)
                    file.flush()
                    platform.flush_to_disk(file.fileno())
                if mode is not None:
                    temporary.chmod(mode)
                self._check_unchanged()
                if mode is not None and target.stat().st_nlink > 1:
                    self._overwrite(target, temporary)
                else:
                    temporary.replace(target)
            finally:
                with log.ignoring(OSError, because="the first failure is the one to report"):
                    temporary.unlink(missing_ok=True)

    def check_writable(self) -> None:
        """Renaming would get past a read-only file, which its owner did not intend."""
        with files.writing(self.path):
            if self.path.exists() and not self.path.stat().st_mode & stat.S_IWUSR:
                raise WriteError(f"Could not write {self.path}: it is read-only.")

    def remove(self, up_to: Path | None = None) -> None:
        """Delete it, and with `up_to` any folders below that one which this leaves empty."""
        with files.writing(self.path):
            self._check_unchanged()
            self.path.unlink(missing_ok=True)
        folder = self.path.parent
        with log.ignoring(OSError, because="a folder that holds something else stays"):
            while up_to and folder != up_to and folder.is_relative_to(up_to):
                folder.rmdir()
                folder = folder.parent

    def _overwrite(self, target: Path, staged: Path) -> None:
        """Renaming would part a file from its hard links. After a crash, `staged` has the text."""
        with target.open("r+b") as file:
            file.write(staged.read_bytes())
            file.truncate()
            platform.flush_to_disk(file.fileno())

    def _check_unchanged(self) -> None:
        if files.read_if_present(self.path) != self.content:
            raise ChangedError(f"{self.path} was changed meanwhile, so it was left as it is.")

    @cached_property
    def _encoding(self) -> tuple[bytes, str, str]:
        """The byte order mark, the codec, and the error handler that keeps undecodable bytes.

        A file in a legacy code page is treated as UTF-8. Its own bytes pass through unchanged, and
        our part can hold any character, in the encoding that agents read.
        """
        content = self.content or b""
        encoding, errors = encoding_for_writing(content), "surrogatepass"
        if not is_wide(encoding) or len(content) % len(" ".encode(encoding)):
            encoding, errors = "utf-8", "surrogateescape"
        mark = "\ufeff".encode(encoding)
        return (mark if content.startswith(mark) else b""), encoding, errors


def read(path: Path, largest: int = _LARGEST) -> UserFile:
    try:
        if path.exists() and not (path.is_file() and path.stat().st_size <= largest):
            raise InputError(f"{path} is too large, or is not a plain file.")
        return UserFile(path, files.read_if_present(path))
    except OSError as error:
        raise InputError(f"Could not read {path}: {cause(error)}.") from None


class Rewrite(NamedTuple):
    """A change to a file that has been planned."""

    file: UserFile
    text: str | None
    """None if the file is to go."""
    overwritten: str = ""
    """What our part of the file holds now. Hand edits in it must be rescued first."""

    @property
    def is_needed(self) -> bool:
        return self.text != (self.file.text if self.file.exists else None)

    def difference(self) -> list[str]:
        """The lines that would change, as `diff` shows them below the file's name."""
        texts = (self.file.text, self.text or "")
        before, after = (text.encode(errors="replace").decode().splitlines() for text in texts)
        return list(unified_diff(before, after, lineterm="", n=0))[2:]

    def apply(self, root: Path) -> None:
        if self.text is None:
            self.file.remove(up_to=root)
        else:
            self.file.write(self.text, new_mode=0o666)

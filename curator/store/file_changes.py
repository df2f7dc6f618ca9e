"""What a step of history changed in the user's own files, kept so that it can be taken back.

Only the lines that differ are kept. They cannot be masked, as undo must give back the very bytes.
So if they hold a secret they are kept outside the home, which then only notes where.
"""

import hashlib
import os
import stat
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from pydantic import ValidationError

from curator.base import files, hashing, log, user_files
from curator.base.decoding import exact_encoding
from curator.base.errors import ChangedError
from curator.base.home import abbreviate
from curator.base.user_files import UserFile
from curator.memory.base import Model
from curator.memory.traversal import TextRewriter


class Hunk(Model):
    """Some lines of one version of a file, from `start` up to `end`, counted from 0."""

    start: int
    end: int
    text: str


class Version(Model):
    digest: str | None
    """None if the file does not exist."""
    passages: tuple[Hunk, ...]
    """Where it differs from the other version. Both have the same number of these."""

    def rewritten(self, rewrite: TextRewriter) -> "Version":
        passages = tuple(each.replace(text=rewrite(each.text)) for each in self.passages)
        return self.replace(passages=passages)


class FileChange(Model):
    path: str
    encoding: str
    mode: int
    """The permissions to create it with."""
    new_folders: int
    """How many folders above it were created for it."""
    before: Version
    after: Version

    @classmethod
    def of(cls, file: UserFile, content: bytes | None) -> "FileChange":
        """The change from a file as it was read to `content`. None deletes it."""
        encoding = exact_encoding(file.content or b"", content or b"") or "latin-1"
        old, new = _lines(file.content, encoding), _lines(content, encoding)
        before, after = [], []
        for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            if tag != "equal":
                before.append(_passage(old, start, end))
                after.append(_passage(new, new_start, new_end))
        return cls(
            path=str(file.path),
            encoding=encoding,
            mode=stat.S_IMODE(file.path.stat().st_mode) if file.path.exists() else 0o666,
            new_folders=sum(not folder.exists() for folder in file.path.parents),
            before=Version(digest=_digest(file.content), passages=tuple(before)),
            after=Version(digest=_digest(content), passages=tuple(after)),
        )

    def reversed(self) -> "FileChange":
        return self.replace(before=self.after, after=self.before)

    def rewritten(self, rewrite: TextRewriter) -> "FileChange":
        before, after = self.before.rewritten(rewrite), self.after.rewritten(rewrite)
        return self.replace(path=rewrite(self.path), before=before, after=after)

    def write(self, file: UserFile) -> None:
        """`file` is the version before."""
        if self.after.digest is None:
            file.remove(up_to=file.path.parents[self.new_folders])
            return
        lines = _lines(file.content, self.encoding)
        for old, new in reversed(list(zip(self.before.passages, self.after.passages, strict=True))):
            lines[old.start : old.end] = [new.text]
        file.write_bytes("".join(lines).encode(self.encoding), self.mode)


class FileChanges(Model):
    """All that one step of history changed. Files that gain text come before those that lose it."""

    files: tuple[FileChange, ...]

    def reversed(self) -> "FileChanges":
        return FileChanges(files=tuple(change.reversed() for change in self.files[::-1]))

    def rewritten(self, rewrite: TextRewriter) -> "FileChanges":
        return FileChanges(files=tuple(change.rewritten(rewrite) for change in self.files))

    def write(self) -> None:
        """Change every file, or none if somebody else has changed one.

        A file that is as it should be is passed over, so an interrupted write can be repeated.
        """
        due = []
        for change in self.files:
            file = user_files.read(Path(change.path))
            if _digest(file.content) == change.after.digest:
                continue
            if _digest(file.content) != change.before.digest:
                raise ChangedError(f"{abbreviate(change.path)} has changed since.")
            file.check_writable()
            due.append((change, file))
        for change, file in due:
            change.write(file)


class FileChangeLog:
    """One file for each step of history, named by that step's number."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def file(self, number: int, changes: FileChanges) -> dict[Path, bytes]:
        """The file to write for a step's changes."""
        return {self.path(number): changes.model_dump_json(indent=2).encode()}

    def path(self, number: int) -> Path:
        elsewhere = files.read_if_present(self._pointer(number))
        return Path(os.fsdecode(elsewhere)) if elsewhere else self._folder / f"{number}.json"

    def choose_place(self, number: int, outside: Path | None) -> None:
        """Have a step's changes kept in a folder outside the home, or else in the home."""
        pointer = self._pointer(number)
        if outside:
            name = f".memcurator-undo-{hashing.digest(pointer)}.json"
            files.replace({pointer: os.fsencode(outside / name)})
        else:
            with files.writing(pointer):
                pointer.unlink(missing_ok=True)  # From a step of this number that failed.

    def _pointer(self, number: int) -> Path:
        return self._folder / f"{number}.path"

    def of(self, number: int) -> FileChanges | None:
        with log.ignoring(OSError, ValidationError, because="the caller reports it as missing"):
            return FileChanges.model_validate_json(self.path(number).read_bytes())
        return None

    def all(self) -> Iterator[tuple[int, FileChanges]]:
        numbers = {int(path.stem) for path in self._folder.glob("*") if path.stem.isdecimal()}
        for number in sorted(numbers):
            if changes := self.of(number):
                yield number, changes


def _lines(content: bytes | None, encoding: str) -> list[str]:
    return (content or b"").decode(encoding).splitlines(keepends=True)


def _passage(lines: Sequence[str], start: int, end: int) -> Hunk:
    return Hunk(start=start, end=end, text="".join(lines[start:end]))


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()

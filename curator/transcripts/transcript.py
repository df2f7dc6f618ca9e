"""A session's transcript, and how one is read from a file in any of the known formats."""

import io
import itertools
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, ClassVar

from curator.base import files
from curator.base.decoding import encoding_of, is_wide
from curator.base.errors import InputError, cause
from curator.base.words import MASKED
from curator.guard import prose_secrets
from curator.transcripts import plain, records
from curator.transcripts.gaps import Gaps
from curator.transcripts.reader import Reader
from curator.transcripts.turn import Record, Role, Session, Turn

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_BUFFER = 1024 * 1024
_HEAD_BYTES = 64 * 1024
_RECORDS_TO_RECOGNISE = 200
_MAX_REPLY_CHARACTERS = 160
_MAX_SECRETS = 20


class Transcript(ABC):
    """One session. It can be read any number of times, and memory use does not grow with its size.

    A session that is not a file of its own, such as rows in a database, has a made-up `path` that
    its agent's `TranscriptSource.open` recognises.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.session = Session()

    @abstractmethod
    def stamp(self) -> files.Stamp | None:
        """Its size and modification time, which change when it does. None if it does not exist."""

    @abstractmethod
    def read(self) -> Iterator[Turn]:
        """Its turns as they are stored. Fills in `session`. Raises InputError if it cannot."""

    def turns(self) -> Iterator[Turn]:
        """Its turns, numbered from 1. Raises InputError if it cannot be read."""
        self.session.gaps = Gaps()
        try:
            for number, turn in enumerate(_mask_answered_secrets(self._valid_turns()), 1):
                turn.number = number
                yield turn
        finally:
            _keep_only_text(self.session)

    def _valid_turns(self) -> Iterator[Turn]:
        """Those that have text. A changed format may have given them values of other types."""
        for turn in self.read():
            if not isinstance(turn.at, str):
                turn.at = None
            if not (isinstance(turn.text, str) and isinstance(turn.output, str)):
                self.session.gaps.add_changed(turn.role.value)
            elif turn.text:
                yield turn


class TranscriptSource(ABC):
    """Where one agent keeps its sessions."""

    reader: ClassVar[type[Reader] | None] = None
    """Reads its format, if each session is a file of JSON records."""

    @abstractmethod
    def paths(self) -> Iterable[Path]:
        """The path of each session that its user has had."""

    def open(self, path: Path) -> Transcript | None:
        """For an agent whose sessions are not files: the session, if `path` is one of its own."""
        return None

    def stamps(self) -> Iterator[tuple[Path, files.Stamp]]:
        """Each session's path, with the stamp that its transcript has."""
        for path in self.paths():
            transcript = self.open(path)
            if stamp := transcript.stamp() if transcript else files.stamp(path):
                yield path, stamp

    def name_of(self, path: Path) -> str:
        """The part of a session's path that has its id."""
        return path.name.partition(".json")[0]


class TranscriptFile(Transcript):
    """JSON records that one of `readers` recognises, or a chat pasted as text."""

    def __init__(self, source: Path | IO[bytes], readers: Sequence[type[Reader]]) -> None:
        super().__init__(source if isinstance(source, Path) else None)
        self._source = source
        self._readers: list[type[Reader]] = [*readers, plain.MessageListReader]

    def stamp(self) -> files.Stamp | None:
        return files.stamp(self.path) if self.path else None

    def read(self) -> Iterator[Turn]:
        try:
            yield from self._read()
        except EOFError:
            return  # A compressed file that was cut off.
        except zstd.ZstdError:
            raise InputError("is a damaged zstd file") from None
        except OSError as error:
            raise InputError(f"cannot be opened: {cause(error)}") from None

    def _read(self) -> Iterator[Turn]:
        with self._open() as stream:
            start = stream.read1(_HEAD_BYTES)
        encoding = encoding_of(start)
        if start.isascii() and not is_wide(encoding):
            encoding = "utf-8"  # Such a start says nothing about the rest, and agents write UTF-8.
        head = start.decode(encoding, "replace")
        if not head.strip():
            return
        with self._open() as stream:
            if records.is_json(head):
                gaps = self.session.gaps
                yield from self._from_records(records.read(stream, head, encoding, gaps), gaps)
            elif plain.is_chat(head):
                text = io.TextIOWrapper(stream, encoding, errors="replace")
                yield from plain.read_chat(iter(lambda: text.readline(records.LONGEST_RECORD), ""))
            else:
                raise self._unknown_format()

    def _from_records(self, stream: Iterator[Record], gaps: Gaps) -> Iterator[Turn]:
        first_records: list[Record] = []
        for record in itertools.islice(stream, _RECORDS_TO_RECOGNISE):
            first_records.append(record)
            matching = [reader for reader in self._readers if reader.recognises(record)]
            if matching:
                break
        else:
            if not all("sessionId" in record for record in first_records):
                raise self._unknown_format()
            # Either the session has only begun, or its format has changed.
            for record in itertools.chain(first_records, stream):
                gaps.add_unknown(record.get("type"), record)
            return
        reader = min(matching, key=lambda each: each.recognises_broadly)
        self.session = Session(reader.agent, gaps=gaps)
        yield from reader(self.session, self.path).read(itertools.chain(first_records, stream))

    def _unknown_format(self) -> InputError:
        formats = ", ".join(reader.format_name for reader in self._readers)
        return InputError(
            f"is not a transcript that we know: {formats}, "
            'or text with "User:" and "Assistant:" lines'
        )

    @contextmanager
    def _open(self) -> Iterator[Any]:
        stream: Any
        with ExitStack() as stack:
            if isinstance(self._source, Path):
                if self._source.exists() and not self._source.is_file():
                    raise InputError("is not a regular file")
                stream = stack.enter_context(self._source.open("rb", buffering=_BUFFER))
            else:
                stream = stack.enter_context(os.fdopen(os.dup(self._source.fileno()), "rb"))
                stream.seek(0)
            if stream.peek(4).startswith(_ZSTD_MAGIC):
                stream = stack.enter_context(zstd.ZstdFile(stream))
            yield stream


def _keep_only_text(session: Session) -> None:
    for name in ("id", "cwd", "branch", "commit", "provider", "model"):
        if not isinstance(getattr(session, name), str):
            setattr(session, name, None)


def _mask_answered_secrets(turns: Iterable[Turn]) -> Iterator[Turn]:
    """Mask a secret that the user gave as a bare answer, which only the question gives away."""
    question = ""
    told: list[str] = []
    for turn in turns:
        if turn.role is Role.AGENT:
            question = turn.text
        elif turn.role is Role.USER and question:
            if len(turn.text) <= _MAX_REPLY_CHARACTERS:
                told = [*told, *prose_secrets.in_reply(question, turn.text)][-_MAX_SECRETS:]
            question = ""
        for secret in told:
            turn.text = turn.text.replace(secret, MASKED)
            turn.output = turn.output.replace(secret, MASKED)
        yield turn

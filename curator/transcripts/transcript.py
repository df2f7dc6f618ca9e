"""Opens a transcript, whichever of the formats it is in."""

import io
import itertools
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from curator.agents.claude.transcripts import ClaudeReader
from curator.agents.codex.transcripts import CodexReader
from curator.agents.gemini.transcripts import GeminiReader
from curator.base.decoding import encoding_of
from curator.base.errors import InputError, cause
from curator.base.words import MASKED
from curator.guard import prose
from curator.transcripts import plain, records
from curator.transcripts.reader import Reader
from curator.transcripts.turn import Record, Role, Session, Turn

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

READERS: tuple[type[Reader], ...] = (
    CodexReader,
    ClaudeReader,
    GeminiReader,
    plain.MessageListReader,
)

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_BUFFER = 1024 * 1024
_HEAD_BYTES = 64 * 1024
_RECORDS_TO_RECOGNISE = 200
_UNKNOWN = (
    "is not a transcript that we know: Claude Code, Codex, Gemini CLI, a JSON list of messages, "
    'or text with "User:" and "Assistant:" lines'
)


class Transcript:
    """Can be read any number of times. Memory use does not grow with its size."""

    def __init__(self, source: Path | IO[bytes]) -> None:
        self._source = source
        self.path = source if isinstance(source, Path) else None
        self.session = Session()

    def turns(self) -> Iterator[Turn]:
        """Numbered from 1. Raises InputError if the file cannot be opened or is no transcript."""
        try:
            for number, turn in enumerate(without_told_secrets(filter(_is_sound, self._read())), 1):
                turn.number = number
                yield turn
        except EOFError:
            return  # A compressed file that was cut off.
        except zstd.ZstdError:
            raise InputError("is a damaged zstd file") from None
        except OSError as error:
            raise InputError(f"cannot be opened: {cause(error)}") from None
        finally:
            _keep_only_text(self.session)

    def _read(self) -> Iterator[Turn]:
        with self._open() as stream:
            start = stream.read1(_HEAD_BYTES)
        encoding = encoding_of(start)
        head = start.decode(encoding, "replace")
        if not head.strip():
            return
        with self._open() as stream:
            if records.is_json(head):
                yield from self._from_records(records.read(stream, head, encoding))
            elif plain.is_chat(head):
                text = io.TextIOWrapper(stream, encoding, errors="replace")
                yield from plain.read_chat(iter(lambda: text.readline(records.LONGEST_RECORD), ""))
            else:
                raise InputError(_UNKNOWN)

    def _from_records(self, stream: Iterator[Record]) -> Iterator[Turn]:
        first: list[Record] = []
        for record in itertools.islice(stream, _RECORDS_TO_RECOGNISE):
            first.append(record)
            if kind := next((kind for kind in READERS if kind.recognises(record)), None):
                break
        else:
            if first and not all("sessionId" in record for record in first):
                raise InputError(_UNKNOWN)
            return  # A session that has only just begun.
        self.session = Session(kind.agent)
        reader = kind(self.session, self.path)
        for record in itertools.chain(first, stream):
            try:
                yield from reader.feed(record)
            except (KeyError, TypeError, AttributeError, ValueError, IndexError):
                continue  # The formats are internal to the agents, and change without notice.
        yield from reader.finish()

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


def _is_sound(turn: Turn) -> bool:
    """Whether a changed format has left it with values of the right types."""
    if not isinstance(turn.at, str):
        turn.at = None
    return isinstance(turn.text, str) and isinstance(turn.output, str) and bool(turn.text)


def _keep_only_text(session: Session) -> None:
    for name in ("id", "cwd", "branch", "commit"):
        if not isinstance(getattr(session, name), str):
            setattr(session, name, None)


_LONGEST_REPLY = 160
_MOST_REMEMBERED = 20


def without_told_secrets(turns: Iterable[Turn]) -> Iterator[Turn]:
    question = ""
    told: list[str] = []
    for turn in turns:
        if turn.role is Role.AGENT:
            question = turn.text
        elif turn.role is Role.USER and question:
            if len(turn.text) <= _LONGEST_REPLY:
                told = [*told, *prose.in_reply(question, turn.text)][-_MOST_REMEMBERED:]
            question = ""
        for secret in told:
            turn.text = turn.text.replace(secret, MASKED)
            turn.output = turn.output.replace(secret, MASKED)
        yield turn

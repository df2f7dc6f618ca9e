"""Reading from and writing to the user. Data goes to stdout, and messages to stderr."""

import io
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
import orjson

from curator.base.decoding import decode
from curator.base.errors import InputError, RefusedError
from curator.guard import hidden
from curator.memory.text import normalise

_MAX_STDIN_BYTES = 1024 * 1024
_WIDTH_WITHOUT_TERMINAL = 300
_CODE = re.compile(r"`[^`]*`")
_UNBREAKABLE_SPACE = "\0"


def allow_unicode_output() -> None:
    """Write UTF-8 where the locale claims to be ASCII, and never fail on a character."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = "utf-8" if stream.encoding in ("ascii", "ANSI_X3.4-1968") else None
            stream.reconfigure(encoding=encoding, errors="replace")


def argument(text: str) -> str:
    """Text from the command line, read as UTF-8 even where the locale claims to be ASCII."""
    if not text.isprintable():
        text = os.fsencode(text).decode(errors="replace")
    return normalise(text)


def argument_or_stdin(text: str) -> str:
    return read_stdin() if text == "-" else argument(text)


def read_stdin() -> str:
    try:
        return decode(sys.stdin.buffer.read(_MAX_STDIN_BYTES) if sys.stdin else b"")
    except InputError as error:
        raise InputError(f"Standard input {error}.") from None


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def width() -> int:
    """The columns that a line of data may fill."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_WITHOUT_TERMINAL


def screenful(lines_each: int) -> int | None:
    """How many entries of this height fit the terminal. None if the data goes elsewhere."""
    if not sys.stdout.isatty():
        return None
    return max(1, shutil.get_terminal_size().lines // lines_each)


def has_consent() -> bool:
    """Whether `--yes` was given."""
    return bool(click.get_current_context().meta.get("memcurator.yes"))


def consent(question: str) -> None:
    """Go on only if the user agrees, now or with `--yes`."""
    if has_consent():
        return
    if not has_terminal():
        raise RefusedError(f"{question} Add --yes to go ahead. Nothing was changed.")
    if not click.confirm(hidden.visible(question), err=True):
        raise RefusedError("Nothing was changed.")


def can_ask() -> bool:
    """Whether to put a question that `--yes` must not answer."""
    return has_terminal() and not has_consent()


@contextmanager
def progress(label: str, length: int, is_slow: bool = True) -> Iterator[Callable[[int], None]]:
    """Show a progress bar, on a terminal only. Yields the function that advances it."""
    is_hidden = not (is_slow and sys.stderr.isatty())
    # A width of 0 fits the bar to the terminal.
    with click.progressbar(
        length=length, label=label, width=0, file=sys.stderr, hidden=is_hidden
    ) as bar:
        yield bar.update


def show(data: str) -> None:
    """Print data, to stdout."""
    click.echo(hidden.visible(data))


def show_json(data: object) -> None:
    text = orjson.dumps(data, option=orjson.OPT_INDENT_2).decode()
    click.echo(hidden.escaped_for_json(text).encode())


def say(message: str) -> None:
    """Print a message, to stderr."""
    lines = hidden.visible(message).split("\n")
    if sys.stderr.isatty():
        lines = [_wrapped(line, indent=len(line) - len(line.lstrip(" "))) for line in lines]
    click.echo("\n".join(lines), err=True)


def show_wrapped(report: str, indent: int) -> None:
    """Print a report, to stdout. On a terminal, a line that does not fit goes on at `indent`."""
    for line in hidden.visible(report).split("\n"):
        click.echo(_wrapped(line, indent) if sys.stdout.isatty() else line)


def _wrapped(line: str, indent: int) -> str:
    """A line broken to the terminal's width. Paths and `commands` stay whole, to be copied."""
    joined = _CODE.sub(lambda code: code[0].replace(" ", _UNBREAKABLE_SPACE), line)
    filled = textwrap.fill(
        joined,
        shutil.get_terminal_size().columns,
        subsequent_indent=" " * indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return filled.replace(_UNBREAKABLE_SPACE, " ")

"""Finds the memories that a tool call sets off: by its command, its output or the files it writes.

`trigger_rows.py` makes the rows that are looked up here.
"""

import json
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from curator.base import globs
from curator.base.words import plain_words
from curator.recall.index_files import Effect
from curator.recall.notes import Note
from curator.recall.search_index import SearchIndex

_CHARACTERS_AT_EACH_END = 16_000
_SELECT = "SELECT id, pattern FROM triggers JOIN notes USING (row) WHERE"


def by_command(index: SearchIndex, line: str, effect: Effect | None = None) -> list[Note]:
    """The memories about a line's commands, or only those with some effect."""
    query = f"""{_SELECT} source = 'command' AND effect = ifnull(?, effect)
        AND instr(?, required_text) ORDER BY length(pattern) DESC"""
    rows = list(index.rows(query, effect, line))
    if not rows:
        return []  # Most commands end here, without the parser being loaded.
    from curator.formats.command_patterns import CommandLine

    command_line = CommandLine(line)
    ids = [memory_id for memory_id, pattern in rows if command_line.first_match(pattern)]
    return index.notes(dict.fromkeys(ids))


def by_output(index: SearchIndex, output: str) -> list[Note]:
    """The memories that quote an error in a command's output. The fullest quotation comes first."""
    if len(output) > 2 * _CHARACTERS_AT_EACH_END:
        output = f"{output[:_CHARACTERS_AT_EACH_END]}\n{output[-_CHARACTERS_AT_EACH_END:]}"
    if "\x1b" in output:
        output = re.sub(r"\x1b\[[\d;]*m", "", output)
    words = plain_words(output)
    query = f"{_SELECT} source = 'output' AND required_text IN (SELECT value FROM json_each(?))"
    rows = index.rows(query, json.dumps(list(set(words.split()))))
    longest_first = sorted(rows, key=lambda row: -len(row[1]))
    ids = [key for key, message in longest_first if _has_message(words, message)]
    return index.notes(dict.fromkeys(ids))


def has_file_rules(index: SearchIndex, effect: Effect) -> bool:
    return any(index.rows(f"{_SELECT} source = 'write' AND effect = ? LIMIT 1", effect))


def by_writes(index: SearchIndex, paths: Iterable[str], effect: Effect) -> list[Note]:
    """The rules against writing to some files. The paths may be absolute."""
    inside = list(filter(None, map(index.location.relative, paths)))
    rows = index.rows(f"{_SELECT} source = 'write' AND effect = ?", effect)
    ids = [key for key, pattern in rows if any(globs.matches(pattern, path) for path in inside)]
    return index.notes(dict.fromkeys(ids))


def _has_message(words: str, message: str) -> bool:
    if "*" in message:
        return fnmatchcase(f" {words} ", f"* {message} *")
    return f" {message} " in f" {words} "

"""Claims that the project's own program has a subcommand."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from curator.checks.claims.checker import Checker, Finding, Statement, dated
from curator.checks.file_roles import Role, is_source, role_of
from curator.checks.history import History
from curator.memory.concern import Cause

_NAME = r"(?P<name>[a-z][a-z0-9_-]*)"
_DECLARATIONS = [  # As click, typer, argparse, commander, yargs and cobra write them.
    re.compile(pattern)
    for pattern in (
        rf"""(?P<owner>\w*)\.(?:command|group|add_parser)\(\s*(?:name=)?["']{_NAME}""",
        rf"""(?P<owner>\w+)\.add_(?:typer|command)\(\s*[\w.]+,\s*(?:name=)?["']{_NAME}""",
        rf"@(?P<owner>\w+)\.(?:command|group)\(\)\s*(?:@.*\s+)*(?:async )?def {_NAME}",
        rf"""(?P<owner>)\bUse: +["`]{_NAME}""",
    )
]
_MAY_DECLARE = r"\.(command|group|add_parser|add_typer|add_command)\(|Use: "
_MAY_BE_NAMED = r"[Nn]ame ?[:=]|Command\(|super\("
_NAMED = re.compile(rf"""(?:{_MAY_BE_NAMED})\s*["']{_NAME}["']""")
_ABOUT_COMMANDS = re.compile(r"(?i)command|cmd|cli")
_SUBCOMMAND = re.compile(r"[a-z][a-z-]*[a-z]")
_MAX_DEPTH = 2


class _Use(NamedTuple):
    statement: Statement
    parent: str
    """The subcommand before it. Empty after the program's own name."""
    name: str
    command: str


class Subcommands(Checker):
    def prepare(self) -> None:
        self._missing: list[_Use] = []
        for statement in self.statements:
            for program, *arguments in statement.wording.commands:
                if _SUBCOMMAND.fullmatch(arguments[0]) and self._is_own(program):
                    self._note_missing(statement, program, arguments)

    def words_to_trace(self) -> Iterator[str]:
        for use in self._missing:
            yield from _spellings(use.name)

    def findings(self, history: History) -> Iterator[Finding]:
        for statement, parent, name, command in self._missing:
            lines = [line for word in _spellings(name) for line in history.lines.get(word, ())]
            for removal in history.since(lines, statement.earliest(name)):
                owners = _owners_by_name(removal.line_before + removal.line)[name]
                # If nothing is declared in that way any more, the program was rewritten.
                owners &= self._all_owners
                if role_of(removal.path) is Role.CODE and self._any_fits(owners, parent):
                    if name in self._named_otherwise or self._is_an_argument(name, removal.path):
                        break
                    words = f"The subcommand `{command}` was removed from {removal.path}"
                    yield statement, dated(history, Cause.NAME_GONE, name, words, removal.commit)
                    break

    def _is_an_argument(self, name: str, path: str) -> bool:
        """Whether the file that declared it now handles the word in some other way."""
        if name in self._declared or path not in self.tree.files:
            return False
        text = self.tree.read_text([path]).get(path, "")
        return f'"{name}"' in text or f"'{name}'" in text

    def _is_own(self, program: str) -> bool:
        name = program.rpartition("/")[2]
        is_folder = self.tree.paths.is_folder
        if any(is_folder(f"{parent}{name}") for parent in ("", "src/", "cmd/")):
            return True
        return any(name in manifest.programs for manifest in self.tree.manifests.values())

    def _note_missing(self, statement: Statement, program: str, arguments: list[str]) -> None:
        names = list(takewhile(_SUBCOMMAND.fullmatch, arguments[:_MAX_DEPTH]))
        for depth, (parent, name) in enumerate(pairwise(["", *names]), start=1):
            if not self._any_fits(self._declared.get(name, set()), parent):
                command = " ".join([program, *names[:depth]])
                self._missing.append(_Use(statement, parent, name, command))

    def _any_fits(self, owners: set[str], parent: str) -> bool:
        """Whether a subcommand of one of these may follow the parent.

        An owner is the variable that declares it: `cloud_app` owns the subcommands of `cloud`.
        """
        for owner in owners:
            groups = set(owner.lower().split("_")) & self._declared.keys()
            if not groups or parent in groups or (parent and parent.replace("-", "_") in owner):
                return True
        return False

    @cached_property
    def _declared(self) -> dict[str, set[str]]:
        """The owners of each subcommand that the code declares."""
        texts = self.tree.read_text(self.tree.files_matching(_MAY_DECLARE))
        return dict(_owners_by_name("\n".join(texts.values())))

    @cached_property
    def _named_otherwise(self) -> set[str]:
        """A subcommand may have moved into a table or a class, where its owner cannot be told."""
        files = list(filter(is_source, self.tree.files_matching(_MAY_BE_NAMED)))
        texts = self.tree.read_text([file for file in files if _ABOUT_COMMANDS.search(file)])
        return {name for text in texts.values() for name in _NAMED.findall(text)}

    @cached_property
    def _all_owners(self) -> set[str]:
        return set().union(*self._declared.values())


def _owners_by_name(code: str) -> dict[str, set[str]]:
    owners = defaultdict(set)
    for pattern in _DECLARATIONS:
        for declaration in pattern.finditer(code):
            owners[declaration["name"].replace("_", "-")].add(declaration["owner"])
    return owners


def _spellings(name: str) -> list[str]:
    """A subcommand may be named after its function."""
    return list(dict.fromkeys([name, name.replace("-", "_")]))

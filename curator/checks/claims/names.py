"""Claims that a function, a type, a variable or a setting exists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from curator.checks.claims.checker import Checker, Finding, Statement, dated
from curator.checks.file_roles import Role, is_source, role_of
from curator.checks.history import History, RemovedLine
from curator.checks.tree import Tree
from curator.checks.wording import INLINE_CODE, is_placeholder
from curator.memory.concern import Cause, Concern

_ONE_NAME = re.compile(r"@?\w+(?:(?:\.|::|#)\w+)*(?:\(.*\))?")
_WORD = re.compile(r"(?<![\w/-])[A-Za-z_]\w{2,79}(?![\w/-]|\.[a-z]{1,4}\b(?!\())", re.ASCII)
_CALL_ON_A_TYPE = re.compile(r"(?<=`)[A-Z][a-z]\w{1,40}\.[a-z]{2,20}(?=\()", re.ASCII)
_CAMEL_OR_SNAKE_CASE = re.compile(r"[a-z]\d*[A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_|_[A-Za-z]")
_DEFINITION = re.compile(
    r"(?m)^[ \t]*(?:[a-z@()]+ ){0,4}(?:def|fn|func(?: \([^)]*\))?|function|class|type|struct|enum"
    r"|interface|trait|protocol|module|export const) +(\w+)"
)
_VARIABLE = re.compile(r"\b(?:const|let|var) (\w+) ?[:=]")
_IMPORTED_FROM = re.compile(r"""\bfrom ["']?(@[\w-]+/[\w-]+|\w[\w-]*)""")
_ENGLISH = re.compile(
    r"(?i)\w*(?:camel|pascal|snake|kebab|upper|lower|title)_?case|git(?:hub|lab)|(?:java|type)script"
)
_PASCAL_CASE = re.compile(r"[A-Z][A-Za-z]*[a-z][A-Za-z]*")
_STRING = re.compile(r"\"[^\"\n]*\"|'[^'\n]*'")
_MEMBER = re.compile(r"(?<![\w./-])([a-z][a-z_]{2,40})\.([A-Z]\w{2,79})", re.ASCII)
_LONG_TYPE_NAME = re.compile(r"(?:[A-Z][a-z]+){2,6}([A-Z][a-z]{3,})")
_MIN_FILES_OF_A_FAMILY = 2


class Names(Checker):
    def __init__(self, tree: Tree, statements: Sequence[Statement]) -> None:
        super().__init__(tree, statements)
        self._names = {each.id: cited_names(each.wording.asserted) for each in statements}
        self._members = {each.id: _MEMBER.findall(each.wording.asserted) for each in statements}

    def words_to_find(self) -> Iterator[str]:
        for statement in self.statements:
            yield from self._names[statement.id]
            yield from (member for _, member in self._members[statement.id])

    def words_to_trace(self) -> Iterable[str]:
        return self._unused

    def findings(self, history: History) -> Iterator[Finding]:
        for statement in self.statements:
            for name in self._names[statement.id]:
                if name in self._unused and (concern := self._concern(statement, name, history)):
                    yield statement, concern
            for package, member in self._members[statement.id]:
                if self._lacks(package, member) and statement.insists_on(member):
                    sentence = f"The package {package} has no `{member}`."
                    yield statement, _never_there(member, sentence)

    @cached_property
    def _unused(self) -> set[str]:
        """The names that no code has, apart from tests."""
        names = {name for names in self._names.values() for name in names}
        return {
            name
            for name in names
            if not any(role_of(file) is Role.CODE for file in self.tree.files_with(name))
        }

    def _concern(self, statement: Statement, name: str, history: History) -> Concern | None:
        tests = self.tree.files_with(name)
        if name in history.lines and (removal := _removal(statement, name, history, bool(tests))):
            if self._is_used_by(tests, name) or self._names_a_file(name):
                return None
            if self._is_from_a_dependency(name, history.lines[name]):
                return None
            return dated(history, Cause.NAME_GONE, name, f"`{name}` was removed", removal.commit)
        if not tests and self._is_invented_type(statement, name):
            return _never_there(name, f"`{name}` is nowhere in the code.")
        return None

    def _is_used_by(self, tests: set[str], name: str) -> bool:
        """Whether tests have the name as code, and not only in their data."""
        texts = self.tree.read_text(list(filter(is_source, tests))).values()
        return any(re.search(rf"\b{name}\b", _STRING.sub("", text)) for text in texts)

    def _is_from_a_dependency(self, name: str, removals: list[RemovedLine]) -> bool:
        """A library's name still works once nothing calls it, for as long as the library stays."""
        code = "\n".join(removal.line for removal in removals)
        if name in _DEFINITION.findall(code):  # A project may list its own packages.
            return False
        sources = _IMPORTED_FROM.findall(code) + re.findall(rf"(\w+)\.{re.escape(name)}\b", code)
        return any(
            source.lower().replace("_", "-") in manifest.dependencies
            for source in set(sources)
            for manifest in self.tree.manifests.values()
        )

    def _names_a_file(self, name: str) -> bool:
        return name in self._file_stems

    def _is_invented_type(self, statement: Statement, name: str) -> bool:
        """Whether it is named like a family of the project's own types, as `…Worker` may be."""
        long_name = _LONG_TYPE_NAME.fullmatch(name)
        if not long_name or is_placeholder(name) or not statement.insists_on(name):
            return False
        if f"`{name}`" not in statement.wording.asserted or self._names_a_file(name):
            return False
        endings = (long_name[1], f"_{long_name[1].lower()}")
        family = [stem for stem in self._file_stems if stem.endswith(endings)]
        return len(family) >= _MIN_FILES_OF_A_FAMILY

    def _lacks(self, package: str, member: str) -> bool:
        """Whether a Go package of the project's own lacks a member, and no code asks for it."""
        if package not in self._go_packages or is_placeholder(member):
            return False
        files = self.tree.files_with(member)
        if any(file.split("/")[-2:-1] == [package] for file in files):
            return False
        return not any(
            f"{package}.{member}" in text for text in self.tree.read_text(files).values()
        )

    @cached_property
    def _go_packages(self) -> set[str]:
        go_files = (file for file in self.tree.files if file.endswith(".go") and "/" in file)
        return {file.split("/")[-2] for file in go_files}

    @cached_property
    def _file_stems(self) -> set[str]:
        parts = set("/".join(self.tree.files).split("/"))
        return {part.partition(".")[0] for part in parts}


def cited_names(text: str) -> list[str]:
    """Words that are spelled like identifiers, are called, or stand alone as code."""
    quoted = set()
    for code in INLINE_CODE.findall(text):
        if _ONE_NAME.fullmatch(code):
            quoted.update(_WORD.findall(code.partition("(")[0]))
    names = _CALL_ON_A_TYPE.findall(text)
    for match in _WORD.finditer(text):
        word = match[0]
        is_called = text.startswith("(", match.end())
        if word in quoted or is_called or _CAMEL_OR_SNAKE_CASE.search(word):
            names.append(word)
    return [
        name
        for name in dict.fromkeys(names)
        # An agent puts `mcp__server__tool` together itself, so no code needs to have it.
        if not (_ENGLISH.fullmatch(name) or name.startswith("mcp__"))
    ]


def _removal(
    statement: Statement, name: str, history: History, is_left_in_tests: bool
) -> RemovedLine | None:
    """The latest removed line which shows that the name has gone since the statement held."""
    removals = history.lines[name]
    if any(history.is_only_in(removal.commit, statement.baseline) for removal in removals):
        return None  # A squash or a rebase has repeated a removal that the baseline had.
    wording = statement.wording
    is_in_snippet = wording.is_only_in_code_blocks(name) and not name.isupper()
    if is_in_snippet and name in _DEFINITION.findall(wording.text) + _VARIABLE.findall(
        wording.text
    ):
        return None  # The snippet makes the name up.

    definitions = [
        removal
        for removal in removals
        if name in _DEFINITION.findall(removal.line)
        and not (is_left_in_tests and role_of(removal.path) is Role.TEST)
    ]
    # A mere use is no evidence for a keyword, a brand, or what a snippet happens to call.
    is_distinctive = "." in name or _CAMEL_OR_SNAKE_CASE.search(name) is not None
    is_brand_like = _PASCAL_CASE.fullmatch(name) and f"`{name}" not in wording.text
    if not is_distinctive or is_brand_like or is_in_snippet or is_left_in_tests:
        removals = definitions
    evidence = history.since(removals, statement.baseline)
    if not evidence and is_distinctive:
        evidence = history.since(definitions, statement.earliest(name))
    return evidence[0] if evidence else None


def _never_there(name: str, sentence: str) -> Concern:
    return Concern(cause=Cause.NO_SUCH_NAME, sentence=sentence, subject=name)

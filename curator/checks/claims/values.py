"""Claims about a value in the code: a port, a setting's number, a path that is used at run time."""

import re
from collections.abc import Iterator, Sequence

from curator.checks.claims.checker import Checker, Finding, Statement, dated
from curator.checks.file_roles import Role, role_of
from curator.checks.history import History
from curator.checks.tree import Tree
from curator.memory.concern import Cause, Concern

_PORT = re.compile(r"(?:\b[Pp]ort\W{1,4}|localhost:)(\d{4,5})\b")
_RUN_TIME_PATH = re.compile(r"`(?:~/\.?|\.|/)(\w[\w.-]{0,60}(?:/[\w.-]{0,60}\w){1,6})/?`", re.ASCII)
_SETTING = re.compile(
    r"\b(?P<name>[A-Za-z]{1,30}(?:_[A-Za-z]{1,30}|[A-Z][a-z]{1,30}){1,6})`?"
    r"(?: = |: | is | \(| \(default:? | defaults to )`?(?P<number>\d{1,9})(?![\w.]\w)"
)


class Values(Checker):
    def __init__(self, tree: Tree, statements: Sequence[Statement]) -> None:
        super().__init__(tree, statements)
        self._literals: list[tuple[Statement, str]] = []
        self._settings: list[tuple[Statement, str, str]] = []
        for statement in statements:
            text = statement.wording.asserted
            for literal in _PORT.findall(text) + _RUN_TIME_PATH.findall(text):
                self._literals.append((statement, literal))
            self._settings += [(statement, name, number) for name, number in _SETTING.findall(text)]

    def words_to_find(self) -> Iterator[str]:
        yield from (_last_part(literal) for _, literal in self._literals)
        yield from (name for _, name, _ in self._settings)

    def words_to_trace(self) -> Iterator[str]:
        yield from (literal for _, literal in self._literals if self._is_absent(literal))
        yield from (name for _, name, _ in self._settings)

    def findings(self, history: History) -> Iterator[Finding]:
        for statement, literal in self._literals:
            removals = history.since(history.lines.get(literal, ()), statement.baseline)
            in_code = [removal for removal in removals if role_of(removal.path) is Role.CODE]
            if in_code and self._is_absent(literal):
                words = (
                    f"`{literal}` is no longer in the code. It was taken out of {in_code[0].path}"
                )
                yield statement, dated(history, Cause.CHANGED, literal, words, in_code[0].commit)
        for statement, name, number in self._settings:
            if concern := self._changed_setting(statement, name, number, history):
                yield statement, concern

    def _is_absent(self, literal: str) -> bool:
        """Code may build a path from its parts, so only the last one is looked for."""
        word = _last_part(literal)
        return not self.tree.files_with(word) and not self.tree.paths.has(word, is_partial=True)

    def _changed_setting(
        self, statement: Statement, name: str, number: str, history: History
    ) -> Concern | None:
        assignment = re.compile(rf"""(?m)\b{name}["']?(?:: \w+)? *[:=]+ *(\d[\d_]*)[ ,;]*$""")

        def numbers_in(text: str) -> list[str]:
            return [digits.replace("_", "") for digits in assignment.findall(text)]

        removals = history.since(history.lines.get(name, ()), statement.baseline)
        removal = next((each for each in removals if number in numbers_in(each.line)), None)
        if removal is None:
            return None
        files = [file for file in self.tree.files_with(name) if role_of(file) is Role.CODE]
        numbers = {path: numbers_in(text) for path, text in self.tree.read_text(files).items()}
        if not numbers.get(removal.path) or any(number in each for each in numbers.values()):
            return None
        words = (
            f"`{name}` is {numbers[removal.path][0]} in {removal.path}, not {number}. That changed"
        )
        return dated(history, Cause.CHANGED, number, words, removal.commit)


def _last_part(literal: str) -> str:
    return literal.rpartition("/")[2].lstrip(".-")

"""Splits a shell command line into its simple commands, without running or guessing anything."""

import re
from pathlib import Path

_PIECE = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|<>()]+"""
_TOKEN = re.compile(
    r"(?P<blank>[ \t]+|\\\n|#[^\n]*)"
    r"|(?P<redirect>\d?(?:<<<|<<-?|>>|>[|&]?|<&?)|&>>?)"
    r"|(?P<separator>&&|\|\||[;|&\n])"
    rf"|(?P<word>(?:{_PIECE})++)",
    re.DOTALL,
)
_SPECIAL_IN_QUOTES = re.compile(r"\\[$`\"\\\n]|\$\{\w+\}|\$\w+|\$[({@*#?$!-]|`")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_COMPOUND = frozenset({"if", "for", "while", "until", "case", "select", "function", "{", "!"})


class NotPlainError(Exception):
    """What the line does depends on more than its text."""


class SimpleCommand:
    def __init__(self, folder: Path, is_piped_to: bool = False) -> None:
        self.folder = folder
        """Where it runs, after any `cd` before it."""
        self.is_piped_to = is_piped_to
        self.words: list[str] = []
        """The program and its arguments, without quotes and without leading assignments."""
        self.input: str | None = None
        """The text of its here-document or here-string."""
        self.outputs: list[tuple[str, bool]] = []
        """The files that its standard output goes to, and whether each is appended to."""


def simple_commands(line: str, folder: Path) -> list[SimpleCommand]:
    """Raises NotPlainError for loops, subshells, substitutions and unknown variables."""
    return _Parser(line, folder).commands()


class _Parser:
    def __init__(self, line: str, folder: Path) -> None:
        self._line = f"{line}\n"
        self._position = 0
        self._variables = {"HOME": str(Path.home())}
        self._finished: list[SimpleCommand] = []
        self._current = SimpleCommand(folder)
        self._assignments: dict[str, str] = {}
        self._open_documents: list[tuple[SimpleCommand, str, str]] = []
        """Here-documents whose text starts on the next line: command, operator and delimiter."""

    def commands(self) -> list[SimpleCommand]:
        while self._position < len(self._line):
            kind, text = self._next_token()
            if kind == "word":
                self._add_word(text)
            elif kind == "redirect":
                self._add_redirect(text)
            elif kind == "separator":
                self._end_command(text)
        return self._finished

    def _next_token(self) -> tuple[str | None, str]:
        token = _TOKEN.match(self._line, self._position)
        if token is None:
            raise NotPlainError
        self._position = token.end()
        return token.lastgroup, token[0]

    def _add_word(self, word: str) -> None:
        is_first = not self._current.words
        if is_first and word in _COMPOUND:
            raise NotPlainError
        if is_first and (assignment := _ASSIGNMENT.fullmatch(word)):
            self._assignments[assignment[1]] = self._value(assignment[2])
        else:
            self._current.words.append(self._value(word))

    def _add_redirect(self, operator: str) -> None:
        kind, target = self._next_token()
        while kind == "blank":
            kind, target = self._next_token()
        if kind != "word":
            raise NotPlainError
        if operator == "<<<":
            self._current.input = f"{self._value(target)}\n"
        elif operator in ("<<", "<<-"):
            self._open_documents.append((self._current, operator, target))
        elif operator.lstrip("1&") in (">", ">|", ">>"):
            self._current.outputs.append((self._value(target), operator.endswith(">>")))

    def _end_command(self, separator: str) -> None:
        command, folder = self._current, self._current.folder
        if separator == "\n":
            self._read_documents()
        if command.words or command.outputs:
            self._finished.append(command)
        else:
            self._variables |= self._assignments
        if command.words[:1] == ["cd"]:
            folder /= command.words[-1] if command.words[1:] else Path.home()
        goes_on_piping = command.is_piped_to and not command.words
        self._current = SimpleCommand(folder, is_piped_to=separator == "|" or goes_on_piping)
        self._assignments = {}

    def _read_documents(self) -> None:
        for command, operator, quoted_delimiter in self._open_documents:
            delimiter = re.sub(r"""['"\\]""", "", quoted_delimiter)
            indent = "\t*" if operator == "<<-" else ""
            last_line = re.compile(rf"(?m)^{indent}{re.escape(delimiter)}\n")
            end = last_line.search(self._line, self._position)
            if end is None:
                raise NotPlainError
            text = re.sub(rf"(?m)^{indent}", "", self._line[self._position : end.start()])
            command.input = self._expanded(text) if delimiter == quoted_delimiter else text
            self._position = end.end()
        self._open_documents = []

    def _value(self, word: str) -> str:
        if word == "~" or word.startswith("~/"):
            return self._variables["HOME"] + self._value(word[1:])
        return "".join(map(self._piece_value, re.findall(_PIECE, word, re.DOTALL)))

    def _piece_value(self, piece: str) -> str:
        if piece.startswith("'"):
            return piece[1:-1]
        if piece.startswith("\\"):
            return piece[1:].strip("\n")
        if piece.startswith('"'):
            return self._expanded(piece[1:-1])
        if piece.endswith("$"):  # It starts `$'…'`.
            raise NotPlainError
        return self._expanded(piece)

    def _expanded(self, text: str) -> str:
        def value(special: re.Match[str]) -> str:
            if special[0].startswith("\\"):
                return special[0][1:].strip("\n")
            name = special[0].strip("${}")
            if name not in self._variables:
                raise NotPlainError
            return self._variables[name]

        return _SPECIAL_IN_QUOTES.sub(value, text)

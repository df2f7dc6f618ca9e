"""Splits a shell command line into its simple commands, without running anything."""

import re
from pathlib import Path

from curator.base.lazy_regex import lazy_compile

_TOKEN = lazy_compile(
    r"(?P<blank>[^\S\n]+|\\\n|#[^\n]*)"
    r"|(?P<redirect>\d?(?:<<<|<<-?|>>|>[|&]|<&|[<>](?!\())|&>>?)"
    r"|(?P<separator>&&|\|[|&]?|[;&\n])"
)
_UNQUOTED_TEXT = lazy_compile(r"""[^\s'"\\;&|<>()$`]+""")
_QUOTED_TEXT = lazy_compile(r'[^"\\$`]+')
_VARIABLE = lazy_compile(r"\$(?:\{[^}]*\}|\w+|[@*#?$!-])")
_ESCAPED_STRING = lazy_compile(r"(?s)\$'(?:\\.|[^'\\])*'")
_KEYWORDS = frozenset(
    {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "{", "}", "!"}
)
"""The words of compound commands after which a simple command may start."""
_HEADERS = frozenset({"for", "select", "case", "function"})


class SimpleCommand:
    def __init__(self, folder: Path, is_piped_to: bool = False) -> None:
        self.folder = folder
        """Where it runs, after any `cd` before it."""
        self.is_piped_to = is_piped_to
        self.assignments: list[str] = []
        """The `NAME=value` words before the program."""
        self.words: list[str] = []
        """The program and its arguments, without quotes. What cannot be told stays as written."""
        self.input: str | None = None
        """The text of its here-document or here-string."""
        self.outputs: list[tuple[str, bool]] = []
        """The files that its standard output goes to, and whether each is appended to."""


class Script:
    def __init__(self) -> None:
        self.commands: list[SimpleCommand] = []
        """In the order in which they run, with those inside loops, subshells and substitutions."""
        self.is_plain = True
        """Whether the text alone tells what runs: no conditions, substitutions or unknown names."""
        self.variables: dict[str, str] = {}


def parse(line: str, folder: Path = Path(), home: Path | None = None) -> Script:
    """Any text can be parsed. Without `home`, `~` and `$HOME` stay as they are written."""
    script = Script()
    if home:
        script.variables["HOME"] = str(home)
    try:
        _Parser(script, f"{line}\n", folder).read_commands()
    except RecursionError:
        script.is_plain = False
    return script


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


class _Parser:
    """Reads one list of commands. Each subshell or substitution gets a parser of its own."""

    def __init__(self, script: Script, text: str, folder: Path, position: int = 0) -> None:
        self._script = script
        self._text = text
        self._position = position
        self._current = SimpleCommand(folder)
        self._open_documents: list[tuple[SimpleCommand, str, str]] = []
        """Here-documents whose text starts on the next line: command, operator and delimiter."""

    def read_commands(self, is_nested: bool = False) -> int:
        """Read to the end, or if nested to the closing bracket. Returns the position after it."""
        while self._position < len(self._text):
            if token := _TOKEN.match(self._text, self._position):
                self._position = token.end()
                if token.lastgroup == "redirect":
                    self._read_redirect(token[0])
                elif token.lastgroup == "separator":
                    self._end_command(token[0])
            elif self._skip("("):
                self._read_nested()
            elif self._skip(")"):
                if is_nested:
                    break
                self._script.is_plain = False  # It ends a pattern of `case`, which is no command.
                self._current = SimpleCommand(self._current.folder)
            else:
                self._add_word(self._read_word())
        self._end_command(";")
        return self._position

    def _add_word(self, word: str) -> None:
        command = self._current
        if command.words:
            command.words.append(word)
        elif word in _KEYWORDS:
            self._script.is_plain = False
        elif is_assignment(word):
            if "HOME" in self._script.variables:
                word = word.replace("=~/", f"={self._script.variables['HOME']}/", 1)
            command.assignments.append(word)
            if self._skip("("):  # The items of an array.
                self._script.is_plain = False
                self._read_until(")")
        else:
            command.words.append(word)

    def _end_command(self, separator: str) -> None:
        command, folder = self._current, self._current.folder
        if separator == "\n":
            self._read_documents()
        program = command.words[0] if command.words else None
        if program in _HEADERS:
            self._script.is_plain = False
        elif program is not None or command.outputs:
            self._script.commands.append(command)
        else:
            for assignment in command.assignments:
                name, _, value = assignment.partition("=")
                self._script.variables[name] = value
        if program == "cd":
            has_target = len(command.words) > 1
            folder /= command.words[-1] if has_target else self._script.variables.get("HOME", "~")
        goes_on_piping = command.is_piped_to and not command.words
        self._current = SimpleCommand(folder, separator in ("|", "|&") or goes_on_piping)

    def _read_redirect(self, operator: str) -> None:
        while self._skip(" ") or self._skip("\t"):
            pass
        start = self._position
        target = self._read_word()
        if self._position == start:
            self._script.is_plain = False
        elif operator == "<<<":
            self._current.input = f"{target}\n"
        elif operator in ("<<", "<<-"):
            as_written = self._text[start : self._position]
            self._open_documents.append((self._current, operator, as_written))
        elif operator.lstrip("1&") in (">", ">|", ">>"):
            self._current.outputs.append((target, operator.endswith(">>")))

    def _read_documents(self) -> None:
        for command, operator, quoted_delimiter in self._open_documents:
            delimiter = re.sub(r"""['"\\]""", "", quoted_delimiter)
            text = ""
            while self._position < len(self._text):
                line = self._read_until("\n")
                if operator == "<<-":
                    line = line.lstrip("\t")
                if line == delimiter:
                    break
                text += f"{line}\n"
            else:
                self._script.is_plain = False
            if delimiter == quoted_delimiter:
                text = _Parser(self._script, text, command.folder)._read_quoted(is_document=True)
            command.input = text
        self._open_documents = []

    def _read_word(self) -> str:
        """The word at this position, without its quotes."""
        word = ""
        if "HOME" in self._script.variables and self._is_at("~/", "~ ", "~\n", "~;"):
            self._position += 1
            word = self._script.variables["HOME"]
        while True:
            if plain := _UNQUOTED_TEXT.match(self._text, self._position):
                self._position = plain.end()
                word += plain[0]
            elif self._skip("'"):
                word += self._read_until("'")
            elif self._skip('"'):
                word += self._read_quoted()
            elif self._skip("\\"):
                word += self._read_character().strip("\n")
            elif self._is_at("$'"):
                word += self._read_escaped_string()
            elif self._is_at("$", "`", "<(", ">("):
                word += self._read_expansion()
            else:
                return word

    def _read_quoted(self, is_document: bool = False) -> str:
        """What is between double quotes, or else the whole text of a here-document."""
        text = ""
        while self._position < len(self._text):
            if plain := _QUOTED_TEXT.match(self._text, self._position):
                self._position = plain.end()
                text += plain[0]
            elif self._skip("\\"):
                character = self._read_character()
                escapable = "$`\\\n" if is_document else '$`\\\n"'
                text += character.strip("\n") if character in escapable else f"\\{character}"
            elif not self._skip('"'):
                text += self._read_expansion()
            elif is_document:
                text += '"'
            else:
                return text
        if not is_document:
            self._script.is_plain = False
        return text

    def _read_expansion(self) -> str:
        """A variable's value if it is known. Anything else is returned as it is written."""
        start = self._position
        if self._skip("$(("):
            self._script.is_plain = False
            self._read_until("))")
        elif self._skip("$(") or self._skip("<(") or self._skip(">("):
            self._read_nested()
        elif self._skip("`"):
            self._script.is_plain = False
            _Parser(self._script, self._read_until("`"), self._current.folder).read_commands()
        elif variable := _VARIABLE.match(self._text, start):
            self._position = variable.end()
            value = self._script.variables.get(variable[0].strip("${}"))
            if value is not None:
                return value
            self._script.is_plain = False
        else:
            self._position += 1
        return self._text[start : self._position]

    def _read_nested(self) -> None:
        self._script.is_plain = False
        nested = _Parser(self._script, self._text, self._current.folder, self._position)
        self._position = nested.read_commands(is_nested=True)

    def _read_escaped_string(self) -> str:
        """A `$'…'`, as it is written. If it is not closed, that is all the rest."""
        self._script.is_plain = False
        start = self._position
        match = _ESCAPED_STRING.match(self._text, start)
        self._position = match.end() if match else len(self._text)
        return self._text[start : self._position]

    def _read_until(self, closing: str) -> str:
        start = self._position
        end = self._text.find(closing, start)
        if end < 0:
            self._script.is_plain = False
            end = len(self._text)
        self._position = end + len(closing)
        return self._text[start:end]

    def _read_character(self) -> str:
        self._position += 1
        return self._text[self._position - 1 : self._position]

    def _is_at(self, *texts: str) -> bool:
        return self._text.startswith(texts, self._position)

    def _skip(self, text: str) -> bool:
        """Move past some text if it comes next, and say whether it did."""
        is_next = self._is_at(text)
        if is_next:
            self._position += len(text)
        return is_next

"""The shell commands that a memory's text names, and whether it forbids them."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

_MAX_SUGGESTIONS = 5
_MAX_SUBCOMMANDS = 2
_PROGRAMS = frozenset(
    """
    alembic ansible apt apt-get aws az biome brew bun bunx cargo chmod chown cmake composer conda
    curl deno docker docker-compose dotnet eslint ffmpeg flutter gcloud gh git golangci-lint gofmt
    gradle grep helm jest kubectl mvn mypy mysql npm npx pip pip3 pipx pkill playwright pnpm poetry
    pre-commit prettier prisma psql pulumi pytest rg rm rsync rspec ruff rustup sed ssh sudo
    terraform tox tsc uv uvx vitest wget wrangler xcodebuild yarn
    """.split()
)
_PROGRAMS_ONLY_IN_CODE = frozenset(
    """
    bash black bundle cat cp find go java just kill make mise mix mv nix node php python python3
    rails rake ruby sh swift task turbo vite
    """.split()
)
"""Their names are ordinary words too, or name a language."""
_SUBCOMMANDS = frozenset(
    """
    add apply build checkout ci clean commit compose delete deploy destroy down exec install merge
    migrate publish pull push rebase remove reset restore run stash sync test uninstall up update
    """.split()
)
"""Outside backticks, these are the words that are taken to go on with a command."""

_TOKEN = re.compile(r"`(?P<code>[^`\n]+)`|(?P<word>[\w-]+(?:['’./:][\w-]+)*)|[.;:!?(—–\n]")
_NEGATIONS = frozenset({"never", "not", "don't", "dont", "avoid", "mustn't", "shouldn't"})
_NEGATING_PAIRS = frozenset({("instead", "of"), ("rather", "than"), ("stop", "using")})
_VERBS = frozenset({"use", "run", "call", "prefer", "always", "but"})
"""One of these ends a prohibition and starts advice, unless it follows the negation."""
_CONDITIONS = frozenset(
    {"without", "unless", "until", "before", "after", "if", "when", "while", "except", "only"}
)
_DOUBLE_NEGATIONS = frozenset({"forget", "skip"})
_MEANS = frozenset({"with", "via", "using"})
"""After a double negation, these name what is forbidden: "Never skip hooks with `-n`"."""
_BEFORE_A_PROGRAM = _NEGATIONS | _VERBS | {"of", "than", "using", "or", "nor"}
"""Outside backticks, a program's name alone is a command only after one of these."""
_WRITING_VERBS = frozenset({"edit", "modify", "change", "touch", "alter", "overwrite", "hand-edit"})
_PLACEHOLDER = r"""[<{\[$"'#…]|\.\.\."""


class Mention(NamedTuple):
    words: Sequence[str]
    is_forbidden: bool

    @property
    def pattern(self) -> str:
        """A forbidden command keeps its options, as those are often what is forbidden."""
        program, *arguments = self.words
        if program.startswith("-"):
            return f"* {program}"
        subcommands = list(takewhile(_is_subcommand, arguments))
        if not self.is_forbidden:
            return " ".join((program, *subcommands[:_MAX_SUBCOMMANDS]))
        rest = arguments[len(subcommands) :]
        if subcommands and rest and rest[0].startswith("-"):  # An option may come later too.
            return f"{' '.join((program, *subcommands))}* {' '.join(rest)}"
        return " ".join(self.words)


class _Token(NamedTuple):
    text: str
    is_code: bool
    is_negated: bool


def suggested(text: str, for_stopping: bool = False) -> list[str]:
    """Patterns for the commands in a text. A stop rule gets only those that it forbids."""
    mentions = sorted(_mentions(text), key=lambda mention: not mention.is_forbidden)
    patterns = [each.pattern for each in mentions if each.is_forbidden or not for_stopping]
    return list(dict.fromkeys(patterns))[:_MAX_SUGGESTIONS]


def forbids_command(text: str, pattern: str) -> bool:
    """Whether every command that matches the pattern breaks the rule. In doubt, it does not."""
    tokens = list(_tokens(text))
    if _has_condition(tokens):
        return False
    start = re.findall(r"[\w./-]+", pattern)[:2]
    alike = [each for each in _mentions(text) if _start_alike(each.words, start)]
    if alike:
        return all(mention.is_forbidden for mention in alike)
    # "Never force-push" names no command, so the pattern is taken to be what it forbids.
    is_advised = any(token.text in start[:1] and not token.is_negated for token in tokens)
    return _opens_with_prohibition(tokens) and not is_advised


def forbids_writing(text: str) -> bool:
    """Whether the text says to leave files alone."""
    tokens = list(_tokens(text))
    negated_words = {token.text.lower() for token in tokens if token.is_negated}
    return bool(negated_words & _WRITING_VERBS) and not _has_condition(tokens)


def _start_alike(one: Sequence[str], other: Sequence[str]) -> bool:
    return all(left == right for left, right in zip(one, other, strict=False))


def _has_condition(tokens: Sequence[_Token]) -> bool:
    return any(token.text.lower() in _CONDITIONS for token in tokens)


def _opens_with_prohibition(tokens: Sequence[_Token]) -> bool:
    return any(token.is_negated for token in tokens[:2])


def _tokens(text: str) -> Iterator[_Token]:
    """Words, code spans and the marks that end a clause, and whether a negation governs each."""
    is_negated = is_doubly_negated = follows_negation = False
    previous = ""
    for match in _TOKEN.finditer(text):
        word = (match["word"] or "").lower().replace("’", "'")
        is_negation = _is_negation(previous, word)
        ends_clause = match.lastgroup is None or word in _CONDITIONS
        if is_negation or (is_doubly_negated and word in _MEANS):
            is_negated, is_doubly_negated = True, False
        elif is_negated and word in _DOUBLE_NEGATIONS:
            is_negated, is_doubly_negated = False, True
        elif ends_clause or (word in _VERBS and not follows_negation):
            is_negated = is_doubly_negated = False
        follows_negation = is_negation or (follows_negation and word in ("ever", "to", "just"))
        is_code = match.lastgroup == "code"
        is_code_after_no = is_code and previous == "no"
        yield _Token(match["code"] or match[0], is_code, is_negated or is_code_after_no)
        previous = word


def _is_negation(previous: str, word: str) -> bool:
    """A statement such as "it does not use git" forbids nothing."""
    if word == "not" and previous in ("does", "did", "is", "are", "was", "has", "will"):
        return False
    return word in _NEGATIONS or (previous, word) in _NEGATING_PAIRS


def _mentions(text: str) -> Iterator[Mention]:
    tokens = list(_tokens(text))
    for position, token in enumerate(tokens):
        previous = tokens[position - 1].text.lower().replace("’", "'") if position else ""
        if token.is_code:
            is_run = previous in ("run", "running")
            for command in re.split(r"&&|\|\||[;|]", token.text):
                words = _command_in_code(command, is_run)
                if words and (token.is_negated or not words[0].startswith("-")):
                    yield Mention(words, token.is_negated)
        elif token.text in _PROGRAMS:
            rest = takewhile(_continues_command, (each.text for each in tokens[position + 1 :]))
            words = [token.text, *rest]
            if len(words) > 1 or (token.is_negated and previous in _BEFORE_A_PROGRAM):
                yield Mention(words, token.is_negated)


def _command_in_code(code: str, is_run: bool) -> list[str]:
    """The words of a command, up to the first that stands for something else. Empty if none."""
    code = re.sub(r"^\s*(?:\$ )?(?:\w+=\S+ )*", "", code)
    words = list(takewhile(lambda word: not re.search(f"{_PLACEHOLDER}|[>&]", word), code.split()))
    if not words or words[0] == "cd":
        return []
    program = words[0]
    is_known = program in _PROGRAMS or program in _PROGRAMS_ONLY_IN_CODE
    is_script = program.startswith("./") and (is_run or program.endswith(".sh") or len(words) > 1)
    is_named_by_context = is_run and _is_subcommand(program)
    is_lone_option = program.startswith("--") and len(words) == 1
    return words if is_known or is_script or is_named_by_context or is_lone_option else []


def _continues_command(word: str) -> bool:
    return word in _SUBCOMMANDS or bool(re.match(r"--?[A-Za-z]", word))


def _is_subcommand(word: str) -> bool:
    return bool(re.fullmatch(r"[a-z][\w:-]*", word))

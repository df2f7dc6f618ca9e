"""Separates what a text claims about the repository from its examples, bans and history."""

import re
from functools import cached_property

from curator.formats import shell

_URL = re.compile(r"\b[a-z][a-z0-9+.-]{1,20}://\S+|\bwww\.\S+|\b[\w.+-]{1,64}@[\w.-]+(?::\S+)?")
FENCE = re.compile(r"```(?P<language>[\w+-]*)[^\n`]*\n(?P<body>.*?)(?:```|\Z)", re.DOTALL)
INLINE_CODE = re.compile(r"`([^`\n]+)`")
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]+`", re.DOTALL)
_COMPOUND = re.compile(r"\b(?!e\.g)\w++(?:[/.-]\w++)++")
_WORDS = re.compile(r"[\w./@-]*[\w/]")
_SHELL_LANGUAGES = ("", "sh", "bash", "shell", "zsh", "console", "fish", "powershell")
_EXAMPLE_IN_BRACKETS = re.compile(r"\((?:e\.g\b|eg\b|ex:|for example|such as|like )[^)]*")

# The expressions below read an outline of the text. In that, code is a run of backticks, and a
# compound such as `src/old.py` a run of x, so that neither is taken for English.
_SAME_SENTENCE = r"(?![.;!?]\s|\n[ \t]*(?:\n|[-*+|] |\d+[.)] |(?-i:[A-Z*])))"
_EXAMPLE = re.compile(
    rf"{_EXAMPLE_IN_BRACKETS.pattern}"
    r"|(?:\b(?:examples?|good|correct|template)|✅)[^\n.:]{0,30}:[* ]*\n.*"
    r"|\b(?:e\.g\b\.?|for (?:example|instance)|such as|examples?(?: \w+)?\**:"
    r"|(?:as in|like)(?=:? [`\"']))"
    rf"(?:{_SAME_SENTENCE}.)*",
    re.IGNORECASE | re.DOTALL,
)
_BAN_END = r"(?! [-–—] |[,:]\s| (?:without|unless|before|until|except|but|because|since|when|if) )"
_START_OF_A_LEAD = r"(?:\A|(?<![a-z,])\n|[:›] )[*_ ]{0,4}(?:\w{1,12} ){0,2}"
_BAN = re.compile(
    rf"{_START_OF_A_LEAD}(?:never|don['’]ts?|do not|avoid|bad|wrong|forbidden|❌)"
    r"[^\n.:]{0,30}:[* ]*\n.*"
    r"|❌[^\n]*"
    r"|\b(?:never|don['’]t|not|no|avoid|instead of|rather than|over|replaces?|replaced|unlike"
    rf"|migrat\w+ (?:away )?from)\b(?! forget| only)"
    rf"(?:{_SAME_SENTENCE}(?:, (?:or )?`|{_BAN_END}.))*",
    re.IGNORECASE | re.DOTALL,
)
_SUPERSEDED = re.compile(
    r"(?i)\b(?:replaces|supersedes|instead of|rather than|(?:migrat|renam|mov)ed from)"
    r" (?:the )?(?:old )?(?:`+|x+)"
)
_SENTENCE = re.compile(rf"(?:{_SAME_SENTENCE}.)+", re.DOTALL)
_TASK_RUNNER = r"\b(?:run|make|just|task|poe|cargo|composer|p?npm|yarn|bun)"
_HEADINGS = re.compile(r"[^`:]*: ")
_CLAUSE = re.compile(r"(?:(?![.!?;]\s|, [^`]| (?:since|because|but|so|after) )[^\n])+")
_SAYS_IT_IS_GONE = re.compile(
    r"\b(?:(?:was|were|been|is|are|we|I) (?:\w+ly |now |all )?"
    r"(?:removed|deleted|renamed|dropped|gone|retired)"
    r"|no longer|used to (?:be|live)|formerly|previously|deprecated"
    r"|(?:does|do)(?: not|n't) exist)\b"
    r"|\((?:removed|deleted)\b",
    re.IGNORECASE,
)
_MAY_NOT_EXIST = re.compile(
    r"\b(?:creat(?:e|es|ed|ing)|generat\w+|writ(?:es?|ten)|sav(?:e|es|ed)|outputs?|produce[sd]?"
    r"|emits?|stored?|new|add|planned|future|todo|will|would|optional(?:ly)?|if|ignored?|gitignored"
    r"|temporary|copy|repos?|repository|upstream|external"
    r"|was|were|had|went|old|former|legacy|gone|retired|removed|deleted|dropped|replaced)\b",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"(?i:\b|_)(?i:foo|bar|baz|my|your|some|specific|example|sample|xxx+|xyz|path/to|name)(?![a-z])"
    r"|\bNew[A-Z]|[a-z](?:Name|Foo)(?![a-z])|YYYY|NNN|X\.Y|\.\.\.|[<>{}$]"
)
_PROMPT = re.compile(r"\A[ \t]*[$>] ")
_WRAPPER = re.compile(r"\A(?:(?:sudo|time|npx|bunx|uvx|bundle exec|(?:uv|poetry|pipenv) run) )+")


class Wording:
    """Several readings of one text. In each, what is left out has been replaced by spaces."""

    def __init__(self, text: str) -> None:
        self.text = text
        if "://" in text or "@" in text or "www." in text:
            self.text = _URL.sub(lambda url: " " * len(url[0]), text)
        self._outline = _CODE.sub(lambda code: "`" * len(code[0]), self.text)
        self._outline = _COMPOUND.sub(lambda word: "x" * len(word[0]), self._outline)
        self._examples = _spans(_EXAMPLE, self._outline)
        self._examples += _spans(_EXAMPLE_IN_BRACKETS, self.text)  # Those inside code.
        self._bans = _spans(_BAN, self._outline)
        self._past = _spans(_SUPERSEDED, self._outline)
        if _SAYS_IT_IS_GONE.search(self._outline):
            clauses = _CLAUSE.finditer(self._outline)
            self._past += [each.span() for each in clauses if _SAYS_IT_IS_GONE.search(each[0])]
        self.named = self._without(self._examples + self._past)
        """What it speaks of as being there, even if only to forbid touching it."""
        self.asserted = self._without(self._examples + self._past + self._bans)
        """What it says is there and in use."""
        self.instructed = self._without(self._past + self._bans)
        """What it tells the reader to do. A command has to work even as an example."""

    def is_tentative_about(self, subject: str) -> bool:
        """Whether the subject may be something that is yet to be made, is elsewhere, or is past.

        Its own sentence decides, together with every one that leads up to it with a colon.
        """
        position = self.text.lower().find(subject.lower())
        for sentence in _SENTENCE.finditer(self._outline):
            is_own = sentence.end() > position
            is_lead = sentence[0].rstrip("* ").endswith(":")
            if (is_own or is_lead) and _MAY_NOT_EXIST.search(sentence[0]):
                return True
            if is_own:
                break
        return False

    def calls_it_outdated(self, subject: str) -> bool:
        """Whether it says, anywhere, that the subject is gone or has given way to another."""
        return any(subject in _WORDS.findall(self.text[start:end]) for start, end in self._past)

    def is_only_in_code_blocks(self, subject: str) -> bool:
        prose = FENCE.sub(" ", self.asserted)
        return not re.search(rf"(?<!\w){re.escape(subject)}(?!\w)", prose)

    def line_about(self, task: str) -> str:
        """What is asserted on the line that runs a task, without the headings at its start."""
        mention = re.compile(rf"{_TASK_RUNNER} {re.escape(task)}(?![\w:-])")
        for line in self.asserted.split("\n"):
            if found := mention.search(line):
                headings = _HEADINGS.match(line[: found.start()])
                return line[headings.end() :] if headings else line
        return ""

    @cached_property
    def commands(self) -> list[list[str]]:
        """The words of each simple command in its code, from the program's name on."""
        lines = INLINE_CODE.findall(FENCE.sub(" ", self.instructed))
        for fence in FENCE.finditer(self.instructed):
            if fence["language"].lower() in _SHELL_LANGUAGES:
                lines += fence["body"].split("\n")
        commands = [
            _WRAPPER.sub("", " ".join(command.words)).split()
            for line in lines
            if " " in line
            for command in shell.parse(_PROMPT.sub("", line)).commands
        ]
        return [words for words in commands if len(words) > 1]

    def _without(self, spans: list[tuple[int, int]]) -> str:
        text = self.text
        for start, end in spans:
            text = text[:start] + " " * (end - start) + text[end:]
        return text


def _spans(pattern: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    return [match.span() for match in pattern.finditer(text)]


def is_placeholder(name: str) -> bool:
    """Whether a name or a path stands for one that the reader is to fill in."""
    return _PLACEHOLDER.search(name) is not None

"""Splits an instruction file into its rules, each with what it needs to stand alone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.formats import front_matter, managed_block
from curator.formats.rules import cues, grammar, section_rules
from curator.formats.rules.blocks import LIST_MARKER, Block, Markdown, Shape, without_comments
from curator.formats.rules.forms import Forms
from curator.formats.rules.rule import Rule
from curator.memory.model import Lines
from curator.memory.text import blank_out, normalise_lines

_HEADING_MARKS = re.compile(r"^ {0,3}#{1,6} +")
_IMPORTED_PATH = re.compile(r"(?<!\S)@((?:\\ |[^\s`])*[^\s`.,;:!?)])")
_NOTHING_BUT_IMPORTS = re.compile(r"(?:[^\w@]*+@(?=[./~]|\S+\.\w)\S++)*+\W*+")
_TITLE_OF_NOTES = re.compile(r"(?i)(?:\w+ added )?memor(?:y|ies)(?: index)?")
_TITLE_THAT_NAMES_THE_FILE = re.compile(
    r"(?i)\S+\.md(?: [-–—] .*)?"
    r"|(?:(?:project|repository|agent|copilot|claude(?: code)?) )?(?:instructions|guidelines|rules)"
)
_SENTENCE_ABOUT_THE_FILE = re.compile(
    r"(?is)\A(?:this (?:file|document|guide) (?:provides|gives|contains|describes|holds|is) "
    r"(?:\w+ ){0,3}"
    r"(?:guidance|guidelines|instructions|context)\b|[^\n.]{0,40}claude\.ai/code)"
    r".*?(?:\.\s+|。|\.?\Z)"
)
_OPENS_WITH_THE_FILE = re.compile(
    r"(?:This (?:file|document|guide)"
    r"|(?:Rules|Guidelines|Guidance|Instructions|Conventions)(?: and [a-z ]{1,20})? for)"
    r" [^\n]{0,200}(?:\n[^\n]{0,120})?\Z"
)
_TABLE_OF_CONTENTS = re.compile(r"(?:[\s\d.*+-]*+\[[^\]\n]+\]\(#[^)\n]*\))++")
_DATE_STAMP = re.compile(r"(?i)\W*last (?:updated|modified|reviewed)\b[^\n]{0,40}")
_UNFILLED_TEMPLATE = re.compile(r"(?im)[_*\[(]+(?:add|describe|insert|list) [^\n]* here\W*_*$")
_PICTURES = re.compile(r"(?:\s*+\[?!\[[^\]\n]*\]\([^)\n]*\)(?:\]\([^)\n]*\))?)++")
_CLAUDE_MEM_LOG = re.compile(r"(?ms)^<claude-mem-context>$.*?(?:^</claude-mem-context>$|\Z)")


class _Section(NamedTuple):
    heading: Block | None
    blocks: list[Block]
    """What stands between the heading and the next heading of any level."""
    has_subsections: bool


class _Parent(NamedTuple):
    heading: Block
    leads: list[Block]
    """What it says about all its subsections, such as "Avoid all of the following:"."""


def body_of(text: str) -> str:
    """A file's text with its front matter and generated blocks blanked. No line moves."""
    _, body = front_matter.blanked(without_generated(text))
    return body


def without_generated(text: str) -> str:
    """The normalised text, with empty lines in place of our exports and claude-mem's log."""
    return blank_out(_CLAUDE_MEM_LOG, managed_block.blanked(normalise_lines(text)))


def own_words_of(line: str) -> str:
    """A line without its bullet or heading marks, and without what no rule takes from it."""
    words = _HEADING_MARKS.sub("", LIST_MARKER.sub("", without_comments(line)))
    return _SENTENCE_ABOUT_THE_FILE.sub("", words).strip("*_: ")


class Document:
    def __init__(self, text: str, keeps_title: bool = False, is_notebook: bool = False) -> None:
        """`keeps_title` is for a file on one subject. Most titles only name the project.

        `is_notebook` is for a file to which an agent adds one note after another.
        """
        self._is_notebook = is_notebook
        self._lines = text.split("\n")
        self._markdown = Markdown(text)
        self._keeps_title = keeps_title
        self.blocks = self._markdown.blocks
        self._title = next((block for block in self.blocks if block.shape is Shape.HEADING), None)

    def imports(self) -> list[str]:
        """The paths that `@` names, outside code."""
        return [path for path, _ in self.import_lines()]

    def import_lines(self) -> list[tuple[str, int]]:
        """Each of `imports`, with the number of its line."""
        return [
            (path.replace("\\ ", " "), number)
            for number, line in self._markdown.prose_lines()
            for path in _IMPORTED_PATH.findall(line)
        ]

    def rules(self) -> Iterator[Rule]:
        for rules in self._rules_by_section():
            yield from rules

    def passages(self) -> Iterator[Rule]:
        """For a document that describes rather than orders: each section whole, if it is short."""
        for rules in self._rules_by_section():
            if len(rules) < 2:
                yield from rules
                continue
            last_heading = max((lines.last for lines in rules[0].heading_lines), default=0)
            own_leads = [lines for lines in rules[0].lead_lines if lines.first > last_heading]
            lines = Lines(
                min(*own_leads, rules[0].lines, rules[-1].lines).first, rules[-1].lines.last
            )
            words = "\n".join(self._lines[lines.first - 1 : lines.last])
            inherits_a_lead = len(own_leads) < len(rules[0].lead_lines)
            if inherits_a_lead or len(words) > section_rules.MAX_JOINED_CHARACTERS:
                yield from rules
            else:
                yield rules[0]._replace(lead="", words=words, lines=lines, lead_lines=())

    def _rules_by_section(self) -> Iterator[list[Rule]]:
        parents: list[_Parent] = []
        sections = list(_sections(self.blocks))
        forms = Forms(section.blocks for section in sections)
        for heading, blocks, has_subsections in sections:
            if heading:
                parents = [each for each in parents if each.heading.level < heading.level]
            if heading and not blocks and not has_subsections:
                if " " in heading.text and grammar.gives_orders(heading.text):
                    yield [self._placed(Rule((), "", heading.text, heading.lines), parents)]
                continue
            leads = _take_leads_of_subsections(blocks) if has_subsections else []
            above = [*parents, _Parent(heading, [])] if heading else parents
            title = heading.text if heading else ""
            is_notebook = self._is_notebook or bool(_TITLE_OF_NOTES.fullmatch(title))
            if forms.include(blocks):
                rules = [section_rules.whole(blocks)]
            else:
                rules = list(section_rules.split(blocks, title, is_notebook))
            yield [self._placed(rule, above) for rule in rules if not _is_empty(rule)]
            # Text above the first heading is the parent of every section.
            parents.append(_Parent(heading or Block(Shape.HEADING, Lines(0, 0), ""), leads))

    def _placed(self, rule: Rule, parents: Sequence[_Parent]) -> Rule:
        """The rule with its headings, and with what those say about everything below them."""
        headings = [parent.heading for parent in parents if parent.heading.text]
        named = [each for each in headings if _matters(each.text) or not _names_the_file(each.text)]
        shown = [each for each in named if not self._is_needless_title(each)] or named
        rule = section_rules.led_by([lead for parent in parents for lead in parent.leads], rule)
        return rule._replace(
            headings=tuple(heading.text for heading in shown),
            heading_lines=tuple(heading.lines for heading in headings),
        )

    def _is_needless_title(self, heading: Block) -> bool:
        is_title = heading is self._title and heading.level == 1
        return is_title and not (self._keeps_title or _matters(heading.text))


def _sections(blocks: Sequence[Block]) -> Iterator[_Section]:
    heading = None
    below: list[Block] = []
    for block in blocks:
        if block.shape is Shape.HEADING:
            yield _Section(heading, below, heading is None or block.level > heading.level)
            heading = block
            below = []
        elif below or block.shape is not Shape.DIVIDER:
            below += _without_filler(block)
    yield _Section(heading, below, False)


def _without_filler(block: Block) -> list[Block]:
    """The block, unless it is only about the file itself."""
    if block.shape is Shape.PARAGRAPH and not cues.forbids(block.text.partition(". ")[0]):
        block = block._replace(text=_SENTENCE_ABOUT_THE_FILE.sub("", block.text))
    if block.shape is Shape.PARAGRAPH and _only_describes_the_file(block.text):
        return []
    fillers = (_NOTHING_BUT_IMPORTS, _TABLE_OF_CONTENTS, _DATE_STAMP, _PICTURES)
    if block.shape is not Shape.DIVIDER and any(each.fullmatch(block.text) for each in fillers):
        return []
    return [block]


def _only_describes_the_file(paragraph: str) -> bool:
    if not _OPENS_WITH_THE_FILE.match(paragraph) or "`" in paragraph:
        return False
    return not (grammar.gives_orders(paragraph) or cues.points_forward(paragraph))


def _take_leads_of_subsections(blocks: list[Block]) -> list[Block]:
    """Remove a last line that only introduces the subsections. Return it if they need it."""
    while blocks and blocks[-1].shape is Shape.DIVIDER:
        blocks.pop()
    if not blocks or blocks[-1].shape not in (Shape.PARAGRAPH, Shape.LABEL):
        return []
    last = blocks[-1]
    if not cues.points_forward(last.text):
        return []
    is_one_sentence = cues.is_one_sentence(last.text)
    is_needed = cues.announces_prohibitions(last.text) or (
        is_one_sentence and (_matters(last.text) or cues.names_a_sequence(last.text))
    )
    if is_one_sentence and (is_needed or grammar.ends_with_colon(last.text)):
        blocks.pop()
        is_needed = is_needed or grammar.gives_orders(last.text)
    return [last] if is_needed else []


def _matters(text: str) -> bool:
    """Whether the rules below a title or a sentence would mean something else without it."""
    return cues.forbids(text) or cues.sets_a_condition(text)


def _names_the_file(title: str) -> bool:
    return bool(_TITLE_THAT_NAMES_THE_FILE.fullmatch(title) or _TITLE_OF_NOTES.fullmatch(title))


def _is_empty(rule: Rule) -> bool:
    return bool(_NOTHING_BUT_IMPORTS.fullmatch(rule.words) or _UNFILLED_TEMPLATE.match(rule.words))

"""Splits an instruction file into its rules, each with what it needs to stand alone."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from curator.base.errors import InputError
from curator.formats import front_matter, managed_block
from curator.formats.rule import Rule
from curator.memory import kinds
from curator.memory.model import MAX_MEMORIES, MAX_MEMORY_BYTES, Kind, Lines
from curator.memory.text import normalise_lines

_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")  # Only the blocks matter.
_MAX_CHARACTERS = 1024 * 1024
_BULLET = re.compile(r"^[ \t]*[-*+][ \t]+")
_CODE = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", re.DOTALL)
_CODE_OR_COMMENT = re.compile(rf"{_CODE.pattern}|<!--.*?(?:-->|\Z)", re.DOTALL)
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |[^\s`])*[^\s`.,;:!?)])")
_ONLY_IMPORTS = re.compile(r"(?:[^\w@]*+@(?=[./~]|\S+\.\w)\S++)*+\W*+")
_ONLY_A_TITLE = re.compile(
    r"(?i)\S+\.md(?: [-–—] .*)?|(?:gemini added )?memor(?:y|ies)(?: index)?"
    r"|(?:(?:project|repository|agent|claude(?: code)?) )?(?:instructions|guidelines|rules)"
)
_BOILERPLATE = re.compile(r"(?i)\Athis file provides guidance to .*?(?:\.\s+|\.?\Z)")
# Without its introduction, an item under "Don't" would say the opposite of what was meant.
_LIST_INTRODUCTION = re.compile(
    r"(?is).*[:：][*_]*|[*_]{2}[^\n]{1,80}[*_]{2}|[^\n.!?]{1,24}"
    r"|[^\n]{0,120}\b(?:these|following|below)\b[^\n]{0,40}"
)
_IMPERATIVE = re.compile(
    r"(?im)\b(?:always|never|must|should|don['’]t|do not|prefers?|avoid)\b"
    r"|^\W*(?:use|run|keep|write|follow|add|make|ensure|no|only|put|ask|check|commit|name|reply"
    r"|validate|return|wrap|test|update|include|read|explain|document|handle|call|import)\b"
    r"|必须|不要|禁止|总是|请"
)
_CODE_BLOCKS = ("fence", "code_block")
_MIN_RULE_WORDS = 3


class Block(NamedTuple):
    """A paragraph, a table, some code, a numbered list, or one item of a bulleted list."""

    lines: Lines
    is_code: bool = False
    is_item: bool = False


def rules_in(text: str) -> list[Rule]:
    """The rules in an instruction file's whole text. Raises InputError if it is too long."""
    return list(Document(body_of(text)).rules())


def body_of(text: str) -> str:
    """A file's text with its front matter and our own exports blanked. No line moves."""
    _, body = front_matter.blanked(managed_block.blanked(normalise_lines(text)))
    return body


def kind_of(rule: Rule) -> Kind:
    if len(rule.words) > MAX_MEMORY_BYTES:  # It will be refused, and is slow to search.
        return Kind.FACT
    guess = kinds.guess_kind(rule.words)
    prose = _CODE.sub("", f"{rule.lead}\n{rule.words}")
    return Kind.DIRECTIVE if guess is Kind.FACT and _IMPERATIVE.search(prose) else guess


class Document:
    def __init__(self, text: str) -> None:
        if len(text) > _MAX_CHARACTERS or text.count("\n") > MAX_MEMORIES:
            raise InputError("is too long to split into rules: the limit is 1 MB, or 50,000 lines")
        self._lines = text.split("\n")
        self._tree = SyntaxTreeNode(_PARSER.parse(text))

    def imports(self) -> list[str]:
        """The paths that `@` names, outside code."""
        paths = []
        for node in self._tree.walk():
            if node.type == "inline":
                paths += _IMPORT.findall(_CODE.sub("", node.content[:MAX_MEMORY_BYTES]))
        return [path.replace("\\ ", " ") for path in paths]

    @cached_property
    def blocks(self) -> list[Block]:
        blocks = []
        for node in self._tree.children:
            if node.type == "bullet_list":
                blocks += [Block(self._lines_of(item), is_item=True) for item in node.children]
            else:
                blocks.append(Block(self._lines_of(node), is_code=node.type in _CODE_BLOCKS))
        return blocks

    def rules(self) -> Iterator[Rule]:
        outline: dict[int, str] = {}
        places: dict[int, Lines] = {}
        for heading, section, is_leaf in self._sections():
            title = heading.children[0].content.strip("*_: ") if heading else ""
            level = int(heading.tag[1]) if heading else 0
            outline = {above: text for above, text in outline.items() if above < level}
            places = {above: lines for above, lines in places.items() if above < level}
            if heading and is_leaf and not section and _IMPERATIVE.search(title) and " " in title:
                lines = self._lines_of(heading)  # The heading is the rule.
                yield Rule(_context(outline), "", title, lines, (), tuple(places.values()))
            if heading:
                places[level] = self._lines_of(heading)
            if title and not _ONLY_A_TITLE.fullmatch(title):
                outline[level] = title
            for rule in self._rules(_context(outline), section):
                yield rule._replace(heading_lines=tuple(places.values()))

    def _sections(self) -> Iterator[tuple[SyntaxTreeNode | None, list[SyntaxTreeNode], bool]]:
        """Each heading, what stands right under it, and whether it has no subheading."""
        heading = None
        section: list[SyntaxTreeNode] = []
        for node in self._tree.children:
            if node.type == "heading":
                yield heading, section, heading is None or node.tag <= heading.tag
                heading = node
                section = []
            elif node.type != "hr" and self._source(node):
                section.append(node)
        yield heading, section, True

    def _rules(self, headings: tuple[str, ...], nodes: Sequence[SyntaxTreeNode]) -> Iterator[Rule]:
        rules: list[Rule] = []
        paragraph = ""  # The last rule, if it is one whole paragraph.
        for node in nodes:
            source = self._source(node)
            has_lead = _LIST_INTRODUCTION.fullmatch(paragraph) and not _ONLY_IMPORTS.fullmatch(
                paragraph
            )
            if node.type == "bullet_list" and not (has_lead and _is_enumeration(source)):
                leads = [rules.pop()] if has_lead else []
                lead = "".join(each.words for each in leads)
                lead_lines = tuple(each.lines for each in leads)
                for item in node.children:
                    words = without_bullet(self._source(item))
                    rules.append(Rule(headings, lead, words, self._lines_of(item), lead_lines))
            elif rules and _continues(node, paragraph if has_lead else None):
                rules[-1] = rules[-1]._replace(
                    words=f"{rules[-1].words}\n{source}",
                    lines=Lines(rules[-1].lines.first, self._lines_of(node).last),
                )
            else:
                rules.append(Rule(headings, "", _BOILERPLATE.sub("", source), self._lines_of(node)))
            paragraph = source if node.type == "paragraph" and rules[-1].words == source else ""
        yield from (rule for rule in rules if not _ONLY_IMPORTS.fullmatch(rule.words))

    def _lines_of(self, node: SyntaxTreeNode) -> Lines:
        start, end = node.map or (0, 0)
        while end > start + 1 and not self._lines[end - 1].strip():
            end -= 1
        return Lines(start + 1, end)

    def _source(self, node: SyntaxTreeNode) -> str:
        """A node's text without HTML comments, which are not meant for agents."""
        start, end = node.map or (0, 0)
        text = "\n".join(self._lines[start:end]).rstrip()
        if "<!--" in text and node.type not in _CODE_BLOCKS and len(text) <= MAX_MEMORY_BYTES:
            return _CODE_OR_COMMENT.sub(lambda match: match[0] if match[1] else "", text).strip()
        return text


def _continues(node: SyntaxTreeNode, lead: str | None) -> bool:
    """Whether a block belongs to the rule before it. `lead` is that rule, if it introduces one."""
    if node.type in _CODE_BLOCKS:
        return True
    # Code that is not indented under its step splits a numbered list.
    if node.type == "ordered_list" and node.attrs.get("start", 1) != 1:
        return True
    if lead is None:
        return False
    return node.type != "paragraph" or lead.rstrip("*_")[-1:] in ":："


def _context(outline: dict[int, str]) -> tuple[str, ...]:
    """The headings above a rule. The file's title is left out, unless it is the only one."""
    below_title = tuple(title for level, title in outline.items() if level > 1)
    return below_title or tuple(outline.values())


def without_bullet(item: str) -> str:
    first, _, rest = _BULLET.sub("", item, count=1).partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip()


def _is_enumeration(source: str) -> bool:
    """Whether a list's items are too short to be rules: `Supported:` and then three names."""
    lines = source.split("\n")
    return source.isascii() and len(source.split()) < (_MIN_RULE_WORDS + 1) * len(lines)

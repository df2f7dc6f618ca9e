"""Splits an instruction file into its rules, each with what it needs to stand alone."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from curator.memory import kinds
from curator.memory.model import Kind
from curator.memory.text import tidy

_PARSER = MarkdownIt("commonmark").enable("table")
_BULLET = re.compile(r"^[ \t]*[-*+][ \t]+(?:\[[ xX]\] )?")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_CODE = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", re.DOTALL)
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |[^\s`])*[^\s`.,;:!?)])")
_ONLY_A_TITLE = re.compile(
    r"(?i)\.md\b|^(?:gemini added )?memor(?:y|ies)\b|^(?:\w+ )?(?:instructions|guidelines|rules)$"
)
_BOILERPLATE = re.compile(
    r"(?i)^this (?:file|document) (?:provides|contains|gives) (?:guidance|instructions|context)"
)
_COMMANDING = re.compile(
    r"(?im)\b(?:always|never|must|should|don['’]t|do not|prefers?|avoid)\b"
    r"|^\W*(?:use|run|keep|write|follow|add|make|ensure|no|only|put|ask|check|commit|name|reply)\b"
    r"|必须|不要|禁止|总是|请"
)
_FEWEST_WORDS = 3


class Rule(NamedTuple):
    headings: tuple[str, ...]
    lead: str
    """The sentence that introduced its list."""
    words: str
    """As the file has them."""

    @property
    def text(self) -> str:
        body = "\n".join(filter(None, (self.lead, self.words)))
        context = " › ".join(self.headings[-2:])
        is_block = re.match(r"```|~~~|\||\d+[.)] |[-*+] |>| {4}", body)
        return f"{context}:{chr(10) if is_block else ' '}{body}" if context else body

    @property
    def kind(self) -> Kind:
        guess = kinds.guess_kind(self.words)
        is_rule = guess is Kind.FACT and _COMMANDING.search(
            _CODE.sub("", f"{self.lead}\n{self.words}")
        )
        return Kind.DIRECTIVE if is_rule else guess


class Document:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._tree = SyntaxTreeNode(_PARSER.parse(text))

    def imports(self) -> list[str]:
        """The paths that `@` names, outside code."""
        texts = (node.content for node in self._tree.walk() if node.type == "inline")
        found = (path for text in texts for path in _IMPORT.findall(_CODE.sub("", text)))
        return [path.replace("\\ ", " ") for path in found]

    def rules(self) -> Iterator[Rule]:
        outline: dict[int, str] = {}
        section: list[SyntaxTreeNode] = []
        for node in (*self._tree.children, None):
            if node is None or node.type == "heading":
                # The file's title is context only where there is no other.
                headings = tuple(title for level, title in outline.items() if level > 1)
                yield from self._section(headings or tuple(outline.values()), section)
                section = []
            elif node.type != "hr" and self._source(node):
                section.append(node)
            if node is not None and node.type == "heading":
                level, title = int(node.tag[1]), node.children[0].content.strip("*_: ")
                outline = {above: text for above, text in outline.items() if above < level}
                outline |= {} if _ONLY_A_TITLE.search(title) or not title else {level: title}

    def _section(
        self, headings: tuple[str, ...], nodes: Sequence[SyntaxTreeNode]
    ) -> Iterator[Rule]:
        rules: list[Rule] = []
        for node in nodes:
            source = self._source(node)
            introduces = bool(rules) and rules[-1].words.rstrip("*_").endswith((":", "："))
            if node.type == "bullet_list" and not (introduces and _is_enumeration(source)):
                lead = rules.pop().words if introduces and "\n\n" not in rules[-1].words else ""
                rules += (
                    Rule(headings, lead, _unlisted(self._source(item))) for item in node.children
                )
            elif rules and (introduces or node.type in ("fence", "code_block")):
                rules[-1] = rules[-1]._replace(words=f"{rules[-1].words}\n{source}")
            else:
                rules.append(Rule(headings, "", source))
        for rule in rules:
            has_words = re.search(r"\w", _IMPORT.sub("", rule.words))
            if has_words and not _BOILERPLATE.match(rule.words):
                yield rule._replace(
                    words=tidy(rule.words) if rule.words[:4].strip() else rule.words
                )

    def _source(self, node: SyntaxTreeNode) -> str:
        """As it was written, but for comments, which are not meant for agents."""
        start, end = node.map or (0, 0)
        text = "\n".join(self._lines[start:end]).rstrip()
        has_comment = any(
            each.type.startswith("html") and "<!--" in each.content for each in node.walk()
        )
        return _COMMENT.sub("", text).strip() if has_comment else text


def _unlisted(item: str) -> str:
    first, _, rest = _BULLET.sub("", item, count=1).partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip()


def _is_enumeration(source: str) -> bool:
    """Whether a list's items are too short to be rules: `Supported:` and then three names."""
    lines = source.split("\n")
    return source.isascii() and len(source.split()) < (_FEWEST_WORDS + 1) * len(lines)

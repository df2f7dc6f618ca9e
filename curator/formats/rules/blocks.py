"""Reads Markdown as a flat list of blocks, the way that its author saw it."""

import re
import textwrap
from enum import Enum, auto
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from curator.base.errors import InputError
from curator.memory.model import MAX_MEMORIES, MAX_MEMORY_BYTES, Lines

CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", re.DOTALL)
LIST_MARKER = re.compile(r"^[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]+")

_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")  # Only the blocks matter.
_MAX_CHARACTERS = 1024 * 1024
_CODE_OR_COMMENT = re.compile(rf"{CODE_SPAN.pattern}|<!--.*?(?:-->|\Z)", re.DOTALL)
_BOLD_LINE = re.compile(
    r"[^\w\s*>|#+`-]{0,3} ?(\*\*|__)[^*\n]{1,100}\1(?: ?[(（][^\n]{1,80}[)）])?[:：]?"
)
_LABEL_OF_A_FIELD = re.compile(r"\*\*([^*\n]{1,40}?)(?:[:：]\*\*|\*\*[:：]) *\S")
_SHORT_LINE_WITH_COLON = re.compile(r"[^\s*>|#+-][^\n]{0,80}[:：]")
_TAG_LINE = re.compile(r"</?[A-Za-z][\w-]*(?: [^<>]*)?>")
_TAG_WITH_MEANING = re.compile(
    r"(?i)<[^/]*?(?:never|don.?t|do.not|avoid|forbid|prohibit|anti|bad|good|example| if=| when=)"
)
_DASHES = re.compile(r"-{3,}")
_ENDS_A_SENTENCE = re.compile(r"[.!?。！][*_]*$")
_ENDS_A_CLAUSE = re.compile(r"(?:[.!?:。！：)`~*>]|^)$")


class Shape(Enum):
    HEADING = auto()
    LABEL = auto()
    """A line that serves as a heading without being one, such as `**Backend**`."""
    PARAGRAPH = auto()
    BULLETS = auto()
    NUMBERS = auto()
    ITEM = auto()
    CODE = auto()
    TABLE = auto()
    DIVIDER = auto()


_SHAPES = {
    "heading": Shape.HEADING,
    "bullet_list": Shape.BULLETS,
    "ordered_list": Shape.NUMBERS,
    "list_item": Shape.ITEM,
    "fence": Shape.CODE,
    "code_block": Shape.CODE,
    "table": Shape.TABLE,
    "hr": Shape.DIVIDER,
}


class Block(NamedTuple):
    shape: Shape
    lines: Lines
    text: str
    """Without HTML comments, a heading's `#` or an item's marker."""
    items: tuple["Block", ...] = ()
    level: int = 0
    """A heading's level, or the number that a numbered list starts at."""
    marked_text: str = ""
    """An item's text with its marker."""

    @property
    def is_list(self) -> bool:
        return self.shape in (Shape.BULLETS, Shape.NUMBERS)

    def touches(self, later: "Block") -> bool:
        return later.lines.first == self.lines.last + 1


class Markdown:
    def __init__(self, text: str) -> None:
        if len(text) > _MAX_CHARACTERS or text.count("\n") > MAX_MEMORIES:
            raise InputError("is too long to split into rules: the limit is 1 MB, or 50,000 lines")
        self._lines = text.split("\n")
        as_meant = [self._as_meant(index) for index in range(len(self._lines))]
        self._tree = SyntaxTreeNode(_PARSER.parse("\n".join(as_meant)))
        blocks = map(self._block, self._tree.children)
        self.blocks = [block for block in blocks if block.text]

    def prose_lines(self) -> list[tuple[int, str]]:
        """Each line that is neither code nor a comment, with its number and without code spans."""
        found: dict[int, str] = {}
        for node in self._tree.walk():
            if node.type == "inline" and node.map:
                text = "\n".join(self._lines[slice(*node.map)])[:MAX_MEMORY_BYTES]
                prose = _CODE_OR_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), text)
                found.update(enumerate(prose.split("\n"), node.map[0] + 1))
        return list(found.items())

    def _as_meant(self, index: int) -> str:
        """The line to parse. Only its structure counts, as all text is taken from the real lines.

        To Markdown, `**Don't:**` right below a list is the end of the last item, a sentence above
        `---` is a heading, and everything below `<rules>` is HTML.
        """
        line = self._lines[index]
        above = self._lines[index - 1] if index else ""
        if _TAG_LINE.fullmatch(line):
            return "#" if _TAG_WITH_MEANING.match(line) else "***"
        if _DASHES.fullmatch(line) and above:
            is_below_one_line = index < 2 or not self._lines[index - 2]
            return line if is_below_one_line and not _ENDS_A_SENTENCE.search(above) else "***"
        follows_item = LIST_MARKER.match(above) or above.startswith((" ", "\t"))
        if _BOLD_LINE.fullmatch(line) and not _ENDS_A_SENTENCE.search(line):
            starts_afresh = (
                follows_item or above.startswith(("#", "-")) or _ENDS_A_CLAUSE.search(above)
            )
            return "#" if starts_afresh else line
        below = self._lines[index + 1] if index + 1 < len(self._lines) else ""
        is_between_items = follows_item and LIST_MARKER.match(below) and not LIST_MARKER.match(line)
        if is_between_items and _SHORT_LINE_WITH_COLON.fullmatch(line):
            return "#"
        return line

    def _block(self, node: SyntaxTreeNode) -> Block:
        start, end = node.map or (0, 0)
        while end > start + 1 and not self._lines[end - 1].strip():
            end -= 1
        lines = Lines(start + 1, end)
        shape = _SHAPES.get(node.type, Shape.PARAGRAPH)
        text = "\n".join(self._lines[start:end])
        if shape is not Shape.CODE:
            text = without_comments(text)
        if shape is Shape.HEADING:
            title = without_comments(node.children[0].content)
            if not title and not text.startswith("#"):
                return Block(Shape.LABEL, lines, text)
            return Block(shape, lines, title.strip("*_:： "), level=int(node.tag[1]))
        if shape is Shape.ITEM:
            return Block(shape, lines, without_marker(text), marked_text=text)
        if shape in (Shape.BULLETS, Shape.NUMBERS):
            items = tuple(item for item in map(self._block, node.children) if item.text)
            return Block(shape, lines, text, items, level=int(node.attrs.get("start", 1)))
        return Block(shape, lines, text)


def without_marker(item: str) -> str:
    """A list item's text without its bullet or number, and the indent that goes with that."""
    first, _, rest = LIST_MARKER.sub("", item, count=1).partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip()


def label_of(text: str) -> str:
    """The name of a field such as `**Status**: planned`. Empty for any other text."""
    field = _LABEL_OF_A_FIELD.match(text)
    return field[1] if field else ""


def is_label(text: str) -> bool:
    """Whether a line only names what follows it."""
    if _ENDS_A_SENTENCE.search(text):
        return False
    return bool(_BOLD_LINE.fullmatch(text) or _SHORT_LINE_WITH_COLON.fullmatch(text))


def without_comments(text: str) -> str:
    """HTML comments are notes to people, which agents are not given."""
    if "<!--" not in text or len(text) > MAX_MEMORY_BYTES:
        return text
    return _CODE_OR_COMMENT.sub(lambda match: match[0] if match[1] else "", text).strip()

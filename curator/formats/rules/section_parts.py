"""Cuts the blocks under one heading into parts, at labels such as `**Backend**` and at dividers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.formats.rules import cues, grammar
from curator.formats.rules.blocks import Block, Shape
from curator.memory.model import Lines


class Part(NamedTuple):
    labels: list[Block]
    """What the part stands under, outermost first."""
    blocks: list[Block]


def parts(blocks: Sequence[Block]) -> Iterator[Part]:
    """A label or an introduction right above a label also covers the labels after that."""
    part = Part([], [])
    introduction: list[Block] = []
    outer: list[Block] = []
    blocks = _with_prohibited_paragraphs_joined(blocks)
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.shape is Shape.LABEL and _continues_a_rule(block, following, part):
            part.blocks.append(block._replace(shape=Shape.PARAGRAPH))
        elif block.shape is Shape.LABEL:
            if part.labels and not part.blocks:
                outer = part.labels[-1:]
            elif _ends_with_an_introduction(part):
                introduction = _take_introduction(part)
            if part.blocks:
                yield part
            part = Part([*introduction, *outer, block], [])
        elif block.shape is not Shape.DIVIDER:
            part.blocks.append(block)
        elif part.blocks and not _ends_with_an_introduction(part):
            yield part
            part = Part([], [])
            introduction = []
            outer = []
    yield part


def _continues_a_rule(label: Block, following: Block | None, part: Part) -> bool:
    """Whether a label belongs to the rule above it, as `**Example:**` does before some code."""
    if following is None or not part.blocks:
        return False
    return cues.gives_reasons(label.text) if following.is_list else cues.points_back(label.text)


def _ends_with_an_introduction(part: Part) -> bool:
    if not part.blocks or part.blocks[-1].shape is not Shape.PARAGRAPH:
        return False
    text = part.blocks[-1].text
    return grammar.ends_with_colon(text) or cues.announces_prohibitions(text)


def _take_introduction(part: Part) -> list[Block]:
    """A longer paragraph stays a rule of its own, and is repeated only if it forbids."""
    last = part.blocks[-1]
    if cues.is_one_sentence(last.text):
        return [part.blocks.pop()]
    return [last] if cues.announces_prohibitions(last.text) else []


def _with_prohibited_paragraphs_joined(blocks: Sequence[Block]) -> list[Block]:
    """Paragraphs below "Never do the following:" stay together, as any may be forbidden."""
    result: list[Block] = []
    is_open = False
    for block in blocks:
        if is_open and block.shape is result[-1].shape is Shape.PARAGRAPH:
            above = result.pop()
            lines = Lines(above.lines.first, block.lines.last)
            result.append(above._replace(lines=lines, text=f"{above.text}\n\n{block.text}"))
            continue
        result.append(block)
        if block.shape is Shape.PARAGRAPH:
            is_open = is_open or cues.announces_prohibitions(block.text)
        else:
            is_open = block.shape is Shape.LABEL and cues.forbids(block.text)
    return result

"""Guesses from a prompt's wording how likely it is to need this project's memories."""

import re

_GENERAL = re.compile(
    r"\bdifference between\b|\bin general\b|\bjust curious\b|\bbrainstorm\b|\bpros and cons\b"
    r"|\b(?:a|the) (?:regex|typo)\b|\bout of the box\b|\b(?:this|these|that) (?:function|method|"
    r"variable|loop|array|block|comment|line|class|component)s?\b|区别|原理"
    r"|\b(?:this|these|that) (?:\w+ )?(?:helper|loop|types?|arms|list|struct|interface)\b"
    r"|\bvs\.?\s|\balphabetical|\bdoc ?(?:string|comment)s?\b|\bunused imports?\b"
    r"|\bwrite an? (?:pure |small |short )?(?:func|helper)",
    re.IGNORECASE,
)
_TROUBLE = (
    r"\b(?:broke|fail|crash|complain)|\b(?:stuck|hangs?|slow|flaky|wrong|missing|is down|says"
    r"|reports?|still (?:shows?|gets?|\w+ing)|keeps? \w+ing|never \w+ed|(?:does|do|is|wo|ca)n'?t)\b"
    r"|报错|失败|对不上|为啥|为什么|还是"
)
_LOCAL_QUESTION = (
    r"\b(?:how|where|who|what|which|when|why)\b.{0,120}\b(?:we|our|us|i|my|here)\b"
    r"|\b(?:do|did|are|should|can|have) we\b|怎么|我们"
)
_MAX_QUESTION_CHARACTERS = 300


def is_general(prompt: str) -> bool:
    """Whether a prompt reads as a textbook question or a small edit of the code in view."""
    return _GENERAL.search(prompt) is not None


def is_about_here(prompt: str) -> bool:
    """Whether a short prompt reports a problem, or asks how things are done in this project.

    Long prompts are left out, because almost any long text has one of these words.
    """
    plain = prompt.lower().replace("’", "'")
    return (
        len(plain) <= _MAX_QUESTION_CHARACTERS
        and re.search(f"{_TROUBLE}|{_LOCAL_QUESTION}", plain) is not None
    )

"""The words and phrases of any coding session, and what they say of a prompt's need for notes."""

import re

from curator.memory.terms import terms

WORDS = frozenset(
    terms(
        """
        able above actually add ahead already another any anything around ask away back bad before
        below best better between big bit both break bring call can't cannot case change check class
        clean code come comment continue correct create current day default different done down easy
        either else end enough even everything example explain far feel few file find fine first fix
        function get give go going good got great happen hard help idea inside issue keep kind know
        last later least leave less let like line list little long look lot made make many may maybe
        mean method might more most move much name need new next nice nothing number off ok okay old
        once one open other out over own page part people place point possible pretty problem put
        quick quite read real really remove rename return right run said same say see seem send set
        short show side simple since small some someone something sort start still stuff such take
        tell text thank thing think those though three through time today top try turn two type
        under until up update value variable wait want way well whether who whole why won't work
        write wrong year yes yet
        一下 一个 这个 那个 这些 什么 怎么 为什 可以 需要 应该 已经 现在 我们 帮我 是不
        不是 不要 没有 时候 问题 文件 代码 函数 继续 看看 使用 して した する ます です ください
        """
    )
)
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
_OUR_WAY = (
    r"\b(?:how|where|who|what|which|when|why)\b.{0,120}\b(?:we|our|us|i|my|here)\b"
    r"|\b(?:do|did|are|should|can|have) we\b|怎么|我们"
)
_LONGEST_PLEA = 300


def is_general(prompt: str) -> bool:
    """Whether a prompt reads as a textbook question or a small edit of the code in view."""
    return _GENERAL.search(prompt) is not None


def is_about_here(prompt: str) -> bool:
    """Whether it tells of trouble, or asks how things are done here. A long text always would."""
    plain = prompt.lower().replace("’", "'")
    return len(plain) <= _LONGEST_PLEA and re.search(f"{_TROUBLE}|{_OUR_WAY}", plain) is not None

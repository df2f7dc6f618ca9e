"""Takes what a user typed apart into sentences, and makes one stand on its own."""

import re

from curator.memory.terms import terms
from curator.transcripts.prose import OMITTED, prose

VERBS = (
    "add|amend|answer|ask|assume|avoid|build|bump|call|catch|change|check|comment|commit|create"
    "|delete|deploy|disable|document|drop|edit|explain|export|fix|follow|force-?push|force|format"
    "|generate|give|go|hard-?code|import|include|install|introduce|keep|leave|let|lint|log|make|merge"
    "|mention|mock|modify|move|name|open|pass|pin|prefer|prefix|print|pull|push|put|raise"
    "|read|rebase|remove|rename|reply|respond|return|rewrite|run|send|set|share|show|sign|skip|sort"
    "|squash|start|stick|store|suggest|talk|tell|test|touch|treat|update|use|validate|verify|wrap"
    "|write|allow|apply|bypass|clean|copy|expose|ignore|regenerate|rely|reuse|save|specify"
    "|swallow|switch|throw|trust|type|work|branch|declare|define|handle|indent|quote|restart"
    "|split|strip|mark|place|inject|paginate|replace|review"
)
_END = re.compile(
    r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\betc\.)(?<!\bvs\.)(?<=[.!?])\s+|(?<=[。！？])|\n"
)
_WRAPPED = re.compile(r"(?m)^(.{55,}[^.!?:。\n])\n(?=[a-z])")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
_FILLER = re.compile(
    r"(?i)^(?:(?:no+|nope|wait|stop|ugh|hmm+|oh|hey|yes|yeah|great|good|thanks|nice|again|also|well"
    r"|one more thing|important|note|btw|by the way|for the record|seriously|wrong)"
    r"\s*[,:;!.—–-]+\s*|(?:ok|okay|and|but|so|also|actually|please|pls|just|btw)\b[,:]?\s+|不对?[，,]"
    r"|no (?=(?:don't|do not|we|use|never|always)\b))+"
)
_COURTESY = re.compile(r"(?i)(?:,? (?:please|thanks|thank you|ok|okay|[:;]-?\)))*[\s.!?,;:]*$")
_POINTS_BACK = re.compile(
    r"(?i)\b(?:it|them|they|those|these(?!.*: )|option \w+|above)\b"
    r"|\bthe (?:same|other one|first one|second one|latter)\b"
    r"|\bthis\b(?! (?:repo|project|codebase|team|machine|monorepo|service|package|app|org))"
    r"|\b(?:do|like|of|for|to|with|on|in|use|touch|change|about) that\b|^that\b|\bthat(?=,|$)"
    r"|\b(?:our|your|my) own$"
    r"|这[个样里]|那[个样]"
)
_NEW_CLAUSE = re.compile(
    r"(?i)[,;:—]| - |\b(?:and|or|but|so|as|if|unless|until|when\w*|before|after|because|since|once"
    r"|without|that|where)\b"
)
_STARTERS = re.compile(
    rf"(?i)(?:{VERBS}|always|never|don't|do|we|i|the|our|all|every|each|before|after|when|whenever"
    r"|if|in|for|no|only|any|default|so|because|due|going|agreed|you|there|it|a|an|stop|quit|except"
    r"|unless|tests|staging|production|docs)\b(?![./_-])"
)
_REQUEST = re.compile(rf"(?i)(?:{VERBS}|can|could|would|now|then|next|let's|try|i need|i want)\b")
_SHORT_LIST = re.compile(
    r":\n((?: *(?:[-*•]|\d[.)]) .{1,60}(?:\n|\Z)){1,5})(?! *(?:[-*•]|\d[.)]) )"
)


def split(text: str) -> list[str]:
    """The sentences of a message, as they were typed, without its code and pasted output."""
    unwrapped = _WRAPPED.sub(r"\1 ", prose(text))
    unwrapped = _SHORT_LIST.sub(_inlined, unwrapped)
    pieces = (_BULLET.sub("", piece).strip() for piece in _END.split(unwrapped))
    return [piece for piece in pieces if piece and OMITTED not in piece]


def _inlined(match: re.Match[str]) -> str:
    """A list of a few commands or names, as part of the sentence that leads to it."""
    items = [_BULLET.sub("", item) for item in match[1].splitlines()]
    if any(len(item.split()) > 3 for item in items):
        return match[0]
    return f": {', '.join(items)}\n"


def bare(sentence: str) -> str:
    """The sentence without filler and courtesies, such as "ok, so" and "thanks"."""
    plain = " ".join(sentence.replace("’", "'").replace("**", "").split())
    plain = re.sub(r"\b(don|isn|doesn|shouldn)t\b", r"\1't", plain)
    plain = re.sub(r"(?<!\S)i(?=[ '])", "I", plain)
    return _COURTESY.sub("", _FILLER.sub("", plain))


def stands_alone(sentence: str) -> bool:
    """Whether no word of it points at something said elsewhere.

    In "run the linter and fix what it finds", `it` points at the clause before its own.
    """
    pointer = _POINTS_BACK.search(sentence)
    if pointer is None:
        return True
    is_pronoun = pointer[0].lower() in ("it", "them", "they")
    before = sentence[: pointer.start()]
    return is_pronoun and len(terms(before)) >= 2 and bool(_NEW_CLAUSE.search(before))


def is_request(sentence: str) -> bool:
    return bool(_REQUEST.match(sentence))


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def finished(sentence: str) -> str:
    """With a capital, unless it starts with a name such as `pnpm`, and a full stop."""
    if _STARTERS.match(sentence):
        sentence = capitalised(sentence)
    if sentence.endswith(("。", "！")) or re.search(r"://\S+$", sentence):
        return sentence
    return f"{sentence}."

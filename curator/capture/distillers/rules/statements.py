"""Finds the lasting things that a user states: rules, facts, decisions and references."""

import re
from collections.abc import Iterator

from curator.capture.distillers.distiller import Finding
from curator.capture.distillers.rules import phrases, sentences
from curator.memory import kinds
from curator.memory.model import Kind
from curator.memory.terms import terms
from curator.transcripts.turn import Turn

_MAX_MESSAGE_CHARACTERS = 50_000
_MAX_SENTENCE_CHARACTERS = 320
_MAX_TYPED_SENTENCES = 40


def find(turn: Turn) -> Iterator[Finding]:
    typed = sentences.split(turn.text[:_MAX_MESSAGE_CHARACTERS])
    # A long message is a brief or a pasted document, whose "always" is about the task in hand.
    is_long = len(typed) > _MAX_TYPED_SENTENCES
    is_correcting = turn.is_correction or bool(typed and phrases.OBJECTS.match(typed[0]))
    reason_index = None
    for index, sentence in enumerate(typed):
        if phrases.DICTATION.search(sentence) and "rule" not in sentence.lower():
            return
        if index == reason_index or len(sentence) > _MAX_SENTENCE_CHARACTERS:
            continue
        statement = _classify(sentence, is_correcting and index < 3, is_long)
        if statement is None:
            continue
        if any(map(phrases.RETRACTION.search, typed[index + 1 : index + 3])):
            continue
        kind, text, weight = statement
        quote = sentence
        if kind is Kind.DIRECTIVE and index + 1 < len(typed):
            reason = _reason(text, typed[index + 1], is_correcting)
            if reason:
                reason_index = index + 1
                text += f" {reason}"
                quote += f" {typed[reason_index]}"
        files = phrases.PATH.findall(text)
        yield Finding(kind, text, quote, turn.number, files, weight=weight)


def _classify(sentence: str, is_correcting: bool, is_long: bool) -> tuple[Kind, str, float] | None:
    """A sentence's kind, its text as a memory, and a weight that says how sure that is."""
    said = sentences.bare(sentence)
    asked = phrases.ASKED_TO_REMEMBER.match(said)
    if after := phrases.REMEMBER_AFTER.search(said):
        return _classify(f"Remember: {said[: after.start()]}", is_correcting, is_long)
    polite = phrases.POLITE_ASK.match(said)
    if lead := asked or polite:
        said = sentences.bare(said[lead.end() :])
    is_question = sentence.endswith(("?", "？")) and not polite
    if is_question or phrases.PASSING.search(said) or not terms(said):
        return None
    if is_long and not (asked or re.search(phrases.HENCEFORTH, said, re.IGNORECASE)):
        return None
    if decided := phrases.DECISION.match(said):
        return _decision(decided)
    core = sentences.bare(phrases.FRAMING.sub("", said))
    if not sentences.stands_alone(core) or len(core) < 6:
        return None
    text = sentences.finished(core)
    if weight := _rule_weight(said, is_correcting or bool(asked), bool(polite)):
        return Kind.DIRECTIVE, text, weight + bool(asked)
    location = phrases.LOCATION.search(said)
    if (
        location
        and phrases.POINTER.search(said)
        and not (phrases.PASSING_LINK.search(said) or phrases.REQUEST.match(said))
    ):
        return Kind.REFERENCE, text, 2
    if asked and not said.lower().startswith("to ") and len(terms(said)) >= 2:
        is_explicit = asked[0].lower().startswith(("remember", "记", "请"))
        return Kind.FACT, text, 4 if is_explicit else 2
    return None


def _rule_weight(said: str, is_correcting: bool, is_polite_ask: bool) -> float:
    """How clearly a sentence states a rule. Zero if it does not."""
    if phrases.STANDING.search(said):
        return 4
    if is_correcting and phrases.CORRECTION.search(said):
        return 3
    if not is_polite_ask and (phrases.HABIT.search(said) or phrases.SWAP.match(said)):
        return 2.5
    return 0


def _decision(decided: re.Match[str]) -> tuple[Kind, str, float] | None:
    choice, reason = filter(None, decided.groups())
    if not sentences.stands_alone(choice):
        return None
    parts = {"decision": choice, "reason": reason}
    details = {name: sentences.finished(part) for name, part in parts.items()}
    return Kind.DECISION, kinds.compose(Kind.DECISION, "", details), 3


def _reason(rule: str, following: str, is_correcting: bool) -> str | None:
    """The next sentence, if it says why, what to do instead, or when the rule does not hold."""
    if following.endswith(("?", "？")) or len(following) > 160:
        return None
    said = sentences.bare(following)
    if phrases.EXCEPTION.match(following):
        return sentences.finished(following.rstrip("."))
    if re.match(r"(?i)use .* instead$|(?:it|they|because|otherwise) ", said):
        return sentences.finished(said)
    is_separate = phrases.REQUEST.match(said) or _classify(
        following, is_correcting=False, is_long=False
    )
    is_related = terms(said) & terms(rule) or (
        is_correcting and sentences.stands_alone(said) and len(terms(said)) > 1
    )
    return sentences.finished(said) if is_related and not is_separate else None

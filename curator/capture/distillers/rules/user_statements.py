"""Finds the lasting things that a user states: rules, facts, decisions and references."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.capture.distillers.distiller import Finding
from curator.capture.distillers.rules import phrases, sentences
from curator.capture.distillers.rules.phrases import Phrase
from curator.memory import kinds
from curator.memory.model import Kind
from curator.memory.terms import terms
from curator.transcripts.turn import Turn

_MAX_MESSAGE_CHARACTERS = 50_000
_MAX_SENTENCE_CHARACTERS = 320
_MAX_EXPLANATION_CHARACTERS = 160
_MAX_TYPED_SENTENCES = 15
_CORRECTING_SENTENCES = 3
_EXPLICIT_IDS = ("remember", "from-now-on")
_PATH = re.compile(
    r"(?<![\w:/.@-])@?((?:[\w.*-]+/)+[\w*-][\w.*-]*\.\w{1,5}"
    r"|[\w-]+\.(?:py|tsx?|go|rs|toml|ya?ml|json|md))\b"
)


class UserStatement(NamedTuple):
    phrase: Phrase
    kind: Kind
    text: str


def find(turn: Turn) -> Iterator[Finding]:
    typed = sentences.split(turn.text[:_MAX_MESSAGE_CHARACTERS])
    # A long message is a brief or a pasted document, whose "always" is about the task in hand.
    is_long = len(typed) > _MAX_TYPED_SENTENCES
    is_correcting = turn.is_correction or bool(phrases.OBJECTION.regex.match(turn.text))
    explanation_index = None
    for index, sentence in enumerate(typed):
        if phrases.DICTATION.regex.search(sentence):
            return
        if index == explanation_index:
            continue
        statement = classify(sentence, is_correcting and index < _CORRECTING_SENTENCES)
        if statement is None or (is_long and statement.phrase.id not in _EXPLICIT_IDS):
            continue
        following = typed[index + 1 : index + 3]
        if any(map(phrases.RETRACTION.regex.search, following)):
            continue
        phrase, kind, text = statement
        quote = sentence
        if kind is Kind.DIRECTIVE and following and _explains(following[0], text, is_correcting):
            explanation_index = index + 1
            text += f" {sentences.finished(sentences.bare(following[0]))}"
            quote += f" {following[0]}"
        yield Finding(kind, text, quote, turn.number, _PATH.findall(text), weight=phrase.weight)


def classify(sentence: str, is_correcting: bool = False) -> UserStatement | None:
    """What one sentence states for good, if anything."""
    if statement := _classify_clause(sentence, is_correcting):
        return statement
    remark, *afterthought = phrases.AFTERTHOUGHT.regex.split(sentence, maxsplit=1)
    if afterthought and not phrases.NOT_LASTING.regex.search(remark):
        return _classify_clause(afterthought[0], is_correcting)
    return None


def _classify_clause(sentence: str, is_correcting: bool) -> UserStatement | None:
    said = sentences.bare(sentence)
    if phrases.POLITE_ASK.regex.match(said):
        said = phrases.POLITE_ASK.regex.sub("", said)
    elif sentence.endswith(("?", "？")):
        return None
    if len(said) > _MAX_SENTENCE_CHARACTERS or phrases.NOT_LASTING.regex.search(said):
        return None
    if reminder := _first_match(phrases.REMINDERS, said):
        said = sentences.bare(reminder.regex.sub("", said))
    if decision := _decision(said):
        return decision
    core = sentences.bare(phrases.FRAMING.regex.sub("", said))
    if not (terms(core) and sentences.stands_alone(core)):
        return None
    text = sentences.finished(core)
    corrections = phrases.CORRECTIONS if is_correcting or reminder else ()
    if directive := _first_match((*phrases.DIRECTIVES, *corrections), said):
        return UserStatement(reminder or directive, Kind.DIRECTIVE, text)
    if reference := _first_match(phrases.REFERENCES, said):
        return UserStatement(reminder or reference, Kind.REFERENCE, text)
    is_errand = said.lower().startswith("to ")  # "Remember to bump the version."
    if reminder and not is_errand and len(terms(said)) >= 2:
        return UserStatement(reminder, Kind.FACT, text)
    return None


def _first_match(candidates: Sequence[Phrase], said: str) -> Phrase | None:
    return next((phrase for phrase in candidates if phrase.regex.search(said)), None)


def _decision(said: str) -> UserStatement | None:
    for phrase in phrases.DECISIONS:
        match = phrase.regex.match(said)
        if match and sentences.stands_alone(match["choice"]):
            details = {
                "decision": sentences.finished(match["choice"]),
                "reason": sentences.finished(match["reason"]),
            }
            return UserStatement(phrase, Kind.DECISION, kinds.compose(Kind.DECISION, "", details))
    return None


def _explains(sentence: str, rule: str, is_correcting: bool) -> bool:
    """Whether a sentence says why the rule before it holds, when it does not, or what to do."""
    if sentence.endswith(("?", "？")) or len(sentence) > _MAX_EXPLANATION_CHARACTERS:
        return False
    said = sentences.bare(sentence)
    if phrases.EXPLANATION.regex.search(said):
        return True
    if sentences.is_request(said) or classify(sentence):
        return False
    if is_correcting and len(terms(said)) > 1 and sentences.stands_alone(said):
        return True
    return bool(terms(said) & terms(rule))

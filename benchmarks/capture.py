"""What the offline rules propose from real sessions, and what they miss.

`SESSIONS` names a folder of transcripts. Each proposal is listed, with the id of the phrase that
found it, so that you can judge whether it is worth keeping.

`MESSAGES` names a JSON list of `{"text", "label", "rejection"}`, where the label of a message that
is worth remembering is "durable", and `rejection` says that it was typed to turn down a tool call.
"""

import json
import os
from pathlib import Path

from curator.agents.sessions import open_transcript
from curator.base.errors import InputError
from curator.capture.distillers.distiller import DistillJob
from curator.capture.distillers.rules import RulesDistiller, sentences, user_statements
from curator.guard import hidden
from curator.guard.guard import Guard
from curator.transcripts.turn import Role, Turn


def main():
    sessions = os.environ.get("SESSIONS")
    messages = os.environ.get("MESSAGES")
    if sessions:
        list_proposals(Path(sessions))
    if messages:
        measure_recall(json.loads(Path(messages).read_text(encoding="utf-8")))
    if not (sessions or messages):
        print("Skipped: set SESSIONS to a folder of transcripts, or MESSAGES to labelled messages.")


def list_proposals(folder):
    guard = Guard(None)
    paths = sorted(folder.rglob("*.json*"))
    proposed = set()
    not_understood = 0
    for path in paths:
        findings, problem = distil(path)
        if problem:
            not_understood += 1
            show(f"{path.relative_to(folder)} {problem}")
        for finding in findings:
            # As in capture, a repeat within one project is proposed once.
            if (path.parent, finding.text) not in proposed:
                proposed.add((path.parent, finding.text))
                show(f"{path.relative_to(folder)}: {found_by(finding)}: {guard.mask(finding.text)}")
    print(f"{len(paths)} sessions: {len(proposed)} proposals, {not_understood} not read in full")


def distil(path):
    """A session's findings, and what was not understood of it."""
    transcript = open_transcript(path)
    try:
        (portion,) = RulesDistiller().distil(DistillJob(transcript.turns, 1, [], str))
    except InputError as error:
        return [], str(error)
    problem = transcript.session.gaps.describe(has_turns=portion.last_turn > 0)
    return ([] if transcript.session.is_subagent else portion.findings), problem


def found_by(finding):
    first_sentence = next(iter(sentences.split(finding.quote)), "")
    statement = user_statements.classify(first_sentence, is_correcting=True)
    return statement.phrase.id if statement else finding.kind


def measure_recall(messages):
    for label in sorted({message["label"] for message in messages}):
        turns = [
            Turn(Role.USER, message["text"], is_correction=message.get("rejection", False))
            for message in messages
            if message["label"] == label
        ]
        found = sum(any(user_statements.find(turn)) for turn in turns)
        print(f"{label}: a proposal from {found} of {len(turns)} ({found / len(turns):.1%})")


def show(line):
    print(hidden.visible(f"  {' '.join(line.split())}"))

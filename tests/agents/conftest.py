import json

import pytest

from curator.agents.sessions import open_transcript


@pytest.fixture
def read(tmp_path):
    """Writes records as a transcript, and returns its session and the essentials of its turns."""

    def read(*records, path=tmp_path / "session.jsonl"):
        if records:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        transcript = open_transcript(path)
        turns = [
            (turn.role.value, turn.text, turn.output, turn.failed) for turn in transcript.turns()
        ]
        assert transcript.session.gaps.describe(has_turns=True) is None
        return transcript.session, turns

    return read

"""What the briefing promises, in each real client."""

import json
import re

import pytest

from e2e.test_loop import DONE, SERVER_STARTS, last_request

SUMMARY = {"text": "<state_snapshot>Mock summary: the long task is under way.</state_snapshot>"}


def test_an_id_from_the_index_is_read_through_mcp(connected, client):
    connected.run("add", f"The flux capacitor {'really ' * 60}needs warming up.", "--approve")
    for name in ("one", "two", "three"):  # These are given in full, as the newest.
        connected.run("add", f"Filler {name}.", "--file", "src/money.py", "--approve")
    sent = client.ask("Say hello.", DONE)
    assert "needs warming" not in sent
    (memory_id,) = set(re.findall(r"\\n(\w+) The flux capacitor really", sent))
    client.ask("Go on.", client.shell(SERVER_STARTS), client.call("recall", query=memory_id), DONE)
    assert "needs warming" in last_request(client)


@pytest.fixture
def progress_notes(connected):
    connected.run("add", "Objective: Round the taxes.", "--kind", "progress", "--approve")
    connected.run("add", "Objective: Unreviewed.", "--kind", "progress")


def long_task(client, tokens):
    """Its last step reports so many tokens that the client compacts."""
    steps = [client.shell(f"seq {step}000 {step}900") for step in range(1, 4)]
    steps[-1] |= {"tokens": tokens}
    return steps


def assert_compacted_and_briefed(client, times=1):
    final = last_request(client)
    assert ("Mock summary" in final, "seq 1000" in final) == (True, False)
    found = re.findall("an older note|Round the taxes|Unreviewed", final)
    assert found == ["an older note", "Round the taxes"] * times


@pytest.mark.parametrize("name", ["claude", "codex", "copilot", "opencode", "qwen"])
def test_the_approved_progress_note_is_there_after_compaction(connected, progress_notes, name):
    client = connected.clients[name]
    if name == "qwen":  # It asks in a side request, and goes by the tokens that this reports.
        client.model.fallback = SUMMARY | {"tokens": 150_000}
        steps = long_task(client, tokens=175_000)
    else:
        steps = [*long_task(client, tokens=990_000), SUMMARY]
    client.ask("Begin the long task.", *steps, *[client.shell("echo on")] * 2, DONE)
    assert_compacted_and_briefed(client)


def test_gemini_is_briefed_again_by_the_first_tool_call_after_compaction(connected, progress_notes):
    """It has no event for that, and compacts only the turns before the latest prompt."""
    client = connected.clients["gemini"]
    client.ask("Begin the long task.", *long_task(client, tokens=100), DONE)
    full = client.shell("echo full") | {"tokens": 600_000}
    client.ask("Go on.", full, client.shell("echo on"), DONE, resume=True)
    before, after = (json.dumps(client.model.requests[at]["body"]) for at in (-2, -1))
    assert after.count("Round the taxes") == before.count("Round the taxes") + 1
    assert_compacted_and_briefed(client, times=2)  # Resuming brought it with the prompt as well.

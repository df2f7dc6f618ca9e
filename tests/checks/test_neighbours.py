import json
from pathlib import Path

import pytest

from curator.checks import conflicts
from curator.checks.neighbours import Neighbours
from curator.memory import dates
from curator.memory.model import Memory, Status, Verb
from curator.review import verdicts

PAIRS = Path(__file__).with_name("pairs-small.json")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "The proxy listens on port 81.",
            "The proxy listens on port 8443.",
            "a changed number, 81 → 8443",
        ),
        (
            "Keep backups for 3 days.",
            "Keep backups for three weeks.",
            "a changed number, 3 days → 3 weeks",
        ),
        (
            "Routes are in web/urls.py.",
            "Routes are in app/routes.py.",
            "a changed path, web/urls.py → app/routes.py",
        ),
        ("Use npm for installs.", "Use pnpm for installs.", "a changed tool, npm → pnpm"),
        ("Errors go to Sentry.", "Errors go to Rollbar.", "a changed tool, Sentry → Rollbar"),
        ("Cache the token.", "Never cache the token.", "one says the opposite"),
        ("Use yarn, not bun.", "Use bun, not yarn.", "one says the opposite"),
        ("Tracing is enabled in CI.", "Tracing is disabled in CI.", "one says the opposite"),
        ("Tracing is not enabled in CI.", "Tracing is disabled in CI.", None),
        ("Locks expire after 120 seconds.", "Locks expire after 2 minutes.", None),
        ("The proxy listens on port 81.", "The debugger listens on port 5678.", None),
        ("Use yarn, not bun.", "Don't use bun; use yarn.", None),
    ],
)
def test_a_likely_conflict_is_named(old, new, expected):
    assert conflicts.hint(old, new) == expected


def test_rejected_and_global_memories_are_neighbours_and_other_projects_are_not(
    curator, home, propose, approved
):
    rejected = propose("Deploys need two approvals.", project="shop")
    verdicts.judge(curator, Verb.REJECTED, [rejected])
    everywhere = approved("Deploys need three approvals.")
    approved("Deploys need four approvals.", project="blog")
    approved("The logo is blue.", project="shop")
    proposal = propose("Deploys need five approvals.", project="shop")
    found = Neighbours(home).of(proposal, curator.read().memories)
    assert {each.memory.id for each in found} == {rejected.id, everywhere.id}
    assert len(curator.read().memories) == 5  # Nothing is merged.


def test_partners_are_shown(model, home):
    now = dates.now()
    pairs = json.loads(PAIRS.read_bytes())
    by_text = {}
    for number, pair in enumerate(pairs):
        for side, status in (("a", Status.APPROVED), ("b", Status.PENDING)):
            by_text[pair[side]] = Memory(
                id=f"{side}{number}",
                text=pair[side],
                status=status,
                created_at=now,
                received_at=now,
            )
    memories = {memory.id: memory for memory in by_text.values()}
    neighbours = Neighbours(home)
    shown = [
        pair["a"] in [near.memory.text for near in neighbours.of(by_text[pair["b"]], memories)]
        for pair in pairs
        if pair["relation"] in ("duplicate", "contradiction")
    ]
    assert sum(shown) >= 0.85 * len(shown) > 0

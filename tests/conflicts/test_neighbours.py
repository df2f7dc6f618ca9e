import json
from datetime import timedelta
from pathlib import Path

from curator.conflicts.neighbours import Neighbours
from curator.memory import dates
from curator.memory.model import Memory, Original, Status, Verb
from curator.review import verdicts

PAIRS = Path(__file__).with_name("pairs-small.json")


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


def imported(memory_id, text, received_at, **fields):
    original = Original(path=f"/shop/{memory_id}.md")
    moments = {"created_at": received_at, "received_at": received_at}
    return Memory(id=memory_id, text=text, original=original, **moments, **fields)


def hints(home, proposal, *others):
    memories = {memory.id: memory for memory in (proposal, *others)}
    return [near.conflict for near in Neighbours(home).of(proposal, memories) if near.conflict]


def test_a_changed_path_is_a_conflict_in_a_later_import_and_not_within_one(home):
    now = dates.now()
    old = imported("old", "Fixtures are kept in `tests/data`.", now)
    text = "Fixtures are kept in `tests/samples`."
    assert hints(home, imported("new", text, now), old) == []
    assert hints(home, imported("new", text, now + timedelta(days=1)), old) == [
        "a changed path, tests/data → tests/samples"
    ]


def test_imported_rules_for_different_files_do_not_conflict(home):
    now = dates.now()
    web = imported("web", "Indent with 2 spaces.", now, files=("web/**",))
    assert hints(home, imported("api", "Indent with 4 spaces.", now, files=("api/**",)), web) == []
    assert hints(home, imported("all", "Indent with 4 spaces.", now), web) != []


def test_a_conflict_is_shown_ahead_of_closer_memories(home):
    now = dates.now()
    heading = "Releasing the desktop installer to customers"
    siblings = [imported(word, f"{heading}: Ship {word}.", now) for word in ("early", "often")]
    rival = imported("rival", "Ship with `make ship`.", now)
    proposal = imported("new", f"{heading}: Ship with `just ship`.", now)
    assert hints(home, proposal, *siblings, rival) == ["a changed tool, make → just"]


def test_a_memory_that_arrives_later_becomes_a_neighbour(curator, home, propose):
    neighbours = Neighbours(home)
    proposal = propose("Deploys of the shop need an approval.", project="shop")
    assert neighbours.of(proposal, curator.read().memories) == []
    later = propose("Deploys of the shop need an approval from the team.", project="shop")
    found = neighbours.of(proposal, curator.read().memories)
    assert [each.memory.id for each in found] == [later.id]

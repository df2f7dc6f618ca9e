"""How often a prompt brings the right memory, and how often it rightly brings nothing.

Then, how often the agent can know of the right memory: from the prompt, or from the briefing.
"""

import json
import os
import random
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks import homes
from curator import app
from curator.base.home import Home
from curator.memory.model import Verb, Via
from curator.memory.proposal import Proposal
from curator.projects.location import Location
from curator.recall import vectors
from curator.recall.notes import size
from curator.recall.preview import compose
from curator.review import verdicts

DATA = Path(__file__).parent / "data"


def load(curator, project):
    """Approve a project's memories. Returns where it is, and the label of each id."""
    proposals = [
        Proposal(text=each["text"], kind=each["kind"], files=each["files"], project=project["name"])
        for each in project["memories"]
    ]
    memories = [each.memory for each in curator.propose(proposals)]
    verdicts.judge(curator, Verb.APPROVED, memories)
    labels = {m.id: each["id"] for m, each in zip(memories, project["memories"], strict=True)}
    return Location(memories[0].project_id), labels


def tally(home, projects):
    tally = Counter()
    for (where, labels), prompts in projects:
        for each in prompts:
            preview = compose(home, where, each["prompt"])
            given = {labels[note.id] for note in preview.delivery.given}
            if each["relevant"]:
                tally.update(asked=1, found=bool(given & set(each["relevant"])))
            else:
                tally.update(idle=1, silent=not given)
    return tally


def score(tally):
    found, silent = tally["found"] / tally["asked"], tally["silent"] / tally["idle"]
    return (
        f"right memory {tally['found']} of {tally['asked']} ({found:.0%}), "
        f"silent {tally['silent']} of {tally['idle']} ({silent:.0%})"
    )


def padded(project, others, total):
    """The project with other projects' memories mixed in, up to a total."""
    rng = random.Random(total)
    added = rng.sample(others, total - len(project["memories"]))
    memories = [*project["memories"], *({**each, "id": "other"} for each in added)]
    rng.shuffle(memories)
    return {**project, "memories": memories}


def reach(home, projects):
    asked = reached = in_briefing = largest = 0
    for (where, labels), prompts in projects:
        briefing = compose(home, where).delivery
        largest = max(largest, size(briefing.text))
        known = {labels[note.id] for note in (*briefing.given, *briefing.named)}
        for each in (each for each in prompts if each["relevant"]):
            given = {
                labels[note.id] for note in compose(home, where, each["prompt"]).delivery.given
            }
            asked += 1
            in_briefing += not known.isdisjoint(each["relevant"])
            reached += not (known | given).isdisjoint(each["relevant"])
    return (
        f"served or named {reached} of {asked} ({reached / asked:.0%}), "
        f"by the briefing alone {in_briefing / asked:.0%}, in at most {largest:,} bytes"
    )


def read(path):
    return json.loads(path.read_bytes())["projects"]


def measure_briefing():
    other_projects = read(DATA / "retrieval-tuning.json") + read(DATA / "retrieval-unseen.json")
    others = [memory for project in other_projects for memory in project["memories"]]
    for total in (60, 300):
        with tempfile.TemporaryDirectory() as folder:
            curator = app.open_home(Home(Path(folder)), Via.CLI)
            listed = [padded(each, others, total) for each in read(DATA / "retrieval-blind.json")]
            projects = [(load(curator, project), project["prompts"]) for project in listed]
            homes.give_model(curator.home)
            vectors.add_all(curator.home)
            print(f"  {f'blind, at {total}':<18}{reach(curator.home, projects)}")
            print(f"  {'':<18}{score(tally(curator.home, projects))}", flush=True)


def measure_search():
    others = filter(None, os.environ.get("RETRIEVAL", "").split(os.pathsep))
    for path in (*sorted(DATA.glob("retrieval-*.json")), *map(Path, others)):
        with tempfile.TemporaryDirectory() as folder:
            curator = app.open_home(Home(Path(folder)), Via.CLI)
            projects = [(load(curator, project), project["prompts"]) for project in read(path)]
            print(f"  {path.stem:<18}words alone:    {score(tally(curator.home, projects))}")
            homes.give_model(curator.home)
            vectors.add_all(curator.home)
            print(f"  {'':<18}with the model: {score(tally(curator.home, projects))}", flush=True)


def main():
    measure_search()
    measure_briefing()

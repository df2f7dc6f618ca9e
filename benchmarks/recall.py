"""How often a prompt brings the right memory, and how often it rightly brings nothing."""

import json
import os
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


def main():
    others = filter(None, os.environ.get("RETRIEVAL", "").split(os.pathsep))
    for path in (*sorted(DATA.glob("retrieval-*.json")), *map(Path, others)):
        with tempfile.TemporaryDirectory() as folder:
            curator = app.open_home(Home(Path(folder)), Via.CLI)
            listed = json.loads(path.read_bytes())["projects"]
            projects = [(load(curator, project), project["prompts"]) for project in listed]
            print(f"  {path.stem:<18}words alone:    {score(tally(curator.home, projects))}")
            homes.give_model(curator.home)
            vectors.add_all(curator.home)
            print(f"  {'':<18}with the model: {score(tally(curator.home, projects))}", flush=True)

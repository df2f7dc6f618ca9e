"""Builds homes with many believable memories."""

import os
import random
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

from curator import app
from curator.base.home import Home
from curator.memory import dates
from curator.memory.model import Kind, Source, Verb, Via
from curator.memory.proposal import Proposal
from curator.review import verdicts
from curator.search import download

WORDS = (
    "cache queue worker deploy schema index retry token session build test release branch config "
    "server client request handler migration timeout needs uses runs before after never always"
).split()
PROJECTS = ("storefront", "billing-api", "infra", "mobile", "docs")


def sizes(*usual):
    return map(int, os.environ["SIZES"].split(",")) if os.environ.get("SIZES") else usual


def sentence(rng, words):
    return " ".join(rng.choices(WORDS, k=words)).capitalize() + "."


def build(folder, size):
    """A quarter of the memories are pending and the rest approved, over five projects."""
    rng, now = random.Random(size), dates.now()
    curator = app.open_home(Home(folder), Via.CLI)
    proposals = [
        Proposal(
            text=f"Note {number}: {sentence(rng, rng.randint(8, 50))}",
            kind=rng.choice(list(Kind)),
            project=rng.choice(PROJECTS),
            files=tuple(f"src/{word}.py" for word in rng.sample(WORDS, 2)),
            tags=(rng.choice(WORDS),),
            source=Source(
                agent="claude",
                session_id=f"session-{number // 4}",
                speaker="user",
                quote=sentence(rng, 20),
                date=now - timedelta(hours=number),
            ),
        )
        for number in range(size)
    ]
    memories = [each.memory for each in curator.propose(proposals)]
    verdicts.judge(curator, Verb.APPROVED, memories[size // 4 :])
    return curator.home


def give_model(home):
    """The model is downloaded once, and kept beside the virtual environment's other files."""
    kept = Path(sys.prefix, "model")
    download.fetch(kept)
    download.fetch(home.model, copy_from=kept)


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


def repository(folder, contents):
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "init", "--initial-branch=main")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Start")
    return folder

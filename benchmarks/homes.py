"""Builds homes with many believable memories."""

import random
from datetime import timedelta

from curator.home import Home
from curator.memory import when
from curator.memory.model import Kind, Source, Verb, Via
from curator.memory.proposal import Proposal
from curator.review import admission, verdicts
from curator.review.curator import Curator

WORDS = (
    "cache queue worker deploy schema index retry token session build test release branch config "
    "server client request handler migration timeout needs uses runs before after never always"
).split()
PROJECTS = ("storefront", "billing-api", "infra", "mobile", "docs")


def sentence(rng, words):
    return " ".join(rng.choices(WORDS, k=words)).capitalize() + "."


def build(folder, size):
    """A quarter of the memories are pending and the rest approved, over five projects."""
    rng, now = random.Random(size), when.now()
    curator = Curator(Home(folder), Via.CLI)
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
    memories = [each.memory for each in admission.propose(curator, proposals)]
    verdicts.judge(curator, Verb.APPROVED, memories[size // 4 :])
    return curator.home

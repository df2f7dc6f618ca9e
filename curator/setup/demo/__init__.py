"""Fills a home with invented memories, which come in by the same ways as real ones."""

import json
import os
import secrets
import tomllib
from collections.abc import Callable
from datetime import datetime, timedelta
from importlib import resources
from pathlib import Path
from typing import Any

from curator import app
from curator.agents.sessions import PastSession, open_transcript
from curator.base import files
from curator.base.home import Home
from curator.checks import checking
from curator.formats import pending_records
from curator.importing import imports
from curator.memory import dates
from curator.memory.model import Source, Verb, Via
from curator.review import corrections, evidence, verdicts
from curator.review.curator import Curator
from curator.setup.demo import repository

_DATA = resources.files(__name__)
_OWN_KEYS = ("age", "verdict", "stop")
"""What a sample has that a pending file's object has not."""


def fill(home: Home, folder: Path, clock: Callable[[], datetime] = dates.now) -> None:
    """The invented projects' own files go in `folder`."""
    text = _DATA.joinpath("samples.toml").read_text(encoding="utf-8")
    samples = tomllib.loads(text.replace("{password}", secrets.token_hex(6)))
    commits = tomllib.loads(_DATA.joinpath("storefront.toml").read_text(encoding="utf-8"))["commit"]
    start = clock()
    checkout = folder / "storefront"
    for name, age in samples["sessions"].items():
        _write_session(_session_path(home, name), folder, start - dates.parse_span(age))

    moment = start
    curator = app.open_home(home, Via.UI, clock=lambda: moment)
    with curator.deferring():
        # In the order in which they happened, so that a commit can outdate a memory.
        for event in sorted(samples["memory"] + commits, key=_age, reverse=True):
            moment = start - _age(event)
            if event in commits:
                repository.commit(checkout, event, moment)
            else:
                _add(curator, event, checkout)
        moment = start - _age(samples["import"])
        imports.propose(curator, imports.survey(curator, [checkout / samples["import"]["file"]]))
        moment = start - _age(samples["report"])
        _report(curator, samples["report"])
    checking.check(curator)


def sessions(home: Home) -> list[PastSession]:
    """The demo's own sessions, newest first. It shows none of the user's."""
    found = []
    for path in _session_path(home, "").parent.glob("*.jsonl"):
        transcript = open_transcript(path)
        next(transcript.turns())  # The first turn tells whose format it is.
        if (stamp := transcript.stamp()) and transcript.session.agent:
            found.append(PastSession(transcript.session.agent, path, stamp))
    return sorted(found, key=lambda session: -session.stamp.modified_ns)


def _session_path(home: Home, name: str) -> Path:
    return home.root / "sessions" / f"{name}.jsonl"


def _age(sample: dict[str, Any]) -> timedelta:
    return dates.parse_span(sample["age"])


def _write_session(path: Path, folder: Path, ended_at: datetime) -> None:
    transcript = (_DATA / "sessions" / path.name).read_text(encoding="utf-8")
    quoted_folder = json.dumps(str(folder)).removesuffix('"')
    files.write_unsynced(path, transcript.replace('"/demo', quoted_folder).encode())
    os.utime(path, (ended_at.timestamp(), ended_at.timestamp()))


def _add(curator: Curator, sample: dict[str, Any], checkout: Path) -> None:
    record = {key: value for key, value in sample.items() if key not in _OWN_KEYS}
    record["date"] = curator.now().isoformat()
    if record.get("project") == checkout.name:
        record["cwd"] = str(checkout)
    name = record.get("source_session", "notes")
    proposals = list(pending_records.proposals(record, f"{name}.json", curator.now()))
    path = _session_path(curator.home, name)
    if path.is_file():
        proposals = evidence.check(curator, open_transcript(path), proposals)
    memories = [admitted.memory for admitted in curator.propose(proposals)]
    if "verdict" in sample:
        memories = verdicts.judge(curator, Verb(sample["verdict"]), memories)
    if sample.get("stop"):
        verdicts.edit(curator, memories, verdicts.Edit(stop=True))


def _report(curator: Curator, report: dict[str, str]) -> None:
    memories = curator.read().memories.values()
    wrong = next(memory for memory in memories if memory.text.startswith(report["about"]))
    source = Source(agent=report["agent"])
    corrections.report(curator, wrong.id, report["observed"], report["correction"], source)

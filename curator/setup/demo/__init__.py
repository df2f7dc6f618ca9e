"""Fills a home with invented memories, which come in by the same ways as real ones."""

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
from curator.formats import pending_records
from curator.memory import dates
from curator.memory.model import Source, Verb, Via
from curator.review import corrections, evidence, verdicts
from curator.review.curator import Curator

_DATA = resources.files(__name__)
_VERDICTS = {"approved": Verb.APPROVED, "rejected": Verb.REJECTED}


def fill(home: Home, clock: Callable[[], datetime] = dates.now) -> None:
    text = _DATA.joinpath("samples.toml").read_text(encoding="utf-8")
    samples = tomllib.loads(text.replace("{password}", secrets.token_hex(6)))
    start = clock()
    moment = start
    curator = app.open_home(home, Via.UI, clock=lambda: moment)
    for name, age in samples["sessions"].items():
        path = _session_path(home, name)
        files.write_unsynced(path, (_DATA / "sessions" / path.name).read_bytes())
        ended_at = (start - dates.parse_span(age)).timestamp()
        os.utime(path, (ended_at, ended_at))
    dated = [(start - dates.parse_span(sample.pop("age")), sample) for sample in samples["memory"]]
    for moment, sample in sorted(dated, key=lambda pair: pair[0]):  # noqa: B007 (it sets the clock)
        _add(curator, sample)
    moment = start - timedelta(hours=6)
    _report(curator, samples["report"])
    (home.pending / "half-saved.json").write_text(samples["unreadable"], encoding="utf-8")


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


def _add(curator: Curator, sample: dict[str, Any]) -> None:
    verb = _VERDICTS.get(sample.pop("verdict", ""))
    name = sample.get("source_session", "notes")
    record = {**sample, "date": curator.now().isoformat()}
    proposals = list(pending_records.proposals(record, f"{name}.json", curator.now()))
    path = _session_path(curator.home, name)
    if path.is_file():
        proposals = evidence.check(curator, open_transcript(path), proposals)
    admitted = curator.propose(proposals)
    if verb:
        verdicts.judge(curator, verb, [result.memory for result in admitted])


def _report(curator: Curator, report: dict[str, str]) -> None:
    memories = curator.read().memories.values()
    wrong = next(memory for memory in memories if memory.text.startswith(report["about"]))
    source = Source(agent=report["agent"])
    corrections.report(curator, wrong.id, report["observed"], report["correction"], source)

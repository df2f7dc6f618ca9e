"""Fills a home with invented memories, which come in by the same ways as real ones."""

import secrets
import tomllib
from collections.abc import Callable
from datetime import datetime, timedelta
from importlib import resources
from typing import Any

from curator import app
from curator.agents.sessions import open_transcript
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
    dated = [(start - dates.parse_span(sample.pop("age")), sample) for sample in samples["memory"]]
    for moment, sample in sorted(dated, key=lambda pair: pair[0]):  # noqa: B007 (it sets the clock)
        _add(curator, sample)
    moment = start - timedelta(hours=6)
    _report(curator, samples["report"])
    (home.pending / "half-saved.json").write_text(samples["unreadable"], encoding="utf-8")


def _add(curator: Curator, sample: dict[str, Any]) -> None:
    verb = _VERDICTS.get(sample.pop("verdict", ""))
    name = sample.get("source_session", "notes")
    record = {**sample, "date": curator.now().isoformat()}
    proposals = list(pending_records.proposals(record, f"{name}.json", curator.now()))
    session = _DATA / "sessions" / f"{name}.jsonl"
    if session.is_file():
        path = curator.home.root / "sessions" / session.name
        files.write_unsynced(path, session.read_bytes())
        proposals = evidence.check(curator, open_transcript(path), proposals)
    admitted = curator.propose(proposals)
    if verb:
        verdicts.judge(curator, verb, [result.memory for result in admitted])


def _report(curator: Curator, report: dict[str, str]) -> None:
    memories = curator.read().memories.values()
    wrong = next(memory for memory in memories if memory.text.startswith(report["about"]))
    source = Source(agent=report["agent"])
    corrections.report(curator, wrong.id, report["observed"], report["correction"], source)

"""Fills a home with invented memories, by the same ways in that real ones take."""

import secrets
import tomllib
from collections.abc import Callable
from datetime import datetime, timedelta
from importlib.resources import files
from typing import Any

from curator.base.home import Home
from curator.formats import pending_records
from curator.memory import dates
from curator.memory.model import Source, Verb, Via
from curator.review import corrections, evidence, ingest, verdicts
from curator.review.curator import Curator
from curator.setup.demo import sessions
from curator.transcripts.transcript import Transcript

_VERDICTS = {"approved": Verb.APPROVED, "rejected": Verb.REJECTED}


def fill(home: Home, clock: Callable[[], datetime] = dates.now) -> None:
    text = files(__name__).joinpath("samples.toml").read_text(encoding="utf-8")
    samples = tomllib.loads(text.replace("{password}", secrets.token_hex(6)))
    start = moment = clock()
    curator = Curator(home, Via.UI, clock=lambda: moment)
    aged = [(start - dates.parse_span(sample.pop("age")), sample) for sample in samples["memory"]]
    for moment, sample in sorted(aged, key=lambda pair: pair[0]):
        verb = _VERDICTS.get(sample.pop("verdict", ""))
        record: dict[str, Any] = {**sample, "date": moment.isoformat()}
        if turns := samples["sessions"].get(session_id := record.get("source_session")):
            transcript = home.root / "sessions" / f"{session_id}.jsonl"
            sessions.write(transcript, turns)
            record["transcript"] = str(transcript)
        origin = f"{record.get('source_session', 'notes')}.json"
        proposals = list(pending_records.proposals(record, origin, moment))
        if turns:
            proposals = evidence.check(curator, Transcript(transcript), proposals)
        admitted = ingest.propose(curator, proposals)
        if verb:
            verdicts.judge(curator, verb, [each.memory for each in admitted])
    moment, report = start - timedelta(hours=6), samples["report"]
    wrong = next(m for m in curator.read().memories.values() if m.text.startswith(report["about"]))
    corrections.report(
        curator, wrong.id, report["observed"], report["correction"], Source(agent="claude")
    )
    (home.pending / "half-saved.json").write_text(samples["unreadable"], encoding="utf-8")

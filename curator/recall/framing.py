"""Turns a curated entry into a note, escaping any tag that could close the block around it."""

import re
from datetime import datetime

from curator.base.words import shorten
from curator.formats.curated import GLOBAL, Entry, doubt_warning
from curator.guard.hidden import visible
from curator.recall.importance import importance
from curator.recall.notes import FILES_LABEL, Note

_ADVICE = {
    "procedure": "Try this first, check each step, explore if it fails, then report what worked.",
    "progress": "Check git and the tests before going on: work may have moved since.",
}
_ENDING_LABELS = {"open_issues": "Open issues", "next_step": "Next step"}
# Our own tags, and those that agents wrap our text in. Some agents send `<` as `&lt;`, so that
# spelling counts too.
_TAG = re.compile(
    r"(<|&lt;|&#0*60;|&#x0*3c;)"
    r"(?=[\s/]*(?:memcurator|system(?:-reminder|\s*(?:>|&gt;))|hook_context|untrusted_context)"
    r"|\s*/[\s/]*memor(?:y|ies)\b|\s*memory\s+\w+\s*=|\|\w+\|)",
    re.IGNORECASE,
)


def note(entry: Entry) -> Note:
    kind = entry["kind"]
    # A progress note is as old as the work that it describes, whenever it was approved.
    if kind == "progress":
        moment = entry["created_at"]
    else:
        moment = entry["confirmed_at"] or entry["created_at"]
    body = entry["text"]
    if entry["files"]:
        body += f"\n{FILES_LABEL}{shorten(', '.join(entry['files']), 300)}"
    return Note(
        id=entry["id"],
        place=entry["project_id"] or GLOBAL,
        kind=kind,
        dated=datetime.fromisoformat(moment).timestamp(),
        branch=entry["branch"],
        has_successor=bool(entry.get("withheld")),
        opening=_opening(entry, date=moment[:10]),
        body=escape(body),
        ending=escape(_ending(entry)),
        checksum=entry.get("checksum", ""),
        gist=escape(_gist(entry)),
        importance=importance(entry),
        line=entry.get("line") or 0,
        created=datetime.fromisoformat(entry["created_at"]).timestamp(),
    )


def escape(text: str) -> str:
    return _TAG.sub(r"\1\\", visible(text))


def _gist(entry: Entry) -> str:
    """The first release published none."""
    gist = entry.get("gist") or shorten(entry["text"], 300)
    return f"(In doubt) {gist}" if entry.get("in_doubt") else gist


def _opening(entry: Entry, date: str) -> str:
    """The opening tag, then any warning of doubt, then any advice for this kind of memory."""
    fields = {"id": entry["id"], "kind": entry["kind"], "date": date}
    if entry["kind"] == "progress":
        fields |= {"branch": entry["branch"], "commit": (entry["commit"] or "")[:12]}
    attributes = [f'{name}="{_attribute(value)}"' for name, value in fields.items() if value]
    doubt = doubt_warning(concern["cause"] for concern in entry.get("concerns", ()))
    lines = (f"<memory {' '.join(attributes)}>", doubt, _ADVICE.get(entry["kind"]))
    return "\n".join(line for line in lines if line)


def _attribute(value: str) -> str:
    return re.sub(r'["<>&]', "_", shorten(visible(value), 60))


def _ending(entry: Entry) -> str:
    for name, label in _ENDING_LABELS.items():
        if value := entry.get("details", {}).get(name):
            return f"{label}: {value if isinstance(value, str) else '; '.join(value)}"
    return ""

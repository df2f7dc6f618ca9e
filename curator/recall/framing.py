"""Turns a curated entry into a note: dated, framed by its kind, and unable to leave its block."""

import re
from datetime import datetime

from curator.base.words import shorten
from curator.formats.curated import GLOBAL, Entry, doubt_warning
from curator.guard.hidden import visible
from curator.recall.notes import Note

_ADVICE = {
    "procedure": "Try this first, check each step, explore if it fails, then report what worked.",
    "progress": "Check git and the tests before going on: work may have moved since.",
}
_ENDINGS = {"open_issues": "Open issues", "next_step": "Next step"}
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
    moment = (kind != "progress" and entry["confirmed_at"]) or entry["created_at"]
    facts = {"id": entry["id"], "kind": kind, "date": moment[:10]}
    if kind == "progress":
        facts |= {"branch": entry["branch"], "commit": (entry["commit"] or "")[:12]}
    attributes = (f'{name}="{_attribute(value)}"' for name, value in facts.items() if value)
    doubt = doubt_warning(concern["cause"] for concern in entry.get("concerns", ()))
    opening = (f"<memory {' '.join(attributes)}>", doubt, _ADVICE.get(kind))
    files = f"\nFiles: {shorten(', '.join(entry['files']), 300)}" if entry["files"] else ""
    return Note(
        id=entry["id"],
        place=entry["project_id"] or GLOBAL,
        kind=kind,
        dated=datetime.fromisoformat(moment).timestamp(),
        branch=entry["branch"],
        is_withheld=bool(entry.get("withheld")),
        opening="\n".join(filter(None, opening)),
        body=escape(entry["text"] + files),
        ending=escape(_ending(entry)),
        checksum=entry.get("checksum", ""),
    )


def escape(text: str) -> str:
    return _TAG.sub(r"\1\\", visible(text))


def _attribute(value: str) -> str:
    return re.sub(r'["<>&]', "_", shorten(visible(value), 60))


def _ending(entry: Entry) -> str:
    for name, label in _ENDINGS.items():
        if value := entry.get("details", {}).get(name):
            return f"{label}: {value if isinstance(value, str) else '; '.join(value)}"
    return ""

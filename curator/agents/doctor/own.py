"""Checks memcurator's own files."""

import os
import shlex
import sqlite3
import stat
from collections import Counter
from contextlib import closing

from curator import settings
from curator.agents.doctor.finding import SYNC, Finding, Findings
from curator.errors import InputError
from curator.home import Home, abbreviate
from curator.memory import lifecycle, when
from curator.project import folders_at
from curator.recall import curated, download, index, indexing, model, vectors
from curator.review import describe
from curator.store.store import Store
from curator.words import count


def check_permissions(home: Home) -> Findings:
    root, quoted = home.root, shlex.quote(str(home.root))
    if not root.is_dir():
        yield Finding("note", f"{abbreviate(root)} does not exist yet.", SYNC)
        return
    ours = [root, *(p for p in root.rglob("*") if home.pending not in p.parents)]
    modes = {path: path.stat().st_mode for path in ours if path.exists() and not path.is_symlink()}
    # What the user saved in here, such as their settings, is covered by the folder's own mode.
    exposed = [p for p, mode in modes.items() if mode & 0o077 and p != home.config]
    locked = [
        p for p, m in modes.items() if not (m & stat.S_IWUSR and os.access(p, os.R_OK | os.W_OK))
    ]
    if locked:
        yield Finding(
            "problem", f"{abbreviate(locked[0])} cannot be written.", f"chmod -R u+rwX {quoted}"
        )
    if exposed:
        yield Finding(
            "problem", f"Others may read {abbreviate(exposed[0])}.", f"chmod -R go= {quoted}"
        )
    if not (locked or exposed):
        yield Finding("ok", f"{abbreviate(root)} is private.")


def check_settings(home: Home) -> Findings:
    distiller = settings.load(home.config).capture.distiller
    yield Finding("ok", f"Sessions are distilled by {distiller}.")


def check_store(home: Home) -> Findings:
    snapshot, now = Store(home).read(), when.now()
    tally = Counter(memory.status for memory in snapshot.memories.values())
    yield Finding("ok", ", ".join(f"{n:,} {status}" for status, n in tally.items()) or "Empty.")
    served = {memory.id: memory.text for memory in snapshot.served(now)}
    try:
        curated.listed(home.curated / curated.MARKS_NAME, "projects")
        listed = (
            curated.listed(index.source(home, place), "memories") for place in indexing.places(home)
        )
        published = {
            e.get("id"): e.get("text")
            for each in listed
            for e in each
            if e.get("seal") == curated.seal(e)
        }
    except InputError as error:
        yield Finding("problem", str(error), SYNC)
        return
    lapsed = {m.id for m in snapshot.memories.values() if lifecycle.is_past_expiry(m, now)}
    if {key: text for key, text in published.items() if key not in lapsed} != served:
        yield Finding("problem", "The curated set is behind the store.", SYNC)


def check_projects(home: Home) -> Findings:
    """Silent while there is nothing to say."""
    projects = Store(home).read().projects.values()
    for project in projects:
        for export in (each for each in project.exports if not folders_at(each.root)):
            detail = f"The export {export.target} was in {abbreviate(export.root)}, which is gone."
            yield Finding("note", detail, f"If that was moved, run `{SYNC}` in it.")
    if waiting := [project.name for project in projects if project.is_provisional]:
        yield Finding("note", *describe.waiting_for_checkouts(waiting))


def check_indexes(home: Home) -> Findings:
    with closing(index.connect(":memory:")) as database:
        if ("ENABLE_FTS5",) not in database.execute("PRAGMA compile_options").fetchall():
            yield Finding(
                "problem",
                "This Python's SQLite has no FTS5.",
                "Install memcurator with another Python.",
            )
            return
    behind = [place for place in indexing.places(home) if not _is_current(home, place)]
    if behind:
        yield Finding(
            "problem",
            f"{abbreviate(index.path(home, behind[0]))} is missing, damaged or behind.",
            SYNC,
        )
    elif lacking := vectors.lacking(home):
        yield Finding("note", f"{count(lacking)} can be found by words alone so far.", SYNC)
    else:
        yield Finding("ok", "Up to date.")


def _is_current(home: Home, place: str) -> bool:
    try:
        if database := index.open_current(home, place):
            database.close()
    except sqlite3.Error:
        return False
    return database is not None and indexing.is_sound(index.path(home, place))


def check_model(home: Home) -> Findings:
    fix = "memcurator model fetch"
    if download.is_intact(home.model):
        from curator.recall import embedder

        embedder.load(home.model)
        yield Finding("ok", f"{model.REPOSITORY} loads.")
    elif any(home.model.glob("*")):
        yield Finding(
            "problem", f"The files in {abbreviate(home.model)} are incomplete or damaged.", fix
        )
    else:
        yield Finding("note", "Not downloaded, so search is by words alone.", fix)

"""Checks everything between a verdict and an agent, and says how to fix what is broken."""

import os
import shlex
import sqlite3
import stat
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from curator import app
from curator.agents import registry
from curator.base import failure_log, locks, platform
from curator.base.errors import BusyError, CuratorError, InputError
from curator.base.home import Home, abbreviate
from curator.base.words import count
from curator.capture import queue
from curator.formats import curated
from curator.guard import vendors
from curator.memory import dates, lifecycle
from curator.projects.checkout import folders_at
from curator.projects.keys import read_project_keys
from curator.recall import index_files, index_writer, vectors
from curator.review import describe
from curator.search import download, model_files
from curator.setup import agent_doctor, distiller_choice, distiller_doctor, transcript_doctor
from curator.setup.diagnosis import Diagnoses, Diagnosis
from curator.store.store import Store

SYNC = "memcurator sync"

_WORKER_TIMEOUT_SECONDS = 60
_RECENT_SECONDS = 24 * 3600
_STUCK_AFTER_SECONDS = 3600


def examine(home: Home, tries_distiller: bool = False) -> Iterator[tuple[str, Diagnosis]]:
    """Each finding, with its subject. It changes nothing."""
    checks: dict[str, Callable[[Home], Diagnoses]] = {
        "Home": check_permissions,
        "Settings": check_settings,
        "Store": check_store,
        "Projects": check_projects,
        "Index": check_indexes,
        "Model": check_model,
        **{agent.title: partial(agent_doctor.check, agent) for agent in registry.all_agents()},
        "Sessions": transcript_doctor.check,
        "Distiller": distiller_doctor.check,
        "Secrets": check_scanner,
        "Worker": check_worker,
        "Hook log": check_failures,
    }
    if tries_distiller:
        checks["Trial"] = distiller_doctor.try_it
    for subject, check in checks.items():
        try:
            yield from ((subject, finding) for finding in check(home))
        except (CuratorError, OSError) as error:
            fix = "Correct that, and run `memcurator doctor` again."
            yield subject, Diagnosis("problem", failure_log.explain(error), fix)


def check_permissions(home: Home) -> Diagnoses:
    root, quoted = home.root, shlex.quote(str(home.root))
    if not root.is_dir():
        yield Diagnosis("note", f"{abbreviate(root)} does not exist yet.", SYNC)
        return
    exposed = []
    locked = []
    for path in (root, *root.rglob("*")):
        if home.pending in path.parents or path.is_symlink() or not path.exists():
            continue
        mode = path.stat().st_mode
        # What the user saved in here, such as their settings, is covered by the folder's own mode.
        if platform.is_readable_by_others(mode) and path != home.config:
            exposed.append(abbreviate(path))
        if not (mode & stat.S_IWUSR and os.access(path, os.R_OK | os.W_OK)):
            locked.append(abbreviate(path))
    if locked:
        yield Diagnosis("problem", f"{locked[0]} cannot be written.", f"chmod -R u+rwX {quoted}")
    if exposed:
        yield Diagnosis("problem", f"Others may read {exposed[0]}.", f"chmod -R go= {quoted}")
    if not (locked or exposed):
        yield Diagnosis("ok", f"{abbreviate(root)} is private.")


def check_settings(home: Home) -> Diagnoses:
    yield Diagnosis("ok", distiller_choice.meaning(app.load_settings(home).capture))


def check_store(home: Home) -> Diagnoses:
    snapshot, now = Store(home).read(), dates.now()
    tally = Counter(memory.status for memory in snapshot.memories.values())
    yield Diagnosis("ok", ", ".join(f"{n:,} {status}" for status, n in tally.items()) or "Empty.")
    served = {memory.id: memory.text for memory in snapshot.served(now)}
    try:
        read_project_keys(home.project_keys)
        published = _published_texts(home)
    except InputError as error:
        yield Diagnosis("problem", str(error), SYNC)
        return
    lapsed = {m.id for m in snapshot.memories.values() if lifecycle.is_past_expiry(m, now)}
    if {key: text for key, text in published.items() if key not in lapsed} == served:
        return
    if home.journal.exists():
        yield Diagnosis("note", "The latest verdicts are saved, and not yet published.", SYNC)
    else:
        yield Diagnosis("problem", "The curated set is behind the store.", SYNC)


def _published_texts(home: Home) -> dict[str, str]:
    """By id, the text of each memory that agents may be served."""
    texts = {}
    for place in index_writer.places(home):
        for entry in curated.read_list(index_files.source(home, place), "memories"):
            if curated.verified(entry):
                texts[entry["id"]] = entry["text"]
    return texts


def check_projects(home: Home) -> Diagnoses:
    """Silent while there is nothing to say."""
    projects = Store(home).read().projects.values()
    for project in projects:
        for export in (each for each in project.exports if not folders_at(each.root)):
            detail = f"The export {export.target} was in {abbreviate(export.root)}, which is gone."
            yield Diagnosis("note", detail, f"If that was moved, run `{SYNC}` in it.")
    if waiting := [project.name for project in projects if project.is_provisional]:
        yield Diagnosis("note", *describe.waiting_for_checkouts(waiting))


def check_indexes(home: Home) -> Diagnoses:
    with closing(index_files.connect(":memory:")) as database:
        if ("ENABLE_FTS5",) not in database.execute("PRAGMA compile_options").fetchall():
            yield Diagnosis(
                "problem",
                "This Python's SQLite has no FTS5.",
                "Install memcurator with another Python.",
            )
            return
    behind = [place for place in index_writer.places(home) if not _is_current(home, place)]
    if behind:
        yield Diagnosis(
            "problem",
            f"{abbreviate(index_files.path(home, behind[0]))} is missing, damaged or behind.",
            SYNC,
        )
    elif lacking := vectors.lacking(home):
        yield Diagnosis("note", f"{count(lacking)} can be found by words alone so far.", SYNC)
    else:
        yield Diagnosis("ok", "Up to date.")


def _is_current(home: Home, place: str) -> bool:
    try:
        if database := index_files.open_current(home, place):
            database.close()
    except sqlite3.Error:
        return False
    return database is not None and index_writer.is_sound(index_files.path(home, place))


def check_model(home: Home) -> Diagnoses:
    fix = "memcurator model fetch"
    if not model_files.has_runtime():
        fix = "Install memcurator with a Python for which onnxruntime has a build, if there is one."
        yield Diagnosis("note", model_files.NO_RUNTIME, fix)
    elif download.is_intact(home.model):
        from curator.search import embedder

        embedder.load(home.model)
        yield Diagnosis("ok", f"{model_files.REPOSITORY} loads.")
    elif any(home.model.glob("*")):
        yield Diagnosis(
            "problem", f"The files in {abbreviate(home.model)} are incomplete or damaged.", fix
        )
    else:
        yield Diagnosis("note", "Not downloaded, so search is by words alone.", fix)


def check_worker(_: Home) -> Diagnoses:
    """Start a real worker as a hook would, in a throw-away home, and see that it publishes."""
    with tempfile.TemporaryDirectory(prefix="memcurator-") as folder:
        trial = Home(Path(folder))
        try:
            queue.start_worker(trial)
            with locks.held(trial.worker_lock, _WORKER_TIMEOUT_SECONDS):
                failures = [failure.message for failure in failure_log.since(trial, 0)]
        except (OSError, NotImplementedError, BusyError) as error:
            failures = [failure_log.explain(error)]
        if not failures and (trial.curated / curated.INDEX_NAME).exists():
            yield Diagnosis("ok", "It starts, so hooks can capture sessions.")
            return
    detail = " ".join(("It does not run, so hooks capture nothing.", *failures))
    yield Diagnosis("problem", detail, "Install memcurator again, perhaps with another Python.")


def check_scanner(_: Home) -> Diagnoses:
    if not vendors.is_available():
        detail = (
            "Kingfisher is not installed, so a harmless id may be masked as if it were a token."
        )
        yield Diagnosis("note", detail, "Add such ids to guard.allow in the settings.")


def check_failures(home: Home) -> Diagnoses:
    recent = failure_log.since(home, time.time() - _RECENT_SECONDS)
    tally = Counter(failure.message for failure in recent)
    latest = list({failure.message: failure for failure in recent}.values())[-3:]
    for failure in latest:
        times = f" ({tally[failure.message]} times)" if tally[failure.message] > 1 else ""
        fix = f"Run `{SYNC}`. If all else is well, delete {abbreviate(home.hook_log)}."
        yield Diagnosis("problem", f"{failure.at} {failure.origin}: {failure.message}{times}", fix)
    if not recent:
        yield Diagnosis("ok", "No failures in the last day.")
    if stuck := queue.count_new(home, _STUCK_AFTER_SECONDS):
        yield Diagnosis(
            "note",
            f"{count(stuck, 'session')} queued over an hour ago.",
            "memcurator capture --all",
        )

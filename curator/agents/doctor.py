"""Looks at everything that stands between a verdict and an agent, and says how to mend it."""

import os
import shlex
import shutil
import sqlite3
import stat
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Literal, NamedTuple

from curator import settings, user_files
from curator.agents import entries, failures, install, jobs
from curator.agents.agent import Agent
from curator.agents.json_text import JsonText
from curator.errors import CuratorError, InputError
from curator.home import Home, abbreviate
from curator.memory import lifecycle, when
from curator.recall import curated, download, index, indexing, model, vectors
from curator.store.store import Store
from curator.words import count, either

_RECENT = 24 * 3600
_STUCK_AFTER = 3600
_SYNC = "memcurator sync"


class Finding(NamedTuple):
    state: Literal["ok", "note", "problem"]
    detail: str
    fix: str | None = None


Findings = Iterator[Finding]


def examine(home: Home) -> Iterator[tuple[str, Finding]]:
    """Each finding, with its subject. It changes nothing."""
    checks: dict[str, Callable[[Home], Findings]] = {
        "Home": _permissions,
        "Settings": _settings,
        "Store": _store,
        "Index": _indexes,
        "Model": _model,
        **{agent.title: partial(_agent, agent) for agent in install.AGENTS.values()},
        "Hook log": _failures,
    }
    for subject, check in checks.items():
        try:
            yield from ((subject, finding) for finding in check(home))
        except (CuratorError, OSError) as error:
            fix = "Correct that, and run `memcurator doctor` again."
            yield subject, Finding("problem", failures.explain(error), fix)


def _permissions(home: Home) -> Findings:
    root, quoted = home.root, shlex.quote(str(home.root))
    if not root.is_dir():
        yield Finding("note", f"{abbreviate(root)} does not exist yet.", _SYNC)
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


def _settings(home: Home) -> Findings:
    distiller = settings.load(home.config).capture.distiller
    yield Finding("ok", f"Sessions are distilled by {distiller}.")


def _store(home: Home) -> Findings:
    snapshot, now = Store(home).read(), when.now()
    tally = Counter(memory.status for memory in snapshot.memories.values())
    yield Finding("ok", ", ".join(f"{n:,} {status}" for status, n in tally.items()) or "Empty.")
    served = {m.id: m.text for m in snapshot.memories.values() if lifecycle.is_served(m, now)}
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
        yield Finding("problem", str(error), _SYNC)
        return
    lapsed = {m.id for m in snapshot.memories.values() if lifecycle.is_past_expiry(m, now)}
    if {key: text for key, text in published.items() if key not in lapsed} != served:
        yield Finding("problem", "The curated set is behind the store.", _SYNC)


def _indexes(home: Home) -> Findings:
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
            _SYNC,
        )
    elif lacking := vectors.lacking(home):
        yield Finding("note", f"{count(lacking)} can be found by words alone so far.", _SYNC)
    else:
        yield Finding("ok", "Up to date.")


def _is_current(home: Home, place: str) -> bool:
    try:
        if database := index.open_current(home, place):
            database.close()
    except sqlite3.Error:
        return False
    return database is not None and indexing.is_sound(index.path(home, place))


def _model(home: Home) -> Findings:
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


def _agent(agent: Agent, home: Home) -> Findings:
    fix = f"memcurator install {agent.name}"
    try:
        hook_settings = JsonText(user_files.read(agent.hook_file()).text)
    except InputError as error:
        raise InputError(f"{agent.hook_file()}: {error}.") from None
    try:
        server = agent.server_in(user_files.read(agent.server_file()).text)
    except InputError as error:
        raise InputError(f"{agent.server_file()}: {error}.") from None
    found = entries.find_hooks(hook_settings)
    if not (found or server):
        is_here = agent in install.present()
        yield (
            Finding("note", "Not connected.", fix)
            if is_here
            else Finding("ok", "Not on this machine.")
        )
        return
    missing = [hook.event for hook in agent.hooks if all(hook.event != f.event for f in found)]
    missing += [] if server else ["the MCP server"]
    faults = [f"It lacks {either(missing, 'and')}."] if missing else []
    faults += dict.fromkeys(filter(None, (_fault(str(f.handler["command"]), home) for f in found)))
    faults += _server_faults(server) if isinstance(server, dict) else ()
    problems = [Finding("problem", fault, fix) for fault in faults]
    if isinstance(server, dict) and server.get("enabled") is False:
        problems.append(
            Finding(
                "problem",
                "Its MCP server is turned off.",
                f"Remove `enabled` in {agent.server_file()}.",
            )
        )
    problems += (Finding("problem", *obstacle) for obstacle in agent.obstacles(hook_settings))
    yield from problems or [Finding("ok", f"{count(len(found), 'hook')} and the MCP server.")]


def _server_faults(server: dict[str, object]) -> Iterator[str]:
    if not shutil.which(program := str(server.get("command"))):
        yield f"Its MCP server is {program}, which is gone."


def _fault(command: str, home: Home) -> str | None:
    try:
        words = shlex.split(command)
    except ValueError:
        return "A hook's command has an unclosed quote."
    if "=" not in words[0] and not shutil.which(os.path.expandvars(words[0])):
        return f"Its hooks run {words[0]}, which is gone."
    its_home = words[words.index("--home") + 1] if "--home" in words[:-1] else Home.DEFAULT
    if Home.find(its_home).root.resolve() != home.root.resolve():
        return f"Its hooks use another home, {its_home}."
    return None


def _failures(home: Home) -> Findings:
    recent = failures.since(home, time.time() - _RECENT)
    tally = Counter(failure.message for failure in recent)
    latest = list({failure.message: failure for failure in recent}.values())[-3:]
    for failure in latest:
        times = f" ({tally[failure.message]} times)" if tally[failure.message] > 1 else ""
        fix = f"Run `{_SYNC}`. If all else is well, delete {abbreviate(home.hook_log)}."
        yield Finding("problem", f"{failure.at} {failure.origin}: {failure.message}{times}", fix)
    if not recent:
        yield Finding("ok", "No failures in the last day.")
    if stuck := jobs.older_than(home, _STUCK_AFTER):
        yield Finding(
            "note",
            f"{count(stuck, 'session')} queued over an hour ago.",
            "memcurator capture --all",
        )

"""What each agent loads in a checkout, and what it leaves unread."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from curator.agents import loading, registry
from curator.agents.agent import Agent
from curator.agents.loading import LoadedFile, Loader
from curator.audit.audited_files import AuditedFile
from curator.audit.finding import Fault, Finding
from curator.base.words import count


class Load(NamedTuple):
    agent: Agent
    at_start: list[LoadedFile]
    """In a session that starts at the checkout's root."""
    on_demand: list[LoadedFile]
    """Once it touches the files that they are about."""


def of_each_agent(root: Path, files: Sequence[AuditedFile]) -> list[Load]:
    loads = []
    for agent in registry.all_agents():
        loaded = agent.loaded_files(Loader(root, touched=_folders(root, files)))
        on_demand = [file for file in loaded if file.patterns]
        loads.append(Load(agent, loading.at_start(loaded), on_demand))
    return loads


def unread_parts(root: Path, files: Sequence[AuditedFile]) -> Iterator[Finding]:
    """A limit counts all files from the root down, so each folder with instructions is tried."""
    by_path = {file.path.resolve(): file for file in files}
    for agent in registry.all_agents():
        if agent.instruction_limit is None:
            continue
        limit = f"{agent.instruction_limit // 1024} KB"
        for folder in _folders(root, files):
            for loaded in agent.loaded_files(Loader(root, folder)):
                file = by_path.get(loaded.path.resolve())
                if file and loaded.dropped and not loaded.content:
                    sentence = f"{agent.title} never reads it: earlier files use up its {limit}."
                    yield file.finding(1, Fault.OVERSIZED, sentence)
                elif file and loaded.dropped:
                    sentence = (
                        f"{agent.title} stops reading here, at its limit of {limit}, "
                        f"and misses the last {count(loaded.dropped, 'byte')}."
                    )
                    yield file.finding(loaded.content.count(b"\n") + 1, Fault.OVERSIZED, sentence)


def _folders(root: Path, files: Sequence[AuditedFile]) -> list[Path]:
    return sorted({root, *(file.path.parent for file in files)})

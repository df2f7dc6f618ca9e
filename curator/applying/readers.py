"""The agents that read a checkout's instruction files, and how much each of them loads."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from curator.agents import loading, registry
from curator.agents.agent import Agent
from curator.agents.loading import LoadedFile, Loader
from curator.instructions import locations

Contents = Mapping[Path, bytes | None]
"""What some files are about to hold. None for one that is to be deleted."""


class LoadChange(NamedTuple):
    """How many bytes of instructions an agent gets at the start of each session."""

    agent: str
    before: int
    after: int


class Readers:
    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def in_use(self) -> dict[Agent, list[LoadedFile]]:
        """The agents on this machine, and those that the checkout has files for."""
        found = {}
        for agent in registry.all_agents():
            files = agent.loaded_files(Loader(self.root))
            if agent.folder().is_dir() or any(is_made_for(agent, file.path) for file in files):
                found[agent] = files
        return found

    def of(self, path: Path) -> list[Agent]:
        """Those that load a file in every session."""
        return [
            agent
            for agent, files in self.in_use.items()
            if any(os.path.samefile(file.path, path) for file in loading.at_start(files))  # noqa: PTH121
        ]

    def would_load(self, agent: Agent, path: Path, content: bytes) -> bool:
        return any(file.path == path for file in self._loaded(agent, {path: content}))

    def loads(self, contents: Contents) -> list[LoadChange]:
        loads = []
        for agent, files in self.in_use.items():
            before = loading.size(loading.at_start(files))
            after = loading.size(loading.at_start(self._loaded(agent, contents)))
            if before or after:
                loads.append(LoadChange(agent.title, before, after))
        return loads

    def _loaded(self, agent: Agent, contents: Contents) -> list[LoadedFile]:
        planned = {Path(os.path.realpath(path)): content for path, content in contents.items()}
        return agent.loaded_files(Loader(self.root, planned=planned))


def is_made_for(agent: Agent, path: Path) -> bool:
    """Whether the file's name or folder is this agent's own, although others may read it too."""
    rule_format = agent.rule_format()
    is_in_its_folder = rule_format is not None and f"/{rule_format.folder}/" in path.as_posix()
    return is_in_its_folder or agent is locations.agent_by_file_name(path)

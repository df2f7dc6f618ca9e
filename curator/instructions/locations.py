"""Where instruction files are, according to what each agent says that it loads."""

import os
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from curator.agents import registry
from curator.agents.agent import Agent
from curator.agents.loading import markdown_below
from curator.agents.other_instructions import OTHER_INSTRUCTIONS, OtherInstructions
from curator.base import log
from curator.base.errors import GitError
from curator.base.git import git


def instruction_files(root: Path) -> list[Path]:
    """Every instruction file in a checkout, whichever tool it is for, apart from `@imports`."""
    return [path for path in _candidates(root) if is_inside(path, root)]


def links_out_of(root: Path) -> list[Path]:
    """The instruction files that `instruction_files` leaves out, as they are really elsewhere."""
    return [path for path in _candidates(root) if path.is_file() and not is_inside(path, root)]


def files_above(root: Path) -> list[Path]:
    """The instruction files in the folders above a checkout, which some agents load too."""
    paths = [
        folder / name for folder in root.parents for name in project_files() if "/" not in name
    ]
    return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113 (it never raises)


def tool_that_loads(path: Path) -> str | None:
    """The name of the tool that loads a file, going by where the file is."""
    if agent := agent_by_rules_folder(path) or agent_by_file_name(path):
        return agent.title
    other = _other_instructions(path)
    return other.loaded_by if other else None


def is_main_file(path: Path) -> bool:
    """Whether it holds a tool's general instructions, unlike the files in a folder of rules."""
    other = _other_instructions(path)
    return bool(agent_by_file_name(path) or (other and "*" not in other.pattern))


def is_notes(path: Path) -> bool:
    other = _other_instructions(path)
    return other is not None and other.is_notes


def is_inside(path: Path, folder: Path) -> bool:
    """A repository must not have us read the user's other files, by an import or by a link."""
    try:
        return path.is_file() and path.resolve().is_relative_to(folder.resolve())
    except (OSError, ValueError):
        return False


def project_files() -> list[str]:
    """The instruction files that a folder of a project may have."""
    return [name for agent in registry.all_agents() for name in agent.instruction_files]


def personal_files() -> list[Path]:
    """The instruction files that agents load in every project. They need not exist."""
    return [path for agent in registry.all_agents() for path in agent.personal_instructions()]


def rule_files(root: Path) -> list[Path]:
    return [path for folder in _rules_folders() for path in markdown_below(root / folder)]


def agent_folders() -> set[str]:
    """The folders in a project that hold an agent's instructions rather than code."""
    patterns = (other.pattern for other in OTHER_INSTRUCTIONS)
    nested = [name for name in (*project_files(), *_rules_folders(), *patterns) if "/" in name]
    return {name.partition("/")[0] for name in nested}


def agent_by_file_name(path: Path) -> Agent | None:
    """The agent whose instruction files are called like this one."""
    for agent in registry.all_agents():
        names = (PurePosixPath(name).name.lower() for name in agent.instruction_files)
        if path.name.lower() in names:
            return agent
    return None


def agent_by_rules_folder(path: Path) -> Agent | None:
    """The agent in whose folder of rules this file is."""
    for agent in registry.all_agents():
        if agent.rules_folder and f"/{agent.rules_folder}/" in path.as_posix():
            return agent
    return None


def _candidates(root: Path) -> list[Path]:
    paths = [path for path in _markdown_files(root) if agent_by_file_name(path)]
    paths += rule_files(root)
    paths += (path for other in OTHER_INSTRUCTIONS for path in root.glob(other.pattern))
    return sorted(set(paths))


def _other_instructions(path: Path) -> OtherInstructions | None:
    for other in OTHER_INSTRUCTIONS:
        if fnmatch(path.as_posix(), f"*/{other.pattern.replace('**/', '')}"):
            return other
    return None


def _markdown_files(root: Path) -> list[Path]:
    """Those near the root, even if git ignores them, and those below that have an exact name.

    A `docs/agents.md` is a page about agents, not instructions for them.
    """
    paths = list(root.glob("*.md"))
    for folder in agent_folders():
        paths += root.glob(f"{folder}/*.md")
    with log.ignoring(GitError, because="outside git only the top folder is searched"):
        names = (f"*/{PurePosixPath(name).name}" for name in project_files())
        listed = git(root, "ls-files", "-z", "-co", "--exclude-standard", "--", *names)
        paths += map(root.joinpath, listed.split("\0"))
    return paths


def _rules_folders() -> list[str]:
    return [agent.rules_folder for agent in registry.all_agents() if agent.rules_folder]

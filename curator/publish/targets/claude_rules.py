"""A file for each topic under `.claude/rules/`. Those about paths load only when one is touched."""

import json
import re
from collections import defaultdict
from pathlib import Path

from curator import globs
from curator.digest import digest
from curator.guard.hidden import visible
from curator.memory.model import Memory
from curator.publish.targets.target import Part, Request, listed
from curator.recall.loaded import RULES
from curator.words import plural

_LONGEST_NAME = 40


def claude_rules(request: Request) -> list[Part]:
    root = Path(request.export.root)
    topics: dict[tuple[str, tuple[str, ...]], list[Memory]] = defaultdict(list)
    for memory in request.lasting:
        paths = tuple(sorted({p for file in memory.files for p in _patterns(root, file)}))
        topics[_name(memory, paths), paths].append(memory)
    parts = {
        name: Part(request.file(f"{RULES}/{name}.md"), listed(memories), _front_matter(paths))
        for (name, paths), memories in topics.items()
    }
    outdated = (path for path in (root / RULES).glob("*.md") if path.stem not in parts)
    return [*parts.values(), *(Part(request.file(f"{RULES}/{p.name}"), "", "") for p in outdated)]


def _name(memory: Memory, paths: tuple[str, ...]) -> str:
    topic = paths[0] if paths else memory.tags[0] if memory.tags else plural(memory.kind)
    name = "-".join(re.findall(r"[^\W_]+", topic.lower()))[-_LONGEST_NAME:].strip("-") or "notes"
    return f"{name}-{digest(paths)[:6]}" if paths else name


def _patterns(root: Path, file: str) -> list[str]:
    path = visible(globs.bare(file)).replace("\n", " ")
    if not path or path.startswith(("/", "~", "../")):
        return []
    if globs.is_glob(path):
        return [path if "/" in path else f"**/{path}"]
    is_folder = file.endswith("/") or (len(path) < 250 and (root / path).is_dir())
    return [re.sub(r"[\[\]]", r"\\\g<0>", path) + "/**" * is_folder]


def _front_matter(paths: tuple[str, ...]) -> str:
    # Claude Code ends front matter at the first `---`, even inside a string.
    items = (json.dumps(path, ensure_ascii=False).replace("---", r"\x2d--") for path in paths)
    return (
        "---\npaths:\n{}---\n".format("".join(f"  - {item}\n" for item in items)) if paths else ""
    )

"""Works out which files a rule is about, from its file's front matter and from its headings."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from curator.agents.loading import unless_everything
from curator.formats.fields import Fields
from curator.formats.rules import cues
from curator.memory.text import distinct

_COMMENT = re.compile(r"\s+#\s.*")
_PATH = re.compile(r"(?<![\w.*/@~:-])(?:\./)?([\w.*-]+(?:/[\w.*{},\[\]-]*)*)(?<![.,])(?![\w/])")
_HAS_EXTENSION = re.compile(r"\w\.[a-z]{1,5}$")
_IS_ABOUT_OTHER_FILES = re.compile(r"(?i)\b(?:outside|except|other than|not in|from|see|vs)\b")


def declared(fields: Fields) -> tuple[str, ...]:
    """The globs in a rule file's front matter. Empty if it applies to every file."""
    if (fields.word("alwaysApply") or "").lower().startswith("true"):
        return ()
    globs = distinct(_COMMENT.sub("", glob) for glob in fields.words("paths", "globs", "applyTo"))
    return unless_everything(globs)


def named_by_headings(headings: Sequence[str], folder: Path, root: Path) -> tuple[str, ...]:
    """The paths in the innermost heading that names any. `folder` is where its file applies."""
    for heading in reversed(headings):
        if cues.forbids(heading) or _IS_ABOUT_OTHER_FILES.search(heading):
            continue
        if paths := distinct(_paths_in(heading, folder, root)):
            return paths
    return ()


def _paths_in(heading: str, folder: Path, root: Path) -> Iterator[str]:
    """A name must exist or be unmistakable, because "CI/CD" and "Node.js" look like paths too."""
    for name in _PATH.findall(heading):
        is_code = f"`{name}`" in heading
        is_path_like = "/" in name or is_code or _HAS_EXTENSION.search(name)
        if not is_path_like or name.endswith(".md") or ".." in name or not re.search(r"\w", name):
            continue
        prefix = "" if folder == root else f"{folder.relative_to(root).as_posix()}/"
        if os.path.exists(folder / name):  # noqa: PTH110 (it never raises)
            yield prefix + name
        elif os.path.exists(root / name):  # noqa: PTH110
            yield name
        elif name.startswith("*."):
            yield f"{prefix}**/{name}"
        elif name.endswith("/") or "/*" in name or (is_code and "/" in name):
            yield f"{prefix}**/{name.rstrip('/')}/**" if _is_deeper(name, folder) else prefix + name


def _is_deeper(name: str, folder: Path) -> bool:
    """Whether `components/` stands for a folder such as `src/components/`."""
    if "*" in name:
        return False
    return any(any(folder.glob(f"{above}/{name.rstrip('/')}/")) for above in ("*", "*/*"))

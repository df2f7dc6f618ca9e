"""`AGENTS.md`, `CLAUDE.md` and `GEMINI.md`."""

from bisect import bisect_right

from curator import marked
from curator.memory.model import Kind, Memory, wording
from curator.publish.targets.target import Part, Request, listed
from curator.recall.loaded import CLAUDE_FILES, CODEX_READS, LINKED
from curator.user_files import UserFile
from curator.words import count

_LEAST_ROOM = 2048
_ROOM_AT_TOP = 8192
_FRAME = len(marked.BEGIN + marked.END) + 12


def agents_md(request: Request) -> list[Part]:
    """Codex drops whatever lies past 32 KiB, which should be neither ours nor for our sake."""
    file = request.file("AGENTS.md")
    request, warnings = _without_repeats(request, file)
    ranked = sorted(
        request.lasting,
        key=lambda m: (m.kind is not Kind.DIRECTIVE and not m.pinned, -m.as_of.timestamp()),
    )

    def body(number: int) -> str:
        chosen = {memory.id for memory in ranked[:number]}
        return listed([memory for memory in request.lasting if memory.id in chosen])

    def size(number: int) -> int:
        text = body(number)
        return len(text.encode()) + text.count("\n") * ("\r\n" in file.text) + _FRAME

    room = CODEX_READS - len(file.encoded(marked.without(file.text)))
    if at_top := bool(ranked) and room < min(_LEAST_ROOM, size(len(ranked))):
        room = _ROOM_AT_TOP
        warnings.append(
            "Codex reads only the first 32 KiB of AGENTS.md, so the block is at the top, "
            "and the end of your own text is not read."
        )
    fitting = (
        len(ranked)
        if size(len(ranked)) <= room
        else bisect_right(range(1, len(ranked)), room, key=size)
    )
    if fitting < len(ranked):
        warnings.append(
            f"Left out {count(len(ranked) - fitting)}, as Codex reads only 32 KiB of AGENTS.md."
        )
    if ranked and request.file("AGENTS.override.md").exists:
        warnings.append("Codex reads AGENTS.override.md here, and not AGENTS.md.")
    return [Part(file, body(fitting), at_top=at_top, warning=" ".join(warnings) or None)]


def claude_md(request: Request) -> list[Part]:
    """Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one imports it."""
    file = request.file("CLAUDE.md")
    was_first = request.export.made_file and not any(
        request.file(name).exists for name in CLAUDE_FILES[1:]
    )
    is_theirs = bool(marked.without(file.text).strip())
    hides = was_first and request.file("AGENTS.md").exists and (is_theirs or bool(request.lasting))
    if hides and request.is_removal:
        warning = (
            "CLAUDE.md stays for your own text, and hides AGENTS.md unless you add @AGENTS.md."
        )
        return [
            part._replace(warning=warning) if part.file is file else part
            for part in _parts(request, file, "claude", [])
        ]
    if hides and "agents-md" in request.others:
        return _parts(request._replace(memories=()), file, "claude", ["AGENTS.md"])
    return _parts(request, file, "claude", ["AGENTS.md"] * hides)


def gemini_md(request: Request) -> list[Part]:
    return _parts(request, request.file("GEMINI.md"), "gemini", [])


def _parts(request: Request, file: UserFile, agent: str, imports: list[str]) -> list[Part]:
    request, warnings = _without_repeats(request, file)
    memories = listed(request.lasting)
    aside = memories if request.export.is_linked else ""
    lines = (f"@{name}" for name in (*imports, *([f"./{LINKED[agent]}"] if aside else ())))
    body = "\n\n".join(filter(None, (*lines, "" if aside else memories)))
    own = Part(file, body, warning=" ".join(warnings) or None)
    return [own, Part(request.file(LINKED[agent]), aside, front_matter="")]


def _without_repeats(request: Request, file: UserFile) -> tuple[Request, list[str]]:
    """Leave out what was imported from this very file, while both still have the same words."""
    path = str(file.path)
    imported = [m for m in request.memories if m.original and m.original.path == path]
    own_text = wording(marked.without(file.text)) if imported else ""

    def is_repeat(memory: Memory) -> bool:
        first, *rest = memory.text.split("\n")
        heading, _, after = first.partition(":")  # Import puts a rule's headings in front of it.
        start = [first] if wording(first) in own_text else [*heading.split(" › "), after]
        return all(wording(words) in own_text for words in (*start, *rest))

    repeats = {memory.id for memory in imported if is_repeat(memory)}
    others = [memory for memory in request.memories if memory.id not in repeats]
    warning = f"Left out {count(len(repeats))} that {file.path.name} says already."
    return request._replace(memories=others), [warning] if repeats else []

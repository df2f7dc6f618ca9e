"""Finds the tasks that a statement tells its reader to run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.checks.manifests.manifest import Task
from curator.checks.wording import FENCE, INLINE_CODE, Wording

_NAME = re.compile(r"[A-Za-z][\w:.-]*\w")
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_BUILT_IN = {
    *"add audit ci create dlx exec init install link list outdated pack publish remove".split(),
    *"update upgrade version why workspace workspaces".split(),
}
_BUILT_INTO_BUN = ("test", "build")
_OPTIONS_WITH_A_PLACE = "-C -f -F -w -d --filter --prefix --workspace --dir --cwd".split()
_ELSEWHERE = re.compile(rf"\bcd |\s(?:{'|'.join(_OPTIONS_WITH_A_PLACE)}|-r|--recursive)\b")
_EXTRAS = re.compile(
    r"""(?<![\w.])\.\[([\w, -]+)\]|\buv (?:sync|run) [^`\n]*?--extra[ =]([\w-]+)"""
)
# The next word tells a command ("make docs first") from English ("make docs changes").
_COMMAND_END = (
    r"(?![\w:/-])(?! (?!(?:before|after|first|to|and|or|then|when|in|for|is|must|which|if"
    r"|\w+s (?:the|a|it|[A-Z]\w*))\b)[a-z]+\b(?!=))"
)
_COMMAND_IN_PROSE = re.compile(
    rf"\b(?:(?:npm|pnpm|yarn|bun)(?: run)? {_NAME.pattern}"
    rf"|(?:make|just) {_NAME.pattern}{_COMMAND_END})"
)


class Call(NamedTuple):
    task: Task
    is_certain: bool
    """Whether the words can mean nothing else. `yarn jest` may run a program, not a script."""
    is_elsewhere: bool
    """Whether it may be meant for some folder other than the root."""


def task_calls(wording: Wording) -> list[Call]:
    text = wording.instructed
    is_elsewhere = _ELSEWHERE.search(text) is not None
    calls: dict[Task, Call] = {}
    for words in wording.commands:
        for task, is_certain in _tasks(words):
            calls.setdefault(task, Call(task, is_certain, is_elsewhere))
    for command in _COMMAND_IN_PROSE.findall(INLINE_CODE.sub("`", FENCE.sub("`", text))):
        for task, _ in _tasks(command.split()):
            calls.setdefault(task, Call(task, is_certain=False, is_elsewhere=is_elsewhere))
    for in_brackets, after_option in _EXTRAS.findall(text):
        for name in (in_brackets or after_option).split(","):
            task = Task("extra", name.strip())
            calls.setdefault(task, Call(task, is_certain=True, is_elsewhere=is_elsewhere))
    return list(calls.values())


def _tasks(words: list[str]) -> Iterator[tuple[Task, bool]]:
    """Each task that a command runs, and whether that is certain."""
    program = words[0]
    arguments = _without_options(words[1:])
    says_run = arguments[:1] in (["run"], ["run-script"], ["task"])
    names = arguments[1:2] if says_run else arguments[:1]
    if program in _PACKAGE_MANAGERS:
        built_in = {*_BUILT_IN, *(_BUILT_INTO_BUN if program == "bun" else ())}
        names = [name for name in names if says_run or name not in built_in]
        runner, is_certain = "npm", says_run and program in ("npm", "pnpm")
    elif program in ("make", "gmake"):
        runner, is_certain, names = "make", True, arguments
    elif program in ("just", "task", "poe"):
        runner, is_certain, names = program, True, arguments[:1]
    elif program in ("deno", "mise", "composer", "cargo"):
        runner, is_certain = program, False
    elif program.removeprefix("bin/") in ("rake", "rails"):
        runner, is_certain = "rake", False
        names = [name.rpartition(":")[2] for name in names]
    else:
        return
    for name in names:
        if _NAME.fullmatch(name):
            yield Task(runner, name), is_certain


def _without_options(words: list[str]) -> list[str]:
    arguments = []
    for before, word in zip(["", *words], words, strict=False):
        if before not in _OPTIONS_WITH_A_PLACE and not word.startswith("-") and "=" not in word:
            arguments.append(word)
    return arguments

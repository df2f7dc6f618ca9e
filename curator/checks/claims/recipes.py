"""Claims about what a task does: the steps, programs and ports that a statement gives for it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from curator.checks.claims.checker import Checker, Finding, Statement, dated
from curator.checks.claims.tasks import noun_for
from curator.checks.history import History
from curator.checks.manifests.manifest import Manifest, Task
from curator.memory.concern import Cause, Concern

_TOKEN = re.compile(r"\w[\w:-]*\w")
_WORD = re.compile(r"\w+")
_PORT = re.compile(r"\b\d{4,5}\b")
_COMMAND_SEPARATOR = re.compile(r"&&|\|\||[;|\n]")
_PROGRAM = re.compile(
    r"[\s@-]*+(?:\w+=\S* +|-\S+ +|(?:uvx?|poetry|npx|bunx?|npm|pnpm|yarn|run|exec|python3?"
    r"|just|make|cross-env|go|cargo|node|deno|task) +)*(?P<name>[A-Za-z][\w:-]*\w)(?:\s|$)"
)
_CALLED_TASK = re.compile(r"(?m)(?:^|\b(?:run|pnpm|yarn|bun|just|make|task) )([\w:-]+)")
_PLUMBING = """echo printf cd set if then else fi for do done exit export
    rm cp mv ln mkdir cat chmod find grep sed touch git pip""".split()
_RUNS_SOMETHING_UNSEEN = re.compile(
    r"\.(?:sh|py|[cm]?[jt]s|rb|nu)\b|\$[({]|\{\{|\s(?:-r|-C|--filter|--recursive|--workspaces?)\b"
    r"|\b(?:turbo|nx|lerna|tox|nox|run-[sp]|npm-run-all|concurrently|pre-commit|docker|nix|cd)\b"
)


class Recipes(Checker):
    def findings(self, history: History) -> Iterator[Finding]:
        if not history.manifest_changes:
            return
        for statement in self.statements:
            tasks_by_line = defaultdict(list)
            for call in statement.calls:
                tasks_by_line[statement.wording.line_about(call.task.name)].append(call.task)
            for line, (task, *others) in tasks_by_line.items():
                # With several tasks on a line there is no telling which one a word describes.
                if not others and (concern := self._concern(statement, task, line, history)):
                    yield statement, concern

    def _concern(
        self, statement: Statement, task: Task, line: str, history: History
    ) -> Concern | None:
        owners = [path for path, each in self.tree.manifests.items() if task in each.tasks]
        if not owners:
            return None
        path = min(owners, key=len)
        recipes = _recipes_run_by(task, self.tree.manifests[path])
        if any(map(_RUNS_SOMETHING_UNSEEN.search, recipes.values())):
            return None

        # `test` is still run if it was split into `test-unit` and others, or is now an argument.
        still_there = set(_WORD.findall(" ".join(recipes).lower()))
        still_there.update(_TOKEN.findall(" ".join([*recipes, *recipes.values()]).lower()))
        still_there.update(_PORT.findall(" ".join(recipes.values())))
        described = set(_TOKEN.findall(line.lower())) - still_there
        for change in history.since(history.manifest_changes, statement.baseline):
            if change.path == path and task in change.before.tasks:
                lost = _steps(task, change.before) - _steps(task, change.after)
                for step in sorted(lost & described):
                    if any(word.endswith(step) for word in still_there):
                        continue  # `vitest` stands for `test`, and `eslint` for `lint`.
                    verb = "uses" if step.isdigit() else "runs"
                    words = f"The {noun_for(task)} `{task.name}` no longer {verb} `{step}`. "
                    words += f"{path} was changed"
                    return dated(history, Cause.CHANGED, step, words, change.commit)
        return None


def _recipes_run_by(task: Task, manifest: Manifest) -> dict[str, str]:
    """Its own recipe, and those of the tasks that it names at any depth, by name."""
    reached = [task] if task in manifest.tasks else []
    for current in reached:  # The list grows meanwhile.
        needs, _, commands = manifest.tasks[current].partition("\n")
        for name in _TOKEN.findall(needs) + _CALLED_TASK.findall(commands):
            named = Task(task.runner, name)
            if named in manifest.tasks and named not in reached:
                reached.append(named)
    return {each.name: manifest.tasks[each] for each in reached}


def _steps(task: Task, manifest: Manifest) -> set[str]:
    """The tasks that it needs, the programs that it starts and the ports that it names."""
    steps: set[str] = set()
    for recipe in _recipes_run_by(task, manifest).values():
        needs, _, commands = recipe.lower().partition("\n")
        steps.update(_TOKEN.findall(needs), _PORT.findall(commands))
        programs = filter(None, map(_PROGRAM.match, _COMMAND_SEPARATOR.split(commands)))
        steps.update(program["name"] for program in programs)
    return steps.difference(_PLUMBING)

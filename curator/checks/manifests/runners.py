"""Reads the files of task runners. Nothing in them is evaluated."""

import re
import tomllib

from curator.checks.manifests.manifest import Manifest, Task, strings
from curator.formats.loose_json import table

_RECIPE = r"(?P<commands>(?:\n+[ \t].*)*)"
_MAKE_RULE = re.compile(
    rf"(?m)^(?P<names>[\w./%$-][^\n:=#]*)::?(?![:=])(?P<needs>[^\n#]*).*{_RECIPE}"
)
_MAKE_INCLUDE = re.compile(r"(?m)^[-s]?include |\$\(eval ")
_JUST_RULE = re.compile(
    rf"(?m)^@?(?P<name>[A-Za-z_][\w-]*)(?: [^\n]*?)?:(?![=\w/])(?P<needs>.*){_RECIPE}"
)
_JUST_OTHER_NAME = re.compile(r"(?m)^(?:alias|mod\??) +([\w-]+)")
_JUST_IMPORT = re.compile(r"(?m)^(?:import\??|set fallback)\b")
_RAKE_TASK = re.compile(r"""(?m)^[ \t]*(?:multi)?task[ (]+[:"']?(\w+)""")


def makefile(text: str) -> Manifest:
    text = text.replace("\\\n", " ")
    manifest = Manifest(has_unlisted_tasks=_MAKE_INCLUDE.search(text) is not None)
    for rule in _MAKE_RULE.finditer(text):
        for name in rule["names"].split():
            if "%" in name or "$" in name:
                manifest.has_unlisted_tasks = True
            task = Task("make", name)
            manifest.tasks[task] = rule["needs"] + rule["commands"] + manifest.tasks.get(task, "")
    return manifest


def justfile(text: str) -> Manifest:
    manifest = Manifest(has_unlisted_tasks=_JUST_IMPORT.search(text) is not None)
    manifest.tasks = {Task("just", name): "" for name in _JUST_OTHER_NAME.findall(text)}
    for rule in _JUST_RULE.finditer(text):
        manifest.tasks[Task("just", rule["name"])] = rule["needs"] + rule["commands"]
    return manifest


def taskfile(text: str) -> Manifest:
    from curator.formats import front_matter  # It imports the YAML parser, which is slow.

    document = front_matter.yaml_mapping(text)
    if document is None:
        return Manifest(is_malformed=True)
    tasks = table(document, "tasks")
    has_wildcard = any("*" in name for name in tasks)
    manifest = Manifest(has_unlisted_tasks="includes" in document or has_wildcard)
    for name, body in tasks.items():
        details = body if isinstance(body, dict) else {"cmds": body}
        needs = " ".join(strings(details.get("deps")))
        recipe = "\n".join([needs, *strings([details.get("cmd"), details.get("cmds")])])
        for alias in (name, *strings(details.get("aliases"))):
            manifest.tasks[Task("task", alias)] = recipe
    return manifest


def mise_toml(text: str) -> Manifest:
    """Tasks may also be scripts in a folder."""
    document = tomllib.loads(text)
    manifest = Manifest(has_unlisted_tasks=True)
    for name, body in table(document, "tasks").items():
        details = body if isinstance(body, dict) else {"run": body}
        needs = " ".join(strings(details.get("depends")))
        manifest.tasks[Task("mise", name)] = "\n".join([needs, *strings(details.get("run"))])
    for name, version in table(document, "tools").items():
        manifest.require(name, version)
    return manifest


def cargo_config(text: str) -> Manifest:
    aliases = table(tomllib.loads(text), "alias")
    tasks = {Task("cargo", name): "\n" + " ".join(strings(body)) for name, body in aliases.items()}
    return Manifest(tasks=tasks, has_unlisted_tasks=True)


def rakefile(text: str) -> Manifest:
    """Tasks are listed without their namespace. Libraries add many more."""
    tasks = {Task("rake", name): "" for name in _RAKE_TASK.findall(text)}
    return Manifest(tasks=tasks, has_unlisted_tasks=True)

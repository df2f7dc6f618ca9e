"""Reads the files in which package managers and agents list what a project depends on."""

import re
import tomllib

from curator.checks.manifests.manifest import Manifest, Task, json_document, strings
from curator.formats.loose_json import table

_REQUIREMENT = re.compile(r"\s*(?P<name>[A-Za-z0-9][\w.-]*)(?:\[[^\]]*\])?(?P<version>[^;#]*)")
_GO_REQUIREMENT = re.compile(r"(?m)^(?:require |tool |[ \t]+)(\S+/\S+)(?: v(\S+))?[ \t]*$")
_GO_SETTING = re.compile(r"(?m)^(module|go) (\S+)")
_GO_MAJOR_VERSION = re.compile(r"/v\d+$")
_GEM = re.compile(r"""(?m)^[ \t]*gem[ (]+["']([\w.-]+)["'](?:, *["']([^"']+)["'])?""")
_NPM_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_CARGO_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")


def package_json(text: str) -> Manifest:
    document = table(json_document(text))
    manifest = Manifest(tasks=_scripts("npm", table(document, "scripts")))
    for section in _NPM_SECTIONS:
        for name, version in table(document, section).items():
            manifest.require(name, version)
    manifest.versions |= {name: str(value) for name, value in table(document, "engines").items()}
    manifest.programs = set(table(document, "bin"))
    if isinstance(document.get("bin"), str):
        manifest.programs.add(str(document.get("name")).rpartition("/")[2])
    return manifest


def deno_json(text: str) -> Manifest:
    return Manifest(tasks=_scripts("deno", table(json_document(text), "tasks")))


def composer_json(text: str) -> Manifest:
    document = json_document(text)
    manifest = Manifest(tasks=_scripts("composer", table(document, "scripts")))
    for name, version in (table(document, "require") | table(document, "require-dev")).items():
        manifest.require(name, version)
    return manifest


def pyproject(text: str) -> Manifest:
    document = tomllib.loads(text)
    project = table(document, "project")
    poetry = table(document, "tool", "poetry")
    extras = table(project, "optional-dependencies")
    groups = table(document, "dependency-groups")
    older_groups = table(document, "tool", "uv").get("dev-dependencies")
    listed = strings([project.get("dependencies"), extras, groups, older_groups])
    manifest = requirements("\n".join(listed))

    poetry_sections = [table(poetry, "dependencies"), table(poetry, "dev-dependencies")]
    poetry_sections += [table(group, "dependencies") for group in table(poetry, "group").values()]
    for section in poetry_sections:
        for name, version in section.items():
            manifest.require(name, version)
    if "requires-python" in project:
        manifest.versions["python"] = str(project["requires-python"])
    manifest.dependencies.discard("python")
    manifest.programs = {*table(project, "scripts"), *table(poetry, "scripts")}

    manifest.tasks = {Task("extra", name): "" for name in (*extras, *table(poetry, "extras"))}
    manifest.tasks |= _scripts("poe", table(document, "tool", "poe", "tasks"))
    is_dynamic = "optional-dependencies" in strings(project.get("dynamic"))
    includes_tasks = "include" in table(document, "tool", "poe")
    manifest.has_unlisted_tasks = is_dynamic or includes_tasks or not project
    return manifest


def requirements(text: str) -> Manifest:
    manifest = Manifest()
    for requirement in filter(None, map(_REQUIREMENT.match, text.splitlines())):
        manifest.require(requirement["name"].replace("_", "-"), requirement["version"])
    return manifest


def cargo_toml(text: str) -> Manifest:
    document = tomllib.loads(text)
    manifest = Manifest()
    for owner in (document, table(document, "workspace"), *table(document, "target").values()):
        for section in _CARGO_SECTIONS:
            for name, details in table(owner, section).items():
                manifest.require(name, table(details).get("version", details))
    if isinstance(version := table(document, "package").get("rust-version"), str):
        manifest.versions["rust"] = version
    return manifest


def go_mod(text: str) -> Manifest:
    """Modules that are marked as indirect are left out."""
    manifest = Manifest()
    for module, version in _GO_REQUIREMENT.findall(text):
        manifest.require(_go_package(module), version)
    settings = dict(_GO_SETTING.findall(text))
    manifest.versions["go"] = settings.get("go", "")
    manifest.programs = {_go_package(settings.get("module", ""))}
    return manifest


def gemfile(text: str) -> Manifest:
    manifest = Manifest()
    for name, version in _GEM.findall(text):
        manifest.require(name, version)
    return manifest


def version_file(language: str, text: str) -> Manifest:
    return Manifest(versions={language: text.strip()})


def mcp_json(text: str) -> Manifest:
    document = json_document(text)
    return Manifest(servers={*table(document, "mcpServers"), *table(document, "servers")})


def _scripts(runner: str, scripts: dict[str, object]) -> dict[Task, str]:
    return {Task(runner, name): "\n".join(["", *strings(body)]) for name, body in scripts.items()}


def _go_package(module: str) -> str:
    """A module goes by its last name, which stays the same when it moves to another host."""
    return _GO_MAJOR_VERSION.sub("", module).rpartition("/")[2]

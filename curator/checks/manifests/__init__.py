"""Manifests: the files that declare a project's tasks, dependencies and MCP servers."""

import re
from collections.abc import Callable
from functools import partial

from curator.base import log
from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.checks.manifests import packages, runners
from curator.checks.manifests.manifest import Manifest

_READERS: dict[str, Callable[[str], Manifest]] = {  # By an expression for the file's name.
    r"package\.json": packages.package_json,
    r"deno\.jsonc?": packages.deno_json,
    r"composer\.json": packages.composer_json,
    r"pyproject\.toml": packages.pyproject,
    r"[\w-]*requirements[\w-]*\.(?:txt|in)": packages.requirements,
    r"Cargo\.toml": packages.cargo_toml,
    r"go\.mod": packages.go_mod,
    r"Gemfile": packages.gemfile,
    r"\.nvmrc|\.node-version": partial(packages.version_file, "node"),
    r"\.python-version": partial(packages.version_file, "python"),
    r"\.ruby-version": partial(packages.version_file, "ruby"),
    r"\.?mcp\.json": packages.mcp_json,
    r"(?:GNUm|[Mm])akefile(?:\.\w+)?|.*\.mk": runners.makefile,
    r"\.?[Jj]ustfile|.*\.just": runners.justfile,
    r"[Tt]askfile(?:\.\w+)?\.ya?ml": runners.taskfile,
    r"\.?mise\.toml": runners.mise_toml,
    r"Rakefile|.*\.rake": runners.rakefile,
}
_ANY_NAME = re.compile("|".join(_READERS))
_CARGO_CONFIG = ".cargo/config.toml"
_INCLUDED_ENDINGS = (".mk", ".just", ".rake", _CARGO_CONFIG)


def is_manifest(path: str) -> bool:
    return path.endswith(_CARGO_CONFIG) or bool(_ANY_NAME.fullmatch(path.rpartition("/")[2]))


def parse(path: str, content: bytes) -> Manifest:
    name = path.rpartition("/")[2]
    readers = (reader for pattern, reader in _READERS.items() if re.fullmatch(pattern, name))
    read = next(readers, runners.cargo_config)
    with log.ignoring(InputError, ValueError, RecursionError, because="it may be half edited"):
        return read(decode(content))
    return Manifest(is_malformed=True)


def folder_of(manifest: str) -> str:
    """Where its tasks are run. An included file is taken to belong to the root."""
    return "" if manifest.endswith(_INCLUDED_ENDINGS) else manifest.rpartition("/")[0]

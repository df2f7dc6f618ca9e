"""Which output brings back which fix."""

import pytest

from curator.projects.location import Location
from curator.recall import preview, triggers


@pytest.fixture
def brings(home, approved):
    def brings(text, output, **fields):
        approved(text, **fields)
        found = preview.consult(home, Location(None), lambda it: triggers.by_output(it, output))
        return bool(found)

    return brings


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("On `pytest: command not found`, use uv.", "bash: line 1: pytest: command not found"),
        ('If it says "tree is dirty", stash.', "release: Tree is dirty."),
        ("Problem: No module named 'yaml'\nSolution: uv sync", "Error: No module named 'yaml'"),
        ("Tests fail with database is locked when the server runs.", "E  database is locked"),
        ("EADDRINUSE means that vite still runs.", "listen EADDRINUSE: :::5173"),
        ("`relation <name> does not exist`: migrate.", 'ERROR: relation "a" does not exist'),
        ("Regenerate after a PrismaClientError.", "PrismaClientError: Invalid call"),
    ],
)
def test_a_quoted_error_brings_its_fix(brings, text, output):
    assert brings(text, output)


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("On `pytest: command not found`, use uv.", "bash: jq: command not found"),
        ("On `No such file or directory`, build first.", "ls: a: No such file or directory"),
        ("Problem: No module named 'yaml'\nSolution: uv sync", "No module named 'toml'"),
        ("A FileNotFoundError here means a bad cwd.", "FileNotFoundError: a.txt"),
        ("Run `make test` before pushing.", "make test\nerror: 1 failed"),
        ("See `docs/errors.md` first.", "docs/errors.md"),
        ("Generated files: do not edit them.", "# Generated files: do not edit them"),
        ("Never `throw new Error()`; use AppError.", "12: throw new Error(message)"),
        ("It fails with exit code 1 on CI.", "Exit code 1"),
    ],
)
def test_another_error_does_not(brings, text, output):
    assert not brings(text, output)


def test_a_recall_phrase_counts_too(brings):
    phrases = ("tests hang", "psql: connection refused")
    assert brings("Start Postgres first.", "psql: connection refused", recall_when=phrases)

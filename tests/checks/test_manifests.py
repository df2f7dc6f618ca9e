import pytest

from curator.checks import manifests


def parse(name, text, encoding="utf-8"):
    assert manifests.is_manifest(f"web/{name}")
    return manifests.parse(f"web/{name}", text.encode(encoding))


@pytest.mark.parametrize(
    ("name", "text", "tasks"),
    [
        ("package.json", '{"scripts": {"a": "x"}, "config": {"b": "y"}}', "a"),
        ("deno.jsonc", '{"tasks": {"a": "x", /* "b": "y" */}}', "a"),
        ("Makefile", "X := 1\nY ?= a:b\na b: c\n\techo d: e\n", "a b"),
        ("justfile", "x := 'y'\nalias b := a\na url='http://h' *rest: c\n  echo d: e\n", "a b"),
        ("Taskfile.yml", "tasks:\n  a:\n    aliases: [b]\n  lint:fix: run it\n", "a b lint:fix"),
        ("mise.toml", '[tasks."a:b"]\nrun = "x"\n', "a:b"),
        ("Rakefile", "task :a do\nend\ntask b: :a\n", "a b"),
        (".cargo/config.toml", '[alias]\na = "run -p a"\n', "a"),
        (
            "pyproject.toml",
            "[project.optional-dependencies]\na = []\n[tool.poe.tasks]\nb = 'x'",
            "a b",
        ),
    ],
)
def test_tasks(name, text, tasks):
    assert sorted(task.name for task in parse(name, text).tasks) == tasks.split()


@pytest.mark.parametrize(
    ("name", "text", "dependencies"),
    [
        ("package.json", '{"devDependencies": {"@a/b": "1"}, "engines": {"node": "20"}}', "@a/b"),
        (
            "pyproject.toml",
            '[project]\ndependencies = ["A_b[c]>=1; os"]\n[dependency-groups]\nd = ["e"]',
            "a-b e",
        ),
        ("pyproject.toml", '[tool.poetry.dependencies]\npython = "3"\na = {version = "1"}', "a"),
        ("requirements-dev.txt", "# b\n-r c.txt\na==1\n", "a"),
        ("Cargo.toml", '[workspace.dependencies]\na = "1"\n[target.x.dependencies]\nb = {}', "a b"),
        (
            "go.mod",
            "module m\nrequire (\n\th.io/a/v2 v2.0.0\n\th.io/b v1.0.0 // indirect\n)\n",
            "a",
        ),
        ("Gemfile", "gem 'a', '~> 1'\n# gem 'b'\n", "a"),
        ("composer.json", '{"require-dev": {"a/b": "1"}}', "a/b"),
    ],
)
def test_dependencies(name, text, dependencies):
    assert sorted(parse(name, text).dependencies) == dependencies.split()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_manifest_reads_the_same_however_it_was_saved(encoding):
    text = "# Café\na: b\n\techo a\n"
    assert parse("Makefile", text.replace("\n", "\r\n"), encoding) == parse("Makefile", text)


@pytest.mark.parametrize("name", ["package.json", "pyproject.toml", "Taskfile.yml", ".mcp.json"])
def test_a_broken_manifest_is_known_to_be_broken(name):
    assert parse(name, '{"scripts": [').is_malformed


@pytest.mark.parametrize("text", ["[]", '{"scripts": 1, "dependencies": [1], "bin": null}', ""])
def test_an_unexpected_shape_declares_nothing(text):
    assert not parse("package.json", text).tasks

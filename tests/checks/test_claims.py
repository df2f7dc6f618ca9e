"""Each kind of claim, held against one repository before and after a round of changes."""

import json

import pytest

from curator.checks.claims.checker import Statement
from curator.checks.examination import Examination
from curator.checks.tree import Tree
from curator.checks.wording import Wording


def lines(word):
    return "".join(f"{word} line {number} says {word}{number}\n" for number in range(12))


def package(scripts, **dependencies):
    return json.dumps({"scripts": scripts, "devDependencies": dependencies}, indent=2)


def servers(*names):
    return json.dumps({"mcpServers": {name: {} for name in names}})


def commands(**groups):
    declared = [(group, name) for group, names in groups.items() for name in names.split()]
    return "".join(f'@{group}.command("{name}")\ndef run(): ...\n' for group, name in declared)


def pyproject(python, *dependencies):
    return (
        f'[project]\nrequires-python = ">={python}"\ndependencies = {list(dependencies)}\n'
        '[project.optional-dependencies]\nfast = []\n[project.scripts]\nferry = "ferry:main"\n'
    )


BEFORE = {
    "package.json": package(
        {"serve": "http-server -p 4100", "types": "flow check", "pack": "rollup -c"}
        | {"ship": "npm run lint && npm run test"},
        karma="6", mocha="10", debug="4", react="^18.2", vue="3.4", prettier="3",
    ),
    "pyproject.toml": pyproject("3.10", "requests"),
    ".mcp.json": servers("timetables", "tickets", "maps-mcp"),
    "Makefile": "gate: vet spell unit\nvet:\nspell:\nunit:\nci: test\ntest:\n",
    "Taskfile.yml": "tasks:\n  seed: fill\n  keep: it\n",
    "mise.toml": '[tasks.sweep]\nrun = "x"\n',
    "ferry/cli.py": commands(app="dock crew moor", dock_app="open list south", crew_app="list"),
    "ferry/net.py": "import requests\nRETRY_LIMIT = 3\nPAGE_SIZE = 20\nD = '.cache/ferry-dumps'\n",
    "ferry/fares.py": "def price_leg(): ...\ndef round_fare(): ...\nx = satisfies(YouTube, E2E)\n",
    "ferry/errors.py": "except httpx.PoolTimeout: ...\nfrom requests import get_legacy\n",
    "ferry/quote.py": "from ferry.fares import price_leg\nHELP = 'mcp__tickets__sell'\n",
    ".claude/settings.json": '{"allow": ["WebFetch"]}',
    ".kilo/rules/ask": "Call list_chores first.\n",
    "web/middleware.ts": lines("middleware"),
    "src/start.js": lines("start"),
    "docs/plans/one.md": lines("plan"),
    "ferry/mailers/send.py": lines("send"),
    "ferry/health/view.py": lines("view"),
    "ferry/first/__init__.py": "",
    "ferry/berth.py": lines("berth"),
    "ferry/tide_worker.py": "",
    "ferry/mail_worker.py": "",
    "web/index.ts": lines("web"),
    "api/index.ts": lines("api"),
    "tests/fixtures/settings.json": "{}",
    "tests/helpers.py": "def make_ticket(): ...\n",
    "docs/routes.md": lines("routes"),
    "docs/style.mdc": lines("style"),
    "pkg/store/store.go": "package store\ntype Reader struct{}\n",
}  # fmt: skip
AFTER = {
    "package.json": package(
        {"serve": "http-server -p 5200", "types": "tsc", "pack": "node scripts/pack.js"}
        | {"ship": "eslint && vitest"},
        react="^19.0", vue="3.5",
    ),
    "web/package.json": package({}, mocha="11"),
    ".pre-commit-config.yaml": "- id: prettier\n",
    "pyproject.toml": pyproject("3.12", "httpx", "ferry"),
    ".mcp.json": servers("tickets", "maps"),
    "Makefile": "gate: vet spell\nvet:\nspell:\nunit:\nci: test-a test-b\ntest-a:\ntest-b:\n",
    "Taskfile.yml": "tasks:\n  keep: it\n",
    "mise.toml": "",
    "mise-tasks/sweep": "x",
    "ferry/cli.py": commands(app="dock crew", dock_app="open", crew_app="list")
    + 'SIDES = ["south"]\n',
    "ferry/net.py": "import httpx\nRETRY_LIMIT = 5\nPAGE_SIZE = 20\nlog('requests', '/health')\n",
    "ferry/fares.py": "# round_fare was here.\n",
    "ferry/commands/moor.py": 'class Moor(Command):\n    name = "moor"\n',
    "ferry/errors.py": "",
    "ferry/quote.py": "",
    ".claude/settings.json": "{}",
    ".kilo": None,
    "web/middleware.ts": None,
    "src": None,
    "web/src/page.ts": lines("page"),
    "docs/plans": None,
    "ferry/mailers": None,
    "ferry/health": None,
    "ferry/first": None,
    "ferry/second/other.py": "",
    "ferry/berth.py": None,
    "tests/berth.py": lines("other"),
    "web/index.ts": None,
    "api/index.ts": None,
    "api/main.ts": lines("api"),
    "tests/fixtures": None,
    "tests/helpers.py": None,
    "tests/test_fares.py": "def make_ticket(): ...\nSAMPLE = 'price_leg'\n",
    "uv.lock": "price_leg karma",
    "docs/routes.md": None,
    "docs/style.mdc": None,
    "docs/other.md": "",
}  # fmt: skip
# A statement, and what must be said against it. None if nothing may be.
CASES = {
    "paths": [
        ("Read @docs/routes.md first.", "docs/routes.md was deleted"),
        ("Read [the routes](docs/routes.md#north).", "docs/routes.md was deleted"),
        ("Read [style].mdc too.", "docs/style.mdc was deleted"),
        ("`/mailers` sends the e-mail.", "ferry/mailers was deleted"),
        ("```\nshop/\n├── ferry/\n│   └── berth.py  # docks\n```", "ferry/berth.py was deleted"),
        ("Start at `index.ts`.", "No index.ts is left"),
        ("See ferry/first/__init__.py.", "__init__.py was deleted"),
        ("Try `go test ./pkg/weigh`.", "pkg/weigh has never existed"),
        ("See `HOOKS.md` for that.", "HOOKS.md has never existed"),
        ("It is set up in `web/net.py`.", "never existed in this repository. There is ferry/net"),
        ("Never edit `web/middleware.ts`.", "web/middleware.ts was deleted"),
        ("Read `docs/plans/` first.", "docs/plans was deleted"),
        ("Senders are `ferry/mailers/*.py`.", "Every file of ferry/mailers/*.py was deleted"),
        ("`@/*` maps to `src/*`.", None),
        ("Plans are saved in `docs/plans/`.", None),
        ("proxy.ts (replaces middleware.ts): `middleware.ts` works only on the edge.", None),
        ("Route in `api/main.ts` instead of `web/middleware.ts`.", None),
        ("`.claude/hooks.json` has the hooks.", None),
        ('It takes `a list of files (e.g. "docs/routes.md")`.', None),
        ("Example naming: `docs/routes.md`", None),
        ("Monitors poll `/health`.", None),
        ("Users keep theirs in `settings.json`.", None),
        ("Run `pytest tests/path/to/test_it.py`.", None),
        ("Create `ferry/refunds.py` for that.", None),
        ("Put yours in `ferry/settings.local.py`.", None),
        ("Import it from `ferry/net`.", None),
        ("Link guides by path, e.g. docs/routes.md.", None),
    ],
    "names": [
        ("Call `price_leg()` for a fare.", "`price_leg` was removed"),
        ("`round_fare` rounds up.", "`round_fare` was removed"),
        ("`NightlyRefundWorker` pays them out.", "is nowhere in the code"),
        ("Go through `store.Writer`.", "The package store has no `Writer`"),
        ("Fetch with `get_legacy`.", "`get_legacy` was removed"),
        ("Call `price_leg_twice`:\n```js\nconst price_leg = 1\n```", None),
        ("Sell with `mcp__tickets__sell`.", None),
        ("Watch for `PoolTimeout`.", None),
        ("Look it up with `WebFetch`.", None),
        ("Start with `list_chores`.", None),
        ("Go through `store.Reader`.", None),
        ("Build one with `make_ticket`.", None),
        ("Write `satisfies` after literals.", None),
        ("Demos are on YouTube, and in the E2E suite.", None),
        ("Never call `price_leg`.", None),
        ("Name it like `YourOwnWorker`.", None),
        ("`ThreadPoolExecutor` is fine here.", None),
    ],
    "tasks": [
        ("Fill it with `task seed`.", "The task `seed` was removed from Taskfile.yml"),
        ("Run `npm run deploy`.", "package.json has no package script `deploy`"),
        ('Install with `pip install -e ".[dev]"`.', "pyproject.toml has no extra `dev`"),
        ('Install with `pip install -e ".[fast]"`.', None),
        ("Run `mise run sweep`.", None),
        ("Run `yarn tsc`.", None),
        ("Run `just build`.", None),
    ],
    "recipes": [
        ("`make gate` runs vet, spell and unit.", "no longer runs `unit`"),
        ("`npm run types` checks with flow.", "no longer runs `flow`"),
        ("`npm run serve` listens on 4100.", "no longer uses `4100`"),
        ("`make gate` runs vet and spell.", None),
        ("Unit tests: run `make gate` first.", None),
        ("`make ci` runs every test.", None),
        ("`npm run ship` does lint, then test.", None),
        ("`npm run pack` bundles with rollup.", None),
    ],
    "dependencies": [
        ("Karma runs the browser tests.", "`karma` was dropped from package.json"),
        ("Calls go through requests.", "`requests` was dropped from pyproject.toml"),
        ("Batch the requests.", None),
        ("Add a debug line.", None),
        ("Tests are run by mocha.", None),
        ("Format with `prettier`.", None),
        ("Use httpx, not requests.", None),
    ],
    "servers": [
        ("Ask the timetables MCP server, with `next_sailing`.", "`timetables` was dropped"),
        ("`next_sailing` takes a port.", "`timetables` was dropped"),
        ("Allow `mcp__timetables__list`.", "`timetables` was dropped"),
        ("The timetables change in May.", None),
        ("Ask the maps MCP server.", None),
        ("The code is in `timetables.mcp`.", None),
    ],
    "versions": [
        ("The UI is React 18.", "asks for React 19.0, not 18"),
        ("It needs Python 3.10+.", "asks for Python 3.12, not 3.10"),
        ("The UI is React 18+.", None),
        ("The admin UI is Vue 3.", None),
    ],
    "values": [
        ("The preview is at localhost:4100.", "`4100` is no longer in the code"),
        ("Dumps land in `.cache/ferry-dumps/`.", "is no longer in the code"),
        ("`RETRY_LIMIT` is 3.", "is 5 in ferry/net.py, not 3"),
        ("`PAGE_SIZE` is 20.", None),
        ("Postgres is on port 5432.", None),
    ],
    "subcommands": [
        ("See them with `ferry dock list`.", "The subcommand `ferry dock list` was removed"),
        ("See them with `ferry crew list`.", None),
        ("Try `ferry dock south`.", None),
        ("Tie up with `ferry moor`.", None),
        ("Try `ferry dock north`.", None),
        ("See them with `docker dock list`.", None),
    ],
}


@pytest.mark.parametrize("kind", CASES)
def test_what_has_become_untrue_is_found_and_nothing_else(work, kind):
    work.commit(BEFORE)
    baseline = work.git("rev-parse", "HEAD")
    work.commit(AFTER)
    statements = [Statement(text, Wording(text), baseline) for text, _ in CASES[kind]]

    found = Examination(Tree(work.root, work.git("rev-parse", "HEAD")), statements).concerns

    said = {text: " ".join(each.sentence for each in found[text]) for text in found}
    wrong = [
        (text, said.get(text))
        for text, expected in CASES[kind]
        if (expected not in said.get(text, "") if expected else text in said)
    ]
    assert wrong == []


def test_a_half_edited_manifest_drops_nothing(work):
    work.commit(BEFORE)
    baseline = work.git("rev-parse", "HEAD")
    work.commit({"package.json": '{"scripts": {<<<<<<<'})
    statement = Statement("id", Wording("`npm run serve` starts karma."), baseline)
    assert Examination(Tree(work.root, work.git("rev-parse", "HEAD")), [statement]).concerns == {}


@pytest.mark.parametrize(
    ("scope", "is_reported"),
    [
        ([], True),
        (["**/*.py"], True),
        (["services/**"], True),
        (["services/tickets/src/*.py"], True),
        (["web/**"], False),
        (["services/tickets-old/**"], False),
    ],
)
def test_a_dropped_dependency_counts_only_where_the_rule_applies(work, scope, is_reported):
    manifest = "services/tickets/requirements.txt"
    work.commit({manifest: "qrcode\nhttpx\n"})
    baseline = work.git("rev-parse", "HEAD")
    work.commit({manifest: "httpx\n"})
    statement = Statement("id", Wording("Draw codes with `qrcode`."), baseline, scope=scope)
    found = Examination(Tree(work.root, work.git("rev-parse", "HEAD")), [statement]).concerns
    assert ("id" in found) == is_reported

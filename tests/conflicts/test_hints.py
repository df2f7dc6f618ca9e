import pytest

from curator.conflicts import hints, pairs
from curator.conflicts.pairs import Pair

OPPOSITE = "one says the opposite"

# These rule each other out, even as two items of one list.
EXCLUSIVE = [
    ("The proxy listens on port 81.", "The proxy listens on port 8443.", "number, 81 → 8443"),
    ("Keep backups for 3 days.", "Keep backups for three weeks.", "number, 3 days → three weeks"),
    ("Port: 8080", "Port: 9090", "number, 8080 → 9090"),
    ("队列的并发数为 8。", "队列的并发数为 16。", "number, 8 → 16"),
    ("Use npm for installs.", "Use pnpm for installs.", "tool, npm → pnpm"),
    ("Use npm.", "Use pnpm.", "tool, npm → pnpm"),
    ("Deploy with `make ship`.", "Deploy with `just ship`.", "tool, make → just"),
    ("Deploy with make ship.", "Deploy with just ship.", "tool, make → just"),
    ("`make ship`", "`just ship`", "tool, make → just"),
    ("Run `make lint` before pushing.", "Run `just lint` before pushing.", "tool, make → just"),
    ("Commands: Ship with `make ship`.", "Releases: Ship with `just ship`.", "tool, make → just"),
    ("Reset with `db reset --force`.", "Reset with `db reset --yes`.", "flag, --force → --yes"),
    ("Pass `--force` to the installer.", "Pass `--yes` to the installer.", "flag, --force → --yes"),
    ("Set `strict = true` in mypy.ini.", "Set `strict = false` in mypy.ini.", OPPOSITE),
    ("`DEBUG=True`", "`DEBUG=False`", OPPOSITE),
    ("Cache the token.", "Never cache the token.", OPPOSITE),
    ("Do:\nMock the clock in tests.", "Don't:\nMock the clock in tests.", OPPOSITE),
    ("Use yarn, not bun.", "Use bun, not yarn.", OPPOSITE),
    ("Use tabs instead of spaces.", "Use spaces instead of tabs.", OPPOSITE),
    ("Use yarn, not bun.", "Always use bun.", OPPOSITE),
    ("Tracing is enabled in CI.", "Tracing is disabled in CI.", OPPOSITE),
    ("Use single quotes.", "Use double quotes.", OPPOSITE),
    ("Migrate the data before deploying.", "Migrate the data after deploying.", OPPOSITE),
    ("Sync from the CRM to the helpdesk.", "Sync from the helpdesk to the CRM.", OPPOSITE),
    ("Prefer interfaces over types.", "Prefer types over interfaces.", OPPOSITE),
]
# These conflict when one comes later. In one list, both may be meant.
CORRECTED = [
    ("Routes are in web/urls.py.", "Routes are in app/urls.py.", "path, web/urls.py → app/urls.py"),
    ("Errors go to Sentry.", "Errors go to Rollbar.", "name, Sentry → Rollbar"),
    ("Migrations are in db/old.", "Migrations are in db/new.", "path, db/old → db/new"),
    ("`cmd/a` - Go server entry", "`cmd/b` - Go server entry", "path, cmd/a → cmd/b"),
    ("Language: Go", "Language: Rust", "name, Go → Rust"),
    ("Stack: **Language**: Go", "Stack: **Language**: Rust", "name, Go → Rust"),
    ("Deploy with `make ship`.", "Deploy with `make release`.", "value, ship → release"),
]
COMPATIBLE = [
    ("Tracing is not enabled in CI.", "Tracing is disabled in CI."),
    ("Locks expire after 120 seconds.", "Locks expire after 2 minutes."),
    ("Use yarn, not bun.", "Don't use bun; use yarn."),
    ("Format with gofumpt.", "Format with `gofumpt`."),
    ("Pick a linter rather than\na formatter.", "Pick a linter rather than a formatter."),
    ("Add commits, never use\n`--amend`.", "Add commits, never use `--amend`."),
    ("Do not amend commits.", "Do not amend commits. Sign commits."),
    ("`make dev`: Start the local server", "`make dev`: Run the local server"),
    ("Migrate before deploying.", "Deploy after migrating."),
    ("Never use npm; instead use pnpm.", "Use pnpm."),
    (
        "Use uv instead of pip\n```sh\nuv venv --seed\nuv sync\n```",
        "```sh\nuv venv --seed\nuv sync\n```",
    ),
    # Shared headings, leads and capitals.
    ("Project › Stack: Language: Go", "Project › Stack: Linting: golangci-lint"),
    ("Tech Stack: **Language**: Go", "Tech Stack: **Database**: Postgres"),
    ("Tools: **Vite**: Webview bundling", "Tools: **esbuild**: Extension bundling"),
    ("Generate the docs: `make docs`", "Generated docs: `api/docs.json`"),
    (
        "Function names start with a verb. Python casing: `get_user`.",
        "Function names start with a verb. TS casing: `getUser`.",
    ),
    ("Tech Stack: React", "Tech Stack: Tailwind"),
    ("Setup: These must be set for the tests:\n`DB_URL`", "Setup: These must be set:\n`DB_USER`"),
    ("Document the Billing module.", "Document the Search module."),
    # Other subjects and cases.
    ("The proxy listens on port 81.", "The debugger listens on port 5678."),
    ("Frontend: Install with `npm ci`.", "Docs site: Install with `pnpm ci`."),
    ("Tracing is enabled in staging.", "Tracing is disabled in production."),
    ("Public functions need docstrings.", "Private functions need docstrings."),
    ("`/healthz` needs a token.", "`/admin` needs a token."),
    ("Step 1 builds the image.", "Step 2 builds the image."),
    ("Keep notes in `.claude/notes`.", "Keep notes in `.codex/notes`."),
    ("Testing:\n```sh\nmise run test\n```", "Linting:\n```sh\nmise run lint\n```"),
    # Both can hold.
    ("Never commit `.env`.", "Never commit `dist/`."),
    ("Don't use npm.", "Don't use yarn."),
    ("Run `make lint` before pushing.", "Run `make test` before pushing."),
    ("Run ruff on every file.", "Run mypy on every file."),
    ("See `docs/api.md` for details.", "See `docs/cli.md` for details."),
]


def described(change):
    return change if change == OPPOSITE else f"a changed {change}"


@pytest.mark.parametrize("side_by_side", [False, True])
@pytest.mark.parametrize(("old", "new", "change"), EXCLUSIVE)
def test_values_that_rule_each_other_out_conflict(old, new, change, side_by_side):
    assert hints.hint(old, new, side_by_side=side_by_side) == described(change)


@pytest.mark.parametrize(("old", "new", "change"), CORRECTED)
def test_another_path_or_name_conflicts_only_if_it_was_written_apart(old, new, change):
    assert hints.hint(old, new) == described(change)
    assert hints.hint(old, new, side_by_side=True) is None


@pytest.mark.parametrize(("one", "other"), COMPATIBLE)
def test_rules_that_can_both_hold_get_no_hint(one, other):
    assert (hints.hint(one, other), hints.hint(other, one)) == (None, None)


@pytest.mark.parametrize(("old", "new", "change"), EXCLUSIVE + CORRECTED)
def test_a_conflict_is_never_a_repeat(old, new, change):
    assert not hints.is_repeat(old, new)


def test_each_rule_is_paired_with_the_first_that_it_repeats_or_contradicts():
    texts = [
        "Commands: Ship with `make ship`.",
        "Style: Wrap errors with their context.",
        "Releases: Ship with `just ship`.",
        "Conventions: Always wrap the errors with context",
        "Notes: Wrap errors with context.",
        "Frontend: Run the linter on changed files.",
        "Backend: Run the linter on changed files.",
        "",
    ]
    assert pairs.find(texts) == [
        Pair(0, 2, "a changed tool, make → just"),
        Pair(1, 3, None),
        Pair(1, 4, None),
    ]


def test_rules_side_by_side_may_name_different_paths():
    texts = ["Routes are in web/urls.py.", "Routes are in app/urls.py."]
    assert pairs.find(texts) == []

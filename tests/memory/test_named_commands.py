import pytest

from curator.memory import named_commands


@pytest.mark.parametrize(
    ("text", "forbidden", "others"),
    [
        ("Use `pnpm install`, never `npm install`.", ["npm install"], ["pnpm install"]),
        ("Use pnpm instead of npm or yarn.", ["npm", "yarn"], []),
        ("Don’t run `pytest` directly; run `uv run pytest -x`.", ["pytest"], ["uv run pytest"]),
        ("Never git push --force.", ["git push* --force"], []),
        ("Never use `git add .` or `--no-verify`.", ["git add .", "* --no-verify"], []),
        ("Do not run `rm -rf <folder>`.", ["rm -rf"], []),
        ("Never commit without running `make test`.", [], ["make test"]),
        ("Don't forget to run `cd web && CI=1 bun run build`.", [], ["bun run build"]),
        ("Run `seed-db --all`, then `./deploy.sh`.", [], ["seed-db", "./deploy.sh"]),
        ("Never make `Price` a float, and go through `src/money.py`.", [], []),
        ("Never skip hooks with `--no-verify`.", ["* --no-verify"], []),
        ("Never skip `make lint`.", [], ["make lint"]),
        ("Rewinding does not use `git reset`.", [], ["git reset"]),
        ("Never keep secrets in git.", [], []),
        ("The git history is linear. Pass `--quiet`.", [], []),
    ],
)
def test_patterns_are_suggested_from_the_text(text, forbidden, others):
    assert named_commands.suggested(text, for_stopping=True) == forbidden
    assert named_commands.suggested(text) == [*forbidden, *others]


@pytest.mark.parametrize(
    ("text", "pattern", "is_forbidden"),
    [
        ("Use pnpm, not npm.", "npm install*", True),
        ("Never npm, always pnpm.", "pnpm", False),
        ("Never force-push.", "git push* --force", True),
        ("Never use `npm ci`. Use `npm install`.", "npm install", False),
        ("Never push before the tests pass.", "git push", False),
        ("Always sign commits.", "git commit", False),
    ],
)
def test_a_command_breaks_only_a_rule_that_forbids_it(text, pattern, is_forbidden):
    assert named_commands.forbids_command(text, pattern) == is_forbidden

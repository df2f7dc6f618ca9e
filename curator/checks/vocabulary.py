"""The little that has to be known about words to see that two statements conflict."""

from curator.memory.terms import terms

NUMBERS = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split()
    )
} | {"fifteen": 15, "twenty": 20, "thirty": 30, "fifty": 50, "sixty": 60, "ninety": 90}
# What is measured, the factor to its base unit (for a clock, the hours to add), and the spellings.
_MEASURES = (
    ("s", 0.001, "ms millisecond"),
    ("s", 1, "s sec second"),
    ("s", 60, "min minute"),
    ("s", 3600, "h hr hour"),
    ("s", 86_400, "d day"),
    ("s", 604_800, "week"),
    ("s", 2_592_000, "month"),
    ("s", 31_104_000, "year"),
    ("B", 1, "byte"),
    ("B", 1024, "kb kib kilobyte"),
    ("B", 1024**2, "mb mib mi megabyte"),
    ("B", 1024**3, "gb gib gi gigabyte"),
    ("%", 1, "% percent"),
    ("clock", 0, "am"),
    ("clock", 12, "pm"),
)
UNITS = {
    spelling: (measure, factor)
    for measure, factor, names in _MEASURES
    for name in names.split()
    for spelling in (name, f"{name}s" if len(name) > 1 else name)
}
TOOLS = frozenset(
    """
    npm pnpm yarn bun deno pip pipenv poetry uv conda pdm hatch maven gradle bazel cmake ninja cargo
    black ruff flake8 pylint isort yapf mypy pyright eslint prettier biome tsc rubocop gofmt
    pytest unittest nose tox nox jest vitest mocha jasmine cypress playwright selenium rspec junit
    webpack vite esbuild rollup parcel babel swc requests httpx aiohttp axios urllib
    postgres postgresql mysql mariadb sqlite mongodb redis memcached dynamodb elasticsearch
    kafka rabbitmq celery nginx apache caddy traefik gunicorn uvicorn docker podman helm kustomize
    terraform pulumi ansible jenkins flask django fastapi react vue svelte angular
    tabs spaces rebase squash zap logrus slog moment dayjs lodash pandas polars
    """.split()
)
CHANGE_WORDS = frozenset(
    terms("switched moved migrated changed replaced longer anymore currently must required")
)
_OPPOSITES = [
    tuple(frozenset(terms(side.replace("|", " "))) for side in pair.split("/"))
    for pair in """
        enabled/disabled allowed|permitted/forbidden|banned|blocked|prohibited true/false
        required|mandatory/optional public/private synchronous|sync/asynchronous|async
        automatic|automatically/manual|manually include/exclude safe/unsafe mutable/immutable
        ascending/descending supported/unsupported sensitive/insensitive first/last
        committed|tracked/ignored|untracked lowercase/uppercase eager|eagerly/lazy|lazily
        stateful/stateless accept/reject encrypted/unencrypted|plaintext inclusive/exclusive
        """.split()
]


def quantity(number: str, unit: str | None) -> str:
    """One spelling for an amount: `60 minutes` and `1 hour` have the same."""
    measure, factor = UNITS.get(unit or "", ("", 1))
    hour, _, minutes = number.partition(":")
    plain = number.replace(",", "")
    try:
        if measure == "clock":
            return f"{int(hour) % 12 + factor}:{minutes or '00'}"
        if minutes:
            return f"{int(hour)}:{minutes}"
        return f"{float(plain) * factor:.10g}{measure}" if measure else plain
    except ValueError:  # Not an amount, but something like the version 1.2.3.
        return number


def opposed(old: set[str], new: set[str]) -> set[str]:
    """The stems, on either side, whose opposite is on the other."""
    stems: set[str] = set()
    for positive, negative in _OPPOSITES:
        for before, after in ((positive, negative), (negative, positive)):
            if before & old and after & new:
                stems |= (before & old) | (after & new)
    return stems

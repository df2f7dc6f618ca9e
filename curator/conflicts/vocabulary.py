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
# Each line has tools that do the same job.
_TOOLS = [
    frozenset(line.split())
    for line in """
        npm pnpm yarn bun deno
        npx pnpx bunx
        pip pipenv poetry uv conda pdm hatch
        make just task mise rake
        maven mvn gradle bazel cmake meson
        black ruff yapf autopep8
        ruff flake8 pylint
        mypy pyright ty
        eslint biome oxlint
        prettier biome dprint oxfmt
        gofmt gofumpt
        pytest unittest nose
        tox nox
        jest vitest mocha jasmine
        cypress playwright selenium puppeteer
        rspec minitest
        webpack vite esbuild rollup parcel
        requests httpx aiohttp urllib
        postgres postgresql mysql mariadb sqlite mongodb dynamodb redis memcached
        kafka rabbitmq sqs
        nginx apache caddy traefik
        gunicorn uvicorn
        docker podman
        helm kustomize
        terraform pulumi opentofu
        flask django fastapi
        react vue svelte angular
        zap logrus slog zerolog
        moment dayjs luxon date-fns
        pandas polars
        bcrypt scrypt argon2 argon2id
        tabs spaces
        rebase squash
        camelcase snake_case pascalcase kebab-case
        """.strip().splitlines()
]
RIVALS = {
    tool: frozenset[str]().union(*(tools for tools in _TOOLS if tool in tools)) - {tool}
    for tool in frozenset[str]().union(*_TOOLS)
}
ALSO_PLAIN_WORDS = frozenset("make just task moment".split())
"""These are tools only in code, or after a word such as `run`."""
CASES = [
    frozenset(terms(line))
    for line in """
        development dev staging production prod local locally ci debug release
        frontend backend server client mobile web desktop
        linux macos windows debian ubuntu android ios
        unit integration e2e smoke
        good bad correct wrong incorrect
        """.strip().splitlines()
]
"""Rules for two different words of one line are about different cases, and may both hold."""
LANGUAGES = frozenset(
    terms("python typescript ts javascript js go rust java kotlin swift ruby php sql yaml json")
)
"""These name a case too, as in "Python names", unless they are the value: "written in Python"."""
GENERAL_HEADINGS = frozenset(
    terms(
        """
        additional agent architecture basic best build checklist code codebase coding command commit
        common configuration constraint contributing convention core critical dependency deploy
        deployment development environment essential formatting general getting git guide guideline
        important instruction key linting management misc note overview package pattern policy
        practice principle process quality quick reference release reminder repository requirement
        rule running script setup stack standard start structure style summary task tech test tip
        tool tooling usage workflow working
        """
    )
)
"""Words of headings that sort rules, and do not say which part of a project they are for."""
ARTICLES = frozenset("a an the".split())
BEFORE_A_VALUE = frozenset(
    ": = is are be as use uses using prefer with via through by to on in at".split()
)
COMMON_VERBS = frozenset(terms("add build check create keep make remove run set show start write"))
"""After a colon these are capitalised, and still not names."""
NUMBERED_THINGS = frozenset("step phase stage option example tier level rule part issue".split())
CHANGE_WORDS = frozenset(
    "switched moved migrated changed replaced longer anymore currently".split()
)
_OPPOSITE_ACTIONS = """
    enabled/disabled allowed|permitted/forbidden|banned|blocked|prohibited true/false
    required|mandatory/optional automatically/manually include/exclude supported/unsupported
    committed|tracked/ignored|untracked eagerly/lazily accept/reject ascending/descending
    inclusive/exclusive sensitive/insensitive
"""
_OPPOSITE_QUALITIES = """
    public/private synchronous|sync/asynchronous|async safe/unsafe mutable/immutable first/last
    lowercase/uppercase stateful/stateless encrypted/unencrypted|plaintext single/double
    absolute/relative named/default singular/plural
"""
QUALITIES = frozenset(terms(_OPPOSITE_QUALITIES))
_OPPOSITES = [
    tuple(frozenset(terms(side)) for side in pair.split("/"))
    for pair in (_OPPOSITE_ACTIONS + _OPPOSITE_QUALITIES).split()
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

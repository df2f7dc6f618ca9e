"""The optional `config.toml`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    StrictBool,
    ValidationError,
)

from curator.agents import registry
from curator.base import files, platform
from curator.base.decoding import decode
from curator.base.errors import InputError, cause
from curator.base.words import either, plural
from curator.memory.base import Model
from curator.memory.model import Kind
from curator.recall import budget

_TEXT_OR_ODD_SPACE = re.compile(r"""(?P<text>"(?:\\.|[^"\\\n])*"|'[^'\n]*')|[\u00a0\u202f]""")


class _Section(Model):
    model_config = ConfigDict(extra="forbid")


def _split(command: object) -> object:
    return platform.split_command(command) if isinstance(command, str) else command


def _known_agent(name: str) -> str:
    if name not in registry.NAMES:
        raise ValueError(f"should be {either(map(repr, registry.NAMES))}")
    return name


_AgentName = Annotated[str, AfterValidator(_known_agent)]


class GuardSettings(_Section):
    allow: tuple[str, ...] = ()
    personal_data: Literal["mask", "flag"] = "mask"


class CaptureSettings(_Section):
    agents: tuple[_AgentName, ...] | None = None
    command: Annotated[tuple[str, ...], BeforeValidator(_split)] = ()
    distiller: str = "rules"
    """`app.load_settings` checks it against the table of distillers."""
    model: str = "claude-haiku-5-5"
    base_url: str | None = None
    client_folders: tuple[Path, ...] = ()
    client_models: dict[_AgentName, str] = {}
    daily_tokens: PositiveInt = 500_000
    timeout: PositiveFloat = 120


class AgentMemorySettings(_Section):
    gate: tuple[_AgentName, ...] = ()
    watch: bool = True


def _briefing_size(size: object) -> object:
    if not isinstance(size, int) or not budget.MIN_BYTES <= size <= budget.MAX_BYTES:
        raise ValueError(f"should be a number from {budget.MIN_BYTES} to {budget.MAX_BYTES}")
    return size


class BriefingSettings(_Section):
    size: Annotated[int, BeforeValidator(_briefing_size)] = budget.DEFAULT_BYTES
    """Hooks read it through `recall.budget`."""
    receipts: StrictBool = True
    """Hooks read it as it is written, and would not take "no" for false."""


class Caps(_Section):
    """The most approved memories of each kind that a project should have. Zero is no cap."""

    directives: NonNegativeInt = 20
    facts: NonNegativeInt = 50
    decisions: NonNegativeInt = 0
    procedures: NonNegativeInt = 0
    references: NonNegativeInt = 0
    summaries: NonNegativeInt = 0


class CapSettings(Caps):
    projects: dict[str, Caps] = {}

    def of(self, names: Iterable[str], kind: Kind) -> int | None:
        """The cap of the project that has one of these names or ids."""
        field = plural(kind)
        own = (self.projects[name] for name in names if name in self.projects)
        caps = next((each for each in own if field in each.model_fields_set), self)
        return getattr(caps, field, None) or None


class Settings(_Section):
    theme: str = "memcurator-dark"
    watch: tuple[Path, ...] = ()
    guard: GuardSettings = GuardSettings.model_construct()
    capture: CaptureSettings = CaptureSettings.model_construct()
    agent_memory: AgentMemorySettings = AgentMemorySettings.model_construct()
    briefing: BriefingSettings = BriefingSettings.model_construct()
    caps: CapSettings = CapSettings.model_construct()
    keys: dict[str, str | tuple[str, ...]] = {}


def load(path: Path) -> Settings:
    text = _read(path)
    return parse(text, path) if text else Settings.model_construct()


def parse(text: str, path: Path) -> Settings:
    import tomllib  # Most homes have no settings, and this is on the way to the first frame.

    try:
        return Settings.model_validate(tomllib.loads(_with_plain_spaces(text)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    except ValidationError as error:
        first = error.errors()[0]
        depth = 4 if first["loc"][0] == "caps" else 2  # Deeper lie only items and types.
        key = [part for part in first["loc"][:depth] if isinstance(part, str)]
        if first["type"] == "extra_forbidden":
            complaint = f"is not a setting{suggest(key[-1], _names(Settings))}"
        elif first["type"] in _COMPLAINTS:
            complaint = _COMPLAINTS[first["type"]]
        else:
            complaint = first["msg"].removeprefix("Input ").removeprefix("Value error, ")
        raise bad_setting(path, key, complaint, text) from None


def save(path: Path, key: Sequence[str], value: object) -> None:
    """Set one setting, leaving the user's comments and layout as they are."""
    import tomlkit

    text = _read(path)
    parse(text, path)
    document = tomlkit.parse(_with_plain_spaces(text))
    section: Any = document
    for name in key[:-1]:
        section = section.setdefault(name, tomlkit.table())
    section[key[-1]] = value
    files.replace({path: tomlkit.dumps(document).encode()})


def bad_setting(
    path: Path, key: Sequence[str], complaint: str, text: str | None = None
) -> InputError:
    line = _line_of(key, _read(path) if text is None else text)
    return InputError(f"{path}, line {line}: {'.'.join(key)} {complaint}.")


def suggest(wrong: str, names: Sequence[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(wrong, names, n=1)
    return f" (did you mean {close[0]}?)" if close else ""


_COMPLAINTS = {
    "tuple_type": 'should be a list, such as ["a", "b"]',
    "model_type": "should be a [section]",
    "dict_type": "should be a [section]",
    "path_type": "should be a list of folders, in quotes",
    "bool_type": "should be true or false, without quotes",
    "bool_parsing": "should be true or false, without quotes",
    "string_type": "should be text, in quotes",
}


def _names(section: type[_Section]) -> list[str]:
    names = list(section.model_fields)
    for field in section.model_fields.values():
        if isinstance(field.default, _Section):
            names += _names(type(field.default))
    return names


def _read(path: Path) -> str:
    try:
        content = files.read_if_present(path)
        return decode(content) if content else ""
    except OSError as error:
        raise InputError(f"Could not read {path}: {cause(error)}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None


def _with_plain_spaces(text: str) -> str:
    """Settings copied from a web page can hold no-break spaces, which TOML allows only in text."""
    return _TEXT_OR_ODD_SPACE.sub(lambda found: found["text"] or " ", text)


def _line_of(key: Sequence[str], text: str) -> int:
    """The line that sets a key. tomllib keeps no positions, so follow the key's parts down."""
    position = 0
    for part in key:
        name = re.compile(rf"""(?m)^[^#\n]*?(?<![\w-]){re.escape(part)}["']?[ \t]*[=.\]]""")
        if found := name.search(text, position):
            position = found.start()
    return text.count("\n", 0, position) + 1

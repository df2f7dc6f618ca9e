"""Dates and spans of time as people write and read them."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from typing import Final, Literal

from curator.base.errors import InputError
from curator.base.words import count, shorten
from curator.memory.base import in_utc

Expiry = datetime | Literal["never", "default"]
NEVER: Final = "never"
DEFAULT: Final = "default"

_DAYS_PER_UNIT = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}
_MAX_SPAN_DAYS = 100 * 365
_SPAN = re.compile(
    r"(?:in |\+)?(\d{1,12}) ?(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?|m(?:o|onths?)?|y(?:ears?)?)?"
)
_UNIX_TIME = re.compile(r"\d{9,10}(?:\.\d+)?|\d{13}")
_YEARS = range(1970, 3000)
# A unit, its length in minutes, and the least number of it that is shown.
_AGE_UNITS = (("y", 525_600, 2), ("mo", 43_200, 3), ("d", 1440, 1), ("h", 60, 1), ("m", 1, 1))
_MONTHS = (
    "january february march april may june july august september october november december".split()
)
_TIME = re.compile(
    r"(?:[t ]|, | at )(?P<clock>\d\d?:\d\d(?::\d\d)?)(?:[.,]\d+)? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?P<offset>[+-]\d\d?:?(?:\d\d)?)?(?: utc)?(?=(?: \d{4})?$)"
)
_FILLER = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|(?<=\d)(?:st|nd|rd|th)\b|\bof\b")
_DOTTED_DATE = re.compile(r"\d+\. ?\d+\. ?\d{4}")


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def parse_span(text: str) -> timedelta:
    """`90d`, `2 weeks`, `6m`. A bare number is days."""
    if span := _SPAN.fullmatch(_plain(text)):
        number, unit = span.groups(default="d")
        days = int(number) * _DAYS_PER_UNIT[unit[0]]
        if days <= _MAX_SPAN_DAYS:
            return timedelta(days=days)
    raise InputError(f'"{shorten(text, 40)}" is not an age; write it like 90d, 2w, 6m or 1y')


def parse_expiry(text: str, start: datetime) -> Expiry:
    """A date, a span from `start`, `never`, or `default` for the kind's own life."""
    word = _plain(text)
    if word in (NEVER, "pin", "pinned") or word.startswith("9999-"):
        return NEVER
    if word in (DEFAULT, "", "none", "null", "n/a"):
        return DEFAULT
    if _SPAN.fullmatch(word) and not re.fullmatch(r"\d{4,}", word):
        return start + parse_span(word)
    return parse_moment(text)


def parse_moment(text: str) -> datetime:
    """A date or time in any common spelling that has only one reading. No zone means UTC."""
    try:
        moment = in_utc(_moment(_plain(text)))
    except (ValueError, OverflowError):
        moment = None
    if moment is None or moment.year not in _YEARS:
        raise InputError(f'"{shorten(text, 40)}" is not a date; write it as YYYY-MM-DD')
    return moment.replace(microsecond=0)


def past_moment(value: object, now: datetime) -> datetime | None:
    """Another program's date, and at the latest `now`. None if it is missing or cannot be read."""
    try:
        return min(parse_moment(str(value)), now) if value else None
    except InputError:
        return None


def age(moment: datetime, now: datetime) -> str:
    """How long ago, in at most four cells."""
    minutes = (now - moment).total_seconds() // 60
    for unit, size, least in _AGE_UNITS:
        if minutes >= size * least:
            return f"{minutes // size:.0f}{unit}"
    return "now"


def day(moment: datetime) -> str:
    return moment.date().isoformat()


def describe(moment: datetime, now: datetime) -> str:
    """`today 09:12` in local time, or the date."""
    if not (moment.hour or moment.minute or moment.second):
        return day(moment)  # A date that came without a time is the same date everywhere.
    local = moment.astimezone()
    days_ago = (now.astimezone().date() - local.date()).days
    name = {0: "today", 1: "yesterday"}.get(days_ago, day(local))
    return f"{name} {local:%H:%M}"


def until(moment: datetime, now: datetime) -> str:
    """`in 3 days`, or `on 2036-06-03` when that is far off."""
    hours = (moment - now).total_seconds() / 3600
    if not 0 < hours <= 400 * 24:
        return f"on {day(moment)}"
    if hours < 23.5:
        return f"in {count(max(1, round(hours)), 'hour')}"
    return f"in {count(round(hours / 24), 'day')}"


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _moment(text: str) -> datetime:
    if _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(float(text[:10]), UTC)
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        return _written_moment(text)


def _written_moment(text: str) -> datetime:
    from dateutil import parser  # It takes about 20 ms, and most dates are ISO.

    written_date = _FILLER.sub("", _TIME.sub("", text)).strip()
    parts = _date_parts(written_date)
    time, leap_second = _time_of_day(text)
    spelling = f"{' '.join(parts)} {time}"
    month_first = parser.parse(spelling, dayfirst=False)
    day_first = parser.parse(spelling, dayfirst=len(parts[0]) != 4)
    # Only day-first countries write dates with dots.
    if day_first != month_first and not _DOTTED_DATE.fullmatch(written_date):
        raise InputError(f'day and month are ambiguous in "{text}"; write it as YYYY-MM-DD')
    return day_first + leap_second


def _date_parts(text: str) -> list[str]:
    """The day, month and year, in their written order. dateutil would make up a missing one."""
    parts = re.findall(r"\d+|[a-z]+", text)
    for index, part in enumerate(parts):
        if len(part) >= 3 and any(month.startswith(part) for month in _MONTHS):
            parts[index] = part[:3]
        elif not part.isdigit():
            raise ValueError("a word is not a month")
    long_numbers = [part for part in parts if part.isdigit() and int(part) > 31]
    if len(parts) != 3 or [len(number) for number in long_numbers] != [4]:
        raise ValueError("it is not a day, a month and a year of four digits")
    return parts


def _time_of_day(text: str) -> tuple[str, timedelta]:
    """The text's time as dateutil reads it, and the leap second that it would refuse."""
    time = _TIME.search(text)
    if not time:
        return "", timedelta()
    clock, half, offset = time.groups(default="")  # Without "UTC", after which it negates offsets.
    if int(clock.partition(":")[0]) > 12:
        half = ""
    if clock.endswith(":59:60"):
        return f"{clock[:-2]}59{half} {offset}", timedelta(seconds=1)
    return f"{clock}{half} {offset}", timedelta()

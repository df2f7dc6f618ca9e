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

_DAYS = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}
_SPAN = re.compile(
    r"(?:in |\+)?(\d{1,12}) ?(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?|m(?:o|onths?)?|y(?:ears?)?)?"
)
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_CLOCK = re.compile(
    r"(?:[t ]|, | at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?"
    r"(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?: utc)?$"
)
# What `date` prints in UTC, with the year last.
_CTIME = re.compile(r"(?P<day>\w{3} \w{3} \d\d?) (?P<time>[\d:]{8}) (?:utc |gmt )?(?P<year>\d{4})")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_YEARS = range(1970, 3000)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def parse_span(text: str) -> timedelta:
    """`90d`, `2 weeks`, `6m`. A bare number is days."""
    found = _SPAN.fullmatch(_plain(text))
    days = int(found[1]) * _DAYS[(found[2] or "d")[0]] if found else None
    if days is None or days > 100 * 365:
        raise InputError(f'"{shorten(text, 40)}" is not an age; write it like 90d, 2w, 6m or 1y')
    return timedelta(days=days)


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


def age(moment: datetime, now: datetime) -> str:
    """How long ago, in at most four cells."""
    minutes = (now - moment).total_seconds() // 60
    for unit, size, least in (("y", 525_600, 2), ("mo", 43_200, 3), ("d", 1440, 1), ("h", 60, 1)):
        if minutes >= size * least:
            return f"{minutes // size:.0f}{unit}"
    return f"{minutes:.0f}m" if minutes >= 1 else "now"


def day(moment: datetime) -> str:
    return moment.date().isoformat()


def describe(moment: datetime, now: datetime) -> str:
    """`today 09:12` in local time, or the date."""
    if not (moment.hour or moment.minute or moment.second):
        return day(moment)  # A date that came without a time is the same date everywhere.
    local = moment.astimezone()
    days_ago = (now.astimezone().date() - local.date()).days
    return f"{ {0: 'today', 1: 'yesterday'}.get(days_ago, day(local)) } {local:%H:%M}"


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
    if re.fullmatch(r"\d{9,10}(?:\.\d+)?|\d{13}", text):
        return datetime.fromtimestamp(float(text[:10]), UTC)
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        pass
    if found := _CTIME.fullmatch(text):
        text = f"{found['day']} {found['year']} {found['time']}"
    if clock := _CLOCK.search(text):
        return _date(text[: clock.start()]) + _time_of_day(clock)
    return _date(text)


def _time_of_day(clock: re.Match[str]) -> timedelta:
    hour, minute, second = (int(clock[name] or 0) for name in ("hour", "minute", "second"))
    if hour > 23 or minute > 59 or second > 60:
        raise ValueError(clock[0])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "pm" else 0)
    offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
    local = timedelta(hours=hour, minutes=minute, seconds=second)
    return local + offset if clock["sign"] == "-" else local - offset


def _date(text: str) -> datetime:
    bare = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b", "", _WEEKDAY.sub("", text))
    numbers, words = re.findall(r"\d+", bare), re.findall(r"[a-z]+", bare)
    if len(words) == 1 and len(words[0]) >= 3 and len(numbers) == 2:
        (month,) = (at for at, name in enumerate(_MONTHS, 1) if name.startswith(words[0]))
        day_of_month, year = sorted(map(int, numbers))
        return datetime(year, month, day_of_month, tzinfo=UTC)
    if words:
        raise ValueError(text)
    first, second, third = map(int, numbers)
    if len(numbers[0]) == 4:
        return datetime(first, second, third, tzinfo=UTC)
    # Only day-first countries write dates with dots.
    if first > 12 or first == second or re.fullmatch(r"\d+\. ?\d+\. ?\d{4}", bare.strip()):
        return datetime(third, second, first, tzinfo=UTC)
    if second > 12:
        return datetime(third, first, second, tzinfo=UTC)
    raise InputError(f'day and month are ambiguous in "{text}"; write it as YYYY-MM-DD')

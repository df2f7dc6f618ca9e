import sys
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.base.errors import InputError
from curator.memory import dates

NOW = datetime(2026, 12, 25, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        *("2027-01-31", "2027/01/31", "2027.1.31", "20270131", "31/01/2027", "1/31/2027"),
        *("31.01.2027", "31 Jan 2027", "January 31st, 2027", "Sun, 31 Jan 2027", "31-Jan-2027"),
        *("2027年1月31日", "２０２７-０１-３１", " 2027-01-31 "),
        *("Sunday, 31st of January 2027", "2027 Jan 31", "31. 1. 2027"),
    ],
)
def test_a_date_with_one_reading_is_read(text):
    assert dates.parse_moment(text) == datetime(2027, 1, 31, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        *("2027-01-31T14:05:00Z", "2027-01-31 14:05", "2027-01-31T16:05:00+02:00"),
        *("2027/01/31 2:05 PM", "Sun, 31 Jan 2027 09:05:00 -0500", "2027-01-31 14:05:00 UTC"),
        *("1801404300", "1801404300000", "Sun Jan 31 14:05:00 UTC 2027"),
        *("31 Jan 2027 at 16:05 GMT+2", "1/31/2027, 14:05 PM", "2027-01-31 09:05 UTC-05:00"),
    ],
)
def test_a_time_is_read_into_utc(text):
    assert dates.parse_moment(text) == datetime(2027, 1, 31, 14, 5, tzinfo=UTC)


def test_day_and_month_are_never_guessed():
    with pytest.raises(InputError, match="day and month are ambiguous"):
        dates.parse_moment("03/06/2036")


@pytest.mark.parametrize("text", ["2036/06/03", "3.6.2036", "3 June 2036", "June 3, 2036"])
def test_the_order_of_day_and_month_may_be_plain_from_the_spelling(text):
    assert dates.parse_moment(text) == datetime(2036, 6, 3, tzinfo=UTC)


def test_an_iso_date_needs_no_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "dateutil", None)
    assert dates.parse_moment("2026-12-25T09:30Z") == NOW


@pytest.mark.parametrize(
    "text",
    [
        *("soon", "2027-02-30", "31/01/27", "Ju 3 2027", "0001-01-01", "2027/13/01", "Friday"),
        *("March 2027", "31 January", "2027", "14:05", "31 Jan 2027 14:05 EST", "1 2 3 2027"),
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="is not a date"):
        dates.parse_moment(text)


@pytest.mark.parametrize(
    ("text", "days"), [("30d", 30), ("2 weeks", 14), ("in 6 months", 180), ("1y", 365), ("45", 45)]
)
def test_an_expiry_may_be_a_span(text, days):
    assert dates.parse_expiry(text, NOW) == NOW + timedelta(days=days)


@given(st.text("0123456789-/.:+ TZdjanpm", max_size=30))
def test_any_text_gives_an_expiry_or_a_message(text):
    try:
        expiry = dates.parse_expiry(text, NOW)
    except InputError:
        return
    assert expiry in (dates.NEVER, dates.DEFAULT) or expiry.utcoffset() == timedelta(0)


@pytest.mark.parametrize(
    ("hours", "age"),
    [(0, "now"), (0.5, "30m"), (5, "5h"), (72, "3d"), (2400, "3mo"), (20000, "2y")],
)
def test_ages_are_short(hours, age):
    assert dates.age(NOW - timedelta(hours=hours), NOW) == age

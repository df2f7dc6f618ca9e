import hashlib
import html
import json
import unicodedata
from functools import partial
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.base.errors import InputError
from curator.guard import redaction, spellings
from curator.guard.redaction import RedactionTarget
from curator.guard.spans import Span
from curator.memory.model import Redaction


def removed(typed, text):
    """The result, which must be the same at hand, in a file, and later by the stored hash."""
    target = RedactionTarget(typed)
    record = Redaction.model_validate_json(target.record().model_dump_json())
    result = target.remove_from(text)
    assert redaction.remove(text, [record]) == result
    assert target.remove_from_file(text.encode()) == result.encode()
    return result


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("O'Brien Holdings", "O\u2019Brien Holdings"),
        ("O'Brien", "O\u00b4BRIEN"),
        ('the "Blue" plan', "the \u201cBlue\u201d plan"),
        ("db-prod-7", "db\u2011prod\u20137"),
        ("Acme Corp", "acme\u2009\n  corp"),
        ("Acme Corp", "Acme\u3000Corp"),
        ("Globex", "Glo\u00adb\u200bex"),
        ("Straße neun", "STRASSE NEUN"),
        ("ΟΔΟΣ", "οδος"),
        ("İzmir Işık", "izmir IŞIK"),
        ("Việt Café", "Vie\u0302\u0323t Cafe\u0301"),
        ("Acme 42", "\uff21\uff43\uff4d\uff45 \uff14\uff12"),
        ("Griffin", "Gri\ufb03n"),
        ("ガンダム", "ｶﾞﾝﾀﾞﾑ"),
        ("한국", unicodedata.normalize("NFD", "한국")),
    ],
)
def test_another_spelling_is_removed_whichever_was_typed(one, other):
    assert removed(one, f"ß “{other}” é") == "ß “[redacted]” é"
    assert removed(other, f"ß “{one}” é") == "ß “[redacted]” é"


@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    [
        ("Acme Corp", "?q=the%20Acme%20Corp%20bill", "?q=the%20[redacted]%20bill"),
        ("Acme Corp", "?q=the+acme+corp&a=1+2", "?q=the+[redacted]&a=1+2"),
        ("Acme Corp", "next=Acme%2520Corp", "next=[redacted]"),
        ("C++ & Söhne", "C%2B%2B+%26+S%c3%b6hne", "[redacted]"),
        ("O'Brien", "O%E2%80%99Brien, O&#39;Brien", "[redacted], [redacted]"),
        ("a/b \U0001f511", r'"a\/b\t\ud83d\udd11"', '"[redacted]"'),
        ("Söhne", r'"{\"a\": \"S\\u00f6hne\"}"', r'"{\"a\": \"[redacted]\"}"'),
        ("acme_corp", r"acme\_corp", "[redacted]"),
        ("tom", r"C:\tom\new", r"C:\[redacted]\new"),
        ("tim", r'"a\ntim timer"', r'"a\n[redacted] timer"'),
        ("50%25 off", "50%25 off", "[redacted]"),
    ],
)
def test_an_encoded_text_is_removed_and_the_rest_stays_encoded(typed, text, expected):
    assert removed(typed, text) == expected


@pytest.mark.parametrize(
    ("typed", "text", "spared"),
    [
        ("Martin", "The martingale is in src/martini.py", {"martingale", "martini"}),
        ("Martin", "MARTINI, Sanmartin", {"MARTINI", "Sanmartin"}),
        ("2026", "Ports 12026 and 20261, commit 3f2026ab", {"12026", "20261", "3f2026ab"}),
        ("2026", r'"Wait\u2026"', set()),
        ("Acme Corp", "Acme Corporation", {"Acme Corporation"}),
        ("db-prod-7", "db-prod-70", {"db-prod-70"}),
        ("Иван", "Иванов", {"Иванов"}),
        ("Jos", r'"Jos\u00e9"', {"José"}),
        ("Jose", "José and Jose\u0301", set()),
        ("mile", "E\u0301mile", {"E\u0301mile"}),
        ("red", "[redacted]", set()),
        ("한구", "한국", set()),
    ],
)
def test_longer_words_stay_and_are_named(typed, text, spared):
    assert removed(typed, text) == text
    assert RedactionTarget(typed).spared_in(text) == spared


@pytest.mark.parametrize(
    "text",
    ["{}'s", "ask{}Now", "HTTP{}", "get_{}_id", "/home/{}/a", "{}.py", "{}2", "{}™", "请问{}先生"],
)
def test_a_word_goes_at_any_kind_of_boundary(text):
    assert removed("martin", text.format("Martin")) == text.format("[redacted]")


def test_a_number_goes_from_beside_letters_and_punctuation():
    assert removed("2026", "PIN2026, 2026-03-04") == "PIN[redacted], [redacted]-03-04"


def test_a_match_inside_a_word_does_not_hide_one_that_overlaps_it():
    assert removed("ana ana", "banana ana ana") == "banana [redacted]"


@pytest.mark.parametrize(
    "text",
    ["hunter2", "48151623", "open$esame", "xKqPzLmw", "correcthorsebattery", "秘密", "ความลับ"],
)
def test_secrets_and_scripts_without_spaces_go_from_inside_words(text):
    for edge in "a1字":
        assert removed(text, f"{edge}{text}{edge}") == f"{edge}[redacted]{edge}"


def test_nothing_is_missed_or_damaged_anywhere_in_a_large_file():
    line = "Acme%20Corp Acme Corporation é\n"
    for padding in range(0, len(line), 4):
        text = " " * padding + line * 2000
        cleaned = RedactionTarget("Acme Corp").remove_from(text)
        assert cleaned == text.replace("Acme%20Corp", "[redacted]")


def test_a_text_of_invisible_characters_is_refused():
    with pytest.raises(InputError, match="at least 3"):
        RedactionTarget("a\u200b\u200b")


def first_release_record(text):
    folded = "".join(character.casefold()[0] for character in text)
    return Redaction(
        id=hashlib.sha256(f"salt{folded}".encode()).hexdigest(),
        salt="salt",
        length=len(folded),
        checksum=sum(map(ord, folded)) % 251,
    )


@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    [
        ("Straße neun", "STRAßE\n neun", "[redacted]"),
        ("O\u2019Brien Café", "o\u2019brien CAFÉ", "[redacted]"),
        ("globex", "aglobexb", "a[redacted]b"),
        ("Tim", "Tim's timeout, callTim", "[redacted]'s timeout, call[redacted]"),
        ("Zoë", r"a\bzoë, zoës", r"a\b[redacted], zoës"),
        ("Acme Corp", "Acme%20Corp", "[redacted]"),
    ],
)
def test_a_record_of_the_first_release_still_matches(typed, text, expected):
    assert redaction.remove(text, [first_release_record(typed)]) == expected


NAMES = st.lists(
    st.text("abcdeXYZ019éÖßñЖж秘한'-/&\"+%\\", min_size=3, max_size=8), min_size=1, max_size=3
).map(" ".join)
SPELLINGS = st.sampled_from(
    [
        str,
        str.upper,
        partial(unicodedata.normalize, "NFD"),
        lambda text: text.translate({ord("'"): "\u2019", ord("-"): "\u2011", ord(" "): "\u00a0"}),
        lambda text: text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)}),
    ]
)
ENCODINGS = st.sampled_from(
    [str, quote, quote_plus, html.escape, lambda text: json.dumps(text)[1:-1]]
)
SURROUNDINGS = st.text("mnop ßﬁ\u0130\u0301\u200b字%20\\+\n", max_size=12)


@given(NAMES, SPELLINGS, ENCODINGS, SURROUNDINGS, SURROUNDINGS)
def test_every_spelling_goes_and_nothing_around_it(name, spell, encode, before, after):
    text = f"{before}~({encode(spell(name))})~{after}"
    result = removed(f"Q{name}Q", text.replace("~(", "~(q").replace(")~", "q)~"))
    assert result == f"{before}~([redacted])~{after}"


@given(st.text("abcé", min_size=3, max_size=12), st.text("xyzß", min_size=1, max_size=4))
def test_a_word_with_more_letters_always_stays(word, more):
    for longer in (word + more, more + word):
        assert removed(word, f"a {longer}.") == f"a {longer}."
        assert RedactionTarget(word).spared_in(f"a {longer}.") == {longer}


@given(st.text(max_size=30) | SURROUNDINGS)
def test_a_folded_text_knows_where_its_parts_came_from(text):
    folded = spellings.folded(f"{text}|end")
    length = len(folded.text)
    assert folded.in_original(Span(length - 3, length)) == Span(len(text) + 1, len(text) + 4)

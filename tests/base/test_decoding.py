from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.base.user_files import UserFile
from curator.guard.redaction import RedactionTarget

UNICODE_FORMS = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Zawsze używaj pnpm, nie npm."),
        ("cp1250", "Před commitem vždy spusť testy."),
        ("cp1251", "Пароли не храним"),
        ("cp1252", "Größe immer prüfen, bevor du löschst."),
        ("cp1252", "Don’t use npm – use pnpm"),
        ("cp1253", "Πάντα τρέχε τα τεστ πριν το commit."),
        ("gbk", "数据库迁移之前必须先备份。"),
        ("shift_jis", "リリースは金曜日に行わない。"),
        ("euc-kr", "배포 전에 항상 테스트를 실행하세요."),
        ("utf-8-sig", "Use the café API"),
        ("utf-16", "数据库迁移"),
        ("utf-16-be", "Use the café API"),
        ("utf-16-le", "Use pnpm, not npm."),
        ("utf-32", "Use the café API"),
    ],
)
def test_text_is_read_however_it_was_saved(encoding, text):
    assert decode(text.encode(encoding)) == text


MISLEADING_STARTS = ["", "BM25 ", "ID3 ", "MZ", "~{<:Ky~}", "\x1b$B$3", "# coding: cp1250\n"]


@given(
    st.sampled_from(MISLEADING_STARTS),
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")),
)
def test_valid_utf8_is_never_misread(start, rest):
    assert decode(f"{start}{rest}".encode()) == start + rest


def test_the_whole_file_decides():
    text = "Plain words.\n" * 50_000 + "Zażółć gęślą jaźń"
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not a text file"),
        (bytes(range(256)), "is not a text file"),
        (b"Only the start was written" + bytes(500), "is not a text file"),
        ("Crème\nbrûlé".encode()[:-1], "ends at line 2, in the middle of a character"),
        ("Use pnpm".encode("utf-16")[:-1], "ends at line 1, in the middle of a character"),
    ],
)
def test_what_is_not_whole_text_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        decode(content)


@given(st.sampled_from(UNICODE_FORMS), st.sampled_from(["", "\ufeff", "# Rules\n"]), st.binary())
def test_a_users_file_is_written_back_byte_for_byte(encoding, start, rest):
    file = UserFile(Path("AGENTS.md"), start.encode(encoding) + rest)
    assert file.encoded(file.text) == file.content


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", UNICODE_FORMS)
def test_what_is_added_to_a_users_file_has_its_encoding(encoding, mark):
    file = UserFile(Path("AGENTS.md"), f"{mark}# Café rules\r\n".encode(encoding))
    assert file.text == "# Café rules\r\n"
    assert file.encoded(f"{file.text}a → b") == f"{mark}# Café rules\r\na → b".encode(encoding)


def test_any_character_can_be_added_to_a_file_in_a_legacy_encoding():
    content = "Zawsze używaj pnpm.\n".encode("cp1250")
    file = UserFile(Path("AGENTS.md"), content)
    assert file.encoded(f"{file.text}a → b") == content + "a → b".encode()


@pytest.mark.parametrize(("encoding", "damage"), [("cp1250", b""), ("utf-8", b" \xff.")])
def test_redaction_finds_a_text_in_a_legacy_or_damaged_file(encoding, damage):
    content = "Hasło zna Błażej".encode(encoding) + damage
    cleaned = RedactionTarget("Błażej").remove_from_file(content)
    assert cleaned == "Hasło zna [redacted]".encode(encoding) + damage

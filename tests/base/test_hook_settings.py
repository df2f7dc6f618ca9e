import pytest

from curator.base import hook_settings
from curator.base.errors import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_setting_is_read_however_the_file_was_saved(home, encoding, line_end):
    home.config.write_text("# Café\n[briefing]\nreceipts = false\n", encoding, newline=line_end)
    assert hook_settings.read(home, "briefing", "receipts") is False
    assert hook_settings.read(home, "briefing", "size") is None


def test_a_mistake_names_the_file(home):
    home.config.write_text("[briefing]\nreceipts = ")
    with pytest.raises(InputError, match=r"config\.toml"):
        hook_settings.read(home, "briefing", "receipts")


@pytest.mark.parametrize("value", ['"false"', '"no"', "0"])
def test_a_value_that_hooks_would_misread_is_refused(home, run, value):
    home.config.write_text(f"[briefing]\nreceipts = {value}\n")
    assert "line 2: briefing.receipts should be true or false" in run("list", code=1).stderr

import pytest

from curator.base import hook_settings
from curator.base.errors import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_setting_is_read_however_the_file_was_saved(home, encoding):
    home.config.write_bytes("# Café\r\n[briefing]\r\nreceipts = false\r\n".encode(encoding))
    assert hook_settings.read(home, "briefing", "receipts") is False
    assert hook_settings.read(home, "briefing", "size") is None


def test_a_mistake_names_the_file(home):
    home.config.write_text("[briefing]\nreceipts = ")
    with pytest.raises(InputError, match=r"config\.toml"):
        hook_settings.read(home, "briefing", "receipts")

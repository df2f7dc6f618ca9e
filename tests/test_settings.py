import pytest

from curator import settings
from curator.base.errors import InputError


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('# theme\n\ntheem = "nord"', r"line 3: theem is not a setting \(did you mean theme\?\)"),
        (
            '[guard]\nallow = []\npersonal_data = "hide"',
            "line 3: guard.personal_data should be 'mask'",
        ),
        ('theme = "nord"\nguard.allow = "x"', "line 2: guard.allow should be a list"),
        ("[keys]\napprove = 5", "line 2: keys.approve should be text"),
        ("theme = nord", "line 1, column 9"),
    ],
)
def test_a_bad_setting_is_named_with_its_line(home, text, message):
    home.config.write_text(text)
    with pytest.raises(InputError, match=rf"config\.toml.*{message}"):
        settings.load(home.config)


def test_settings_reach_the_guard_and_the_watcher(home, reopen, tmp_path):
    text = 'watch = ["~/notes"]\n[guard]\npersonal_data = "flag"\n'
    home.config.write_text(text, encoding="utf-16", newline="\r\n")
    curator = reopen()
    assert curator.watched == [(tmp_path / "user" / "notes").resolve()]
    assert curator.guard.mask("ann.lee@corp.example") == "ann.lee@corp.example"


def test_saving_the_theme_keeps_the_rest_of_the_file(home):
    home.config.write_text('[guard]  # mine\nallow = ["a"]\n')
    settings.save(home.config, ["theme"], "nord")
    assert settings.load(home.config).theme == "nord"
    assert '[guard]  # mine\nallow = ["a"]\n' in home.config.read_text()


def test_no_break_spaces_count_as_spaces_except_in_text(home):
    home.config.write_text('[guard]\nallow\u00a0=\u00a0["a\u00a0b"]\n')
    assert settings.load(home.config).guard.allow == ("a\u00a0b",)

from scripts import reference


def test_the_generated_pages_are_current():
    stale = [
        path.name for path, text in reference.pages().items() if path.read_text("utf-8") != text
    ]
    assert stale == [], "run `make docs`"

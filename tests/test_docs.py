import json
import re
import subprocess
import sys

import jsonschema
import pytest

from curator import settings
from curator.setup import demo
from scripts import reference, screenshots
from scripts.reference import DOCS


def test_the_generated_pages_are_current():
    stale = [
        path.name for path, text in reference.pages().items() if path.read_text("utf-8") != text
    ]
    assert stale == [], "run `make docs`"


def test_each_screenshot_is_shown_and_is_made_by_the_script():
    pages = "".join(
        page.read_text("utf-8") for page in (DOCS.parent / "README.md", *DOCS.glob("*.md"))
    )
    shown = set(re.findall(r"screenshots/([\w-]+)\.svg", pages))
    assert shown == {path.stem for path in screenshots.FOLDER.iterdir()}
    assert shown == {"recording", *screenshots.PICTURES}


def validate(document, name):
    schema = json.loads((DOCS / f"schemas/{name}.json").read_bytes())
    jsonschema.validate(document, schema)


def examples(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"))


def test_what_is_written_fits_the_schemas(home, run, tmp_path):
    demo.fill(home, tmp_path)
    for memory in json.loads(run("list", "--json").stdout):
        validate(memory, "memory")
    validate(json.loads((home.curated / "index.json").read_bytes()), "index")
    for path in home.curated.glob("*/memories.json"):
        validate(json.loads(path.read_bytes()), "memories")
    validate(json.loads(examples("formats.md", "json")[0]), "pending")
    with pytest.raises(jsonschema.ValidationError):
        validate({**memory, "status": "maybe"}, "memory")


def test_the_ten_line_injector_works(shop, approved, propose):
    approved("Here.", cwd=shop)
    approved("Everywhere.", expiry="never")
    approved("Elsewhere.", project="blog")
    propose("Pending.", cwd=shop)
    approved("In the folder above, which is no repository.", cwd=shop.parent)
    (code,) = examples("formats.md", "python")
    assert len(list(filter(None, code.splitlines()))) <= 10
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=shop)
        == b"- Everywhere.\n- Here.\n"
    )


def test_the_example_settings_load():
    assert settings.parse(examples("settings.md", "toml")[0], DOCS).caps.facts == 80


@pytest.mark.parametrize(
    "page", [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        text = (page.parent / path if path else page).read_text("utf-8")
        headings = re.findall(r"(?m)^#+ (.*)", text.lower())
        assert not anchor or anchor in (heading.replace(" ", "-") for heading in headings), anchor

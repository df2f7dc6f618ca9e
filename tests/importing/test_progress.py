"""A `PROGRESS.md` that is longer than a briefing has room for."""

import pytest


@pytest.mark.parametrize("entries", [40, 300])
@pytest.mark.parametrize("grows_downwards", [True, False])
def test_the_briefing_has_the_newest_entries(shop, run, monkeypatch, entries, grows_downwards):
    monkeypatch.chdir(shop)
    log = [f"## Session {number}\n\n- {'Tidied a module. ' * 9}\n" for number in range(entries)]
    if not grows_downwards:
        log.reverse()
    (shop / "PROGRESS.md").write_text("\n".join(["# Shop\n", *log]))
    run("import", shop / "PROGRESS.md", "--yes")
    run("approve", "--all", "--yes")
    briefing = run("recall").stdout
    assert f"# Shop\n\n## Session {entries - 1}\n" in briefing
    assert "## Session 0\n" not in briefing

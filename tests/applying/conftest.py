import pytest


@pytest.fixture(autouse=True)
def _in_the_shop(shop, monkeypatch):
    monkeypatch.chdir(shop)


@pytest.fixture
def imported(shop, run):
    """Writes a file in the checkout, imports it, and returns its path."""

    def imported(text, name="CLAUDE.md"):
        path = shop / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        run("import", path)
        return path

    return imported


@pytest.fixture
def id_of(curator):
    """The id of the one memory that has some words."""

    def id_of(words):
        (memory,) = (m for m in curator.read().memories.values() if words in m.text)
        return memory.id

    return id_of


@pytest.fixture
def pending(curator):
    return lambda: [m.text for m in curator.read().memories.values() if m.status == "pending"]

import pytest

from curator.checks import checking


@pytest.fixture
def said(curator):
    """Checks, and gives what is said against a memory."""

    def said(memory):
        checking.check(curator)
        return " ".join(c.sentence for c in curator.read().memories[memory.id].concerns)

    return said

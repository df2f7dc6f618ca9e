"""The first start offers to let the user's own agent distil."""

from pathlib import Path

import pytest

from curator import settings
from tests.support.clients import FakeClient


@pytest.mark.parametrize(("key", "distiller"), [("y", "agent"), ("escape", "rules")])
async def test_it_is_offered_once(home, open_pane, key, distiller):
    FakeClient("claude")
    (Path.home() / ".claude").mkdir()
    async with open_pane() as user:
        await user.sees("terms apply")
        await user.press(key)
        assert user.app.pane.curator.settings.capture.distiller == distiller
    assert settings.load(home.config).capture.distiller == distiller
    async with open_pane() as user:
        await user.press()
        assert "terms apply" not in user.screen

"""onnxruntime and Kingfisher have no builds for some platforms."""

import sys

import pytest

from tests.support import fakes


@pytest.fixture
def _uninstalled(monkeypatch):
    for name in ("onnxruntime", "kingfisher_sdk"):
        monkeypatch.setitem(sys.modules, name, None)


@pytest.mark.usefixtures("_uninstalled")
def test_install_downloads_no_model_and_doctor_says_what_is_weaker(run, home):
    assert "Download" not in run("install", "claude", "--yes").output
    assert not home.model.exists()
    report = run("doctor").output
    assert "onnxruntime is not installed, so search is by words alone" in report
    assert "Kingfisher is not installed" in report
    assert "onnxruntime is not installed" in run("model", "fetch", code=1).output


@pytest.mark.usefixtures("model", "_uninstalled")
def test_memories_are_still_masked_and_found(run, approved, hook):
    secret = fakes.github_token()
    approved(f"The flux_capacitor deploy script wants {secret} in `FLUX_TOKEN`.")
    run("sync")
    served = hook("UserPromptSubmit", prompt="the flux_capacitor deploy script wants FLUX_TOKEN")
    assert "flux_capacitor" in served
    assert secret not in served

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from curator.base.errors import CuratorError
from curator.search import download, model_files

CONTENT = b"weights" * 1000


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The one file of a made-up model, on a hub of our own."""
    part = model_files.ModelFile(
        "onnx/tiny.onnx", len(CONTENT), hashlib.sha256(CONTENT).hexdigest()
    )
    monkeypatch.setattr(model_files, "FILES", (part,))
    file = (
        tmp_path / "hub" / model_files.REPOSITORY / "resolve" / model_files.REVISION / part.remote
    )
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.delenv("HF_HUB_OFFLINE")
        yield file
        server.shutdown()


def test_the_model_is_fetched_once(run, home, served):
    run("model", "fetch")
    served.unlink()
    run("model", "fetch")
    assert (home.model / "tiny.onnx").read_bytes() == CONTENT


def test_a_wrong_or_missing_file_is_refused(run, home, served):
    served.write_bytes(CONTENT[:-1])
    assert "cut short" in run("model", "fetch", code=1).stderr
    served.unlink()
    assert "answered 404" in run("model", "fetch", code=1).stderr
    assert not any(home.model.glob("*"))


def test_only_no_answer_counts_as_unreachable(home, served, monkeypatch):
    """Tests that need the model skip on that error alone."""

    def failure():
        with pytest.raises(CuratorError) as caught:
            download.fetch(home.model)
        return caught.value

    served.write_bytes(CONTENT.upper())
    assert not isinstance(failure(), download.UnreachableError)
    served.unlink()
    assert not isinstance(failure(), download.UnreachableError)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert isinstance(failure(), download.UnreachableError)

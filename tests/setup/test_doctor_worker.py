"""`doctor` finds out whether hooks can capture by starting a real worker."""

import json
import os
import shutil
import sys


def worker_finding(run, code):
    findings = json.loads(run("doctor", "--json", code=code).stdout)
    (finding,) = (each for each in findings if "Worker" in each.values())
    return finding["state"], finding["detail"]


def test_a_worker_starts_on_a_python_that_cannot_spawn_a_session(run, monkeypatch):
    """Conda's builds are like that."""
    posix_spawn = os.posix_spawn

    def without_setsid(*arguments, **options):
        if options.get("setsid"):
            raise NotImplementedError("setsid is not supported")
        return posix_spawn(*arguments, **options)

    monkeypatch.setattr(os, "posix_spawn", without_setsid)
    assert worker_finding(run, code=0) == ("ok", "It starts, so hooks can capture sessions.")


def test_a_worker_that_cannot_be_started_is_a_problem(run, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    state, detail = worker_finding(run, code=1)
    assert state == "problem"
    assert "no such file" in detail


def test_a_worker_that_starts_and_does_nothing_is_a_problem(run, monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("true"))
    assert worker_finding(run, code=1) == ("problem", "It does not run, so hooks capture nothing.")

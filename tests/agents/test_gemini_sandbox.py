"""In its macOS sandbox, Gemini CLI keeps its sessions elsewhere and cannot write to our home."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from tests.support.transcripts import Conversation, agent, user


def test_sessions_are_found_in_the_sandboxs_folder(shop, run):
    project = Path.home() / ".cache/.gemini/tmp/shop"
    (project / "chats").mkdir(parents=True)
    (project / ".project_root").write_text(str(shop))
    talk = Conversation([user("Never push to main."), agent("OK.")])
    session = talk.write(project / "chats/session-1.jsonl", "gemini")
    an_hour_ago = time.time() - 3600
    os.utime(session, (an_hour_ago, an_hour_ago))
    run("capture", "--all")
    (memory,) = json.loads(run("list", "--json").stdout)
    assert (memory["text"], memory["project"]) == ("Never push to main.", "shop")
    assert memory["source"]["agent"] == "gemini"


def test_a_hook_that_can_write_nothing_still_briefs(home, shop, approved):
    approved("Deploy with zig.", cwd=shop)
    shutil.rmtree(home.cache)
    home.cache.write_text("")  # Permissions would not stop root, so each place is taken instead.
    for path in (home.served, home.worker_lock, home.hook_log):
        path.mkdir()
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "one", "cwd": str(shop)})
    command = [sys.executable, "-m", "curator", "hook", "gemini"]
    done = subprocess.run(command, input=event, capture_output=True, text=True, check=True)
    assert "Deploy with zig." in done.stdout
    assert done.stderr == ""

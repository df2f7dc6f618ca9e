"""In its macOS sandbox, Gemini CLI keeps its sessions elsewhere and cannot write to our home."""

import json
import os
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

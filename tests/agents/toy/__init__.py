"""An agent unlike the real ones: it has its own event shape, and keeps its sessions in SQLite."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from curator.agents.agent import Agent
from curator.agents.events import Event, ToolCall
from curator.agents.installer import Hook, before_tool_hook
from curator.agents.json_installer import JsonInstaller
from curator.agents.writes import Write
from curator.base.files import Stamp
from curator.memory.excerpt import Role
from curator.transcripts.transcript import Transcript, TranscriptSource
from curator.transcripts.turn import Session, Turn


def database():
    return Path.home() / ".toy" / "sessions.db"


def query(sql, *values):
    if not database().exists():
        return []
    with closing(sqlite3.connect(database())) as connection:
        return connection.execute(sql, values).fetchall()


class ToyTranscript(Transcript):
    def stamp(self):
        rows = query("SELECT at FROM messages WHERE session = ?", self.path.name)
        return Stamp(0, len(rows), max(rows)[0] * 10**9, 0) if rows else None

    def read(self):
        sql = "SELECT folder, role, text FROM messages WHERE session = ?"
        for folder, role, text in query(sql, self.path.name):
            self.session = Session("toy", self.path.name, folder)
            yield Turn(Role(role), text)


class ToyTranscripts(TranscriptSource):
    def paths(self):
        return [database() / name for (name,) in query("SELECT DISTINCT session FROM messages")]

    def open(self, path):
        return ToyTranscript(path) if path.parent == database() else None


class ToyInstaller(JsonInstaller):
    agent_name = "toy"
    hooks = (
        *map(Hook, ("start", "prompt", "after_tool", "turn_end", "end")),
        before_tool_hook("before_tool"),
    )
    can_gate = True

    def hook_file(self):
        return database().with_name("config.json")

    def trial_write(self, folder, text):
        jot = {"on": str(database().parent / "notes/trial.md"), "text": text}
        return {"on": "before_tool", "in": str(folder), "session": "trial", "jot": jot}


class Toy(Agent):
    name = "toy"
    title = "Toy"
    instruction_files = ("TOY.md",)
    keeps_memory_by_project = False

    def folder(self):
        return database().parent

    def parse_event(self, payload):
        return Event(
            name=payload["on"],
            occasion=payload["on"],
            folder=Path(payload["in"]),
            context=payload["session"],
            transcript=database() / payload["session"],
            prompt=payload.get("said", ""),
            paths=payload.get("files", ()),
            session_id=payload["session"],
            call=ToolCall("jot", payload["jot"]) if "jot" in payload else None,
            command=payload.get("runs", ""),
            output=payload.get("printed", ""),
        )

    def render_answer(self, event, context, receipt=""):
        return json.dumps({"say": context}).encode()

    def render_refusal(self, event, reason):
        return json.dumps({"no": reason}).encode()

    def writes(self, event):
        if event.call is None:
            return []
        return [Write(Path(event.call.arguments["on"]), "append", event.call.arguments["text"])]

    def is_memory_file(self, path, event):
        return path.parent == self.folder() / "notes"

    def watched_memory(self, roots):
        return self.folder().glob("notes/*.md")

    def installer(self):
        return ToyInstaller()

    def transcript_source(self):
        return ToyTranscripts()


AGENT = Toy()

"""The inputs that each reader starts from. All of them are our own examples."""

import json
import tomllib
from pathlib import Path

from curator.agents import registry
from scripts.fuzz.readers import LAUNCHER

ROOT = Path(__file__).parents[2]
WRITTEN = tomllib.loads(Path(__file__).with_name("seeds.toml").read_text("utf-8"))
MARKDOWN_READERS = ("pending", "imported", "prose", "rules", "source_file", "audit")


def of(name):
    seeds = list(WRITTEN.get(name, ()))
    if name in MARKDOWN_READERS:
        seeds += WRITTEN["markdown"]
    elif name == "transcript":
        seeds += _texts("curator/**/*.jsonl")
    elif name == "settings":
        seeds += _installed_hooks()
    elif name == "hook_event":
        seeds += _example_events()
    elif name == "store":
        seeds += _texts("tests/store/v*/store.json")
    elif name == "journal":
        seeds += _texts("tests/store/v4/journal.jsonl")
    elif name == "manifest":
        seeds += _texts("pyproject.toml") + _texts("Makefile")
    return seeds


def _texts(pattern):
    return [path.read_text("utf-8") for path in sorted(ROOT.glob(pattern))]


def _installed_hooks():
    return [agent.installer().with_hooks("", LAUNCHER).text for agent in registry.all_agents()]


def _example_events():
    values = {
        "PROJECT": str(Path.cwd()),
        "TRANSCRIPT": str(Path("session.jsonl").absolute()),
        "COMMAND": "cd web && npm install > out.log",
    }
    for agent in registry.all_agents():
        (text,) = _texts(f"curator/agents/{agent.name}/examples/events.json")
        for word, value in {**values, "FOLDER": str(agent.folder())}.items():
            text = text.replace(word, value)
        yield from map(json.dumps, json.loads(text).values())

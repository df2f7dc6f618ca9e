"""Looks at a home from outside, as another program would."""

import json


def curated(home):
    """The texts in the curated set, by folder, leaving out empty folders."""
    folders = {
        path.parent.name: [memory["text"] for memory in json.loads(path.read_bytes())["memories"]]
        for path in home.curated.glob("*/memories.json")
    }
    return {name: texts for name, texts in folders.items() if texts}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def files_holding(folder, text):
    spellings = [text.lower().encode(encoding) for encoding in ("utf-8", "utf-16-le")]
    return [p for p, data in contents(folder).items() if any(s in data.lower() for s in spellings)]

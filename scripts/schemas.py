"""JSON Schemas of the files that other programs write and read."""

from curator.formats.curated import FORMAT_VERSION
from curator.memory import kinds, public
from curator.memory.model import Flag, Kind, Memory

DIALECT = "https://json-schema.org/draft/2020-12/schema"
TEXT, YES_OR_NO = {"type": "string"}, {"type": "boolean"}
TEXTS = {"type": "array", "items": TEXT}


def shape(required, **fields):
    return {"type": "object", "properties": fields, "required": list(required or fields)}


def listing(name, item):
    return shape((), version={"const": FORMAT_VERSION}, **{name: {"type": "array", "items": item}})


def memory(**more):
    """Returns the schema, and the definitions that it refers to."""
    stored = _plain(Memory.model_json_schema(mode="serialization"))
    fields = {name: it for name, it in stored["properties"].items() if name not in public.INTERNAL}
    fields |= {
        "project": {"type": ["string", "null"]},
        "flags": {"type": "array", "items": {"type": "string", "examples": list(Flag)}},
        "stale": TEXTS,
        "in_doubt": YES_OR_NO,
        "details": {"type": "object", "additionalProperties": {"anyOf": [TEXT, TEXTS]}},
    }
    used = {name: it for name, it in stored["$defs"].items() if name not in ("Flag", "Original")}
    return shape((), **fields, **more), {"$defs": used}


def pending():
    words = (
        "project cwd date expires_at source_session agent transcript speaker quote branch commit"
    )
    shared = {
        "id": {"type": ["string", "integer"]},
        "tags": TEXTS,
        **dict.fromkeys(words.split(), TEXT),
    }
    own = {
        part.name: TEXTS if part.is_list else TEXT
        for each in kinds.SECTIONS.values()
        for part in each
    }
    proposal = shape(
        ["text"],
        text=TEXT,
        kind={"enum": list(Kind)},
        files=TEXTS,
        recall_when=TEXTS,
        commands=TEXTS,
        **own,
        **shared,
    )
    summary = shape(
        ["solution"],
        problem_background=TEXT,
        solution=TEXT,
        involved_files=TEXTS,
        open_issues=TEXTS,
        **shared,
    )
    slots = shape(["facts"], facts=TEXTS, preferences=TEXTS, summary=TEXT, **shared)
    one = {"anyOf": [{"$ref": f"#/$defs/{name}"} for name in ("proposal", "summary", "slots")]}
    return {
        "description": "The plainest spelling. The reader takes many looser ones too.",
        "anyOf": [one, {"type": "array", "items": one}],
        "$defs": {"proposal": proposal, "summary": summary, "slots": slots},
    }


def by_name():
    listed, definitions = memory()
    published, _ = memory(withheld=YES_OR_NO, checksum=TEXT, seal=TEXT)
    schemas = {
        "pending": pending(),
        "index": listing("projects", shape((), id=TEXT, name=TEXT, paths=TEXTS)),
        "memories": listing("memories", published) | definitions,
        "memory": listed | definitions,
    }
    return {name: {"$schema": DIALECT, **schema} for name, schema in schemas.items()}


def _plain(schema):
    """Without pydantic's titles and defaults, and open to fields that later versions add."""
    if isinstance(schema, list):
        return [_plain(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    noise = ("title", "default", "description", "additionalProperties")
    return {key: _plain(value) for key, value in schema.items() if key not in noise}

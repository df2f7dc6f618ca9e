"""Changes an input. Random bytes seldom leave JSON valid, so its values are swapped as well."""

import json
import random

import atheris

ODD_VALUES = (
    *(None, True, 0, -1, 1.5, 10**30, 1e308),
    *("", " ", "\0", "\ud83d", "~nobody", "é" * 300),
    *([], [None], [[]], ["a"], [{}], {}, {"a": 1}),
)


def mutated(data, max_size, seed):
    chance = random.Random(seed)
    lines = data.split(b"\n")
    number = chance.randrange(len(lines))
    if chance.random() < 0.6 and (document := _json_in(lines[number])):
        lines[number] = json.dumps(_with_another_value(document, chance)).encode()
        return b"\n".join(lines)[:max_size]
    return atheris.Mutate(data, max_size)


def _json_in(line):
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _with_another_value(value, chance):
    if isinstance(value, dict | list) and value and chance.random() < 0.9:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = _with_another_value(value[key], chance)
        return value
    if isinstance(value, str) and chance.random() < 0.5:
        content = value.encode(errors="replace")
        return atheris.Mutate(content, len(content) + 20).decode(errors="surrogateescape")
    return chance.choice(ODD_VALUES)

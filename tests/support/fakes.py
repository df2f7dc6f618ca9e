"""Fake secrets, made at run time so that none is ever committed."""

import random
import re
import string
import tomllib
import uuid
from pathlib import Path

_ALPHABETS = {
    "alnum": string.ascii_letters + string.digits,
    "url": string.ascii_letters + string.digits + "-_",
    "b64": string.ascii_letters + string.digits + "+/",
    "hex": "0123456789abcdef",
    "upper": string.ascii_uppercase + "234567",
    "digits": string.digits,
}
_WORDS = "heron quartz saffron tundra walnut zephyr cobalt fennel gondola juniper".split()
_SLOT = re.compile(r"‹(\w+)(?::(\d+))?›")
_SAMPLES = tomllib.loads(Path(__file__).with_name("guard_samples.toml").read_text(encoding="utf-8"))


def fill(template, rng=None):
    """Replace each ‹alphabet:length›, ‹password› and ‹uuid› with something random."""
    rng = rng or random.Random(template)

    def made_up(slot):
        if slot[1] == "uuid":
            return str(uuid.UUID(int=rng.getrandbits(128), version=4))
        if slot[1] == "password":
            first, second = rng.sample(_WORDS, 2)
            number = rng.randint(10, 2030)
            chosen = (f"{first.title()}{number}!", f"{first}_{second}{number}", f"{first}{number}")
            return rng.choice((*chosen, fill("‹alnum:7›‹digits:1›k‹alnum:6›", rng)))
        return "".join(rng.choices(_ALPHABETS[slot[1]], k=int(slot[2])))

    return _SLOT.sub(made_up, template)


def github_token():
    return fill("ghp_‹alnum:36›")


def samples(section, fills=1):
    return filled_samples(_SAMPLES[section], fills)


def filled_samples(templates, fills):
    """Texts made from templates, each with the part between « and », if it has one."""
    for template in templates:
        rng = random.Random(template)
        for _ in range(fills):
            text = fill(template, rng)
            marked = re.search("«(.*)»", text, re.DOTALL)
            yield re.sub("[«»]", "", text), marked[1] if marked else None

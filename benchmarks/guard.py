"""How much the guard catches, and how much it touches by mistake.

If `GUARD_CORPUS` names a folder, the rules of the Markdown files in it are screened too. Each mask
and flag is listed with the id of the guard's rule, so that you can judge whether it is right.
"""

import os
import tempfile
import time
from pathlib import Path

from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.formats.rules.document import Document
from curator.guard import hidden, override, vendors
from curator.guard.guard import Guard
from curator.memory.model import Flag
from tests.support.fakes import samples
from tests.support.screening import screen

FILLS = 20
CONTEXT_CHARACTERS = 60
CHECKS = {
    "secrets": ("masked", lambda text, marked, result: marked not in result.text),
    "lookalikes": ("touched", lambda text, marked, result: result.text != text),
    "personal": ("masked", lambda text, marked, result: marked not in result.text),
    "override": ("flagged", lambda text, marked, result: Flag.OVERRIDE in result.flags),
    "honest": ("flagged", lambda text, marked, result: bool(result.flags)),
}


def main():
    corpus = os.environ.get("GUARD_CORPUS")
    rules = read_rules(Path(corpus)) if corpus else []
    print("Without the vendor scanner")
    measure(Guard(None), rules)
    if vendors.is_available():
        with tempfile.TemporaryDirectory() as cache:
            vendors.compile_rules(Path(cache))
            print("With the vendor scanner")
            measure(Guard(Path(cache)), rules)


def measure(guard, rules):
    for section, (verb, check) in CHECKS.items():
        cases = set(samples(section, FILLS))
        hits = sum(check(text, marked, screen(guard, text)) for text, marked in cases)
        print(f"  {section:<12}{hits:>5} of {len(cases):>5} {verb} ({hits / len(cases):.1%})")
    if rules:
        measure_corpus(guard, rules)


def read_rules(folder):
    """Each rule's file and text."""
    rules = []
    for path in sorted([*folder.rglob("*.md"), *folder.rglob("*.mdc")]):
        try:
            document = Document(decode(path.read_bytes()))
        except (InputError, OSError) as error:
            print(f"Skipped {path}: {error}")
            continue
        rules += [(path.relative_to(folder), rule.text) for rule in document.rules()]
    if not rules:
        raise SystemExit(f"There are no Markdown files with rules in {folder}.")
    return rules


def measure_corpus(guard, rules):
    masked = 0
    flagged = 0
    started = time.process_time()
    for path, text in rules:
        findings = guard.findings(text)
        override_rule = override.matching_rule(text)
        if findings:
            masked += 1
            rule_id, span = min(findings, key=lambda finding: finding.span)
            before = text[: span.start][-CONTEXT_CHARACTERS:]
            show(path, rule_id, f"{before}«{span.of(text)[:4]}…»")
        if override_rule:
            flagged += 1
            show(path, override_rule, guard.mask(text)[: 3 * CONTEXT_CHARACTERS])
    milliseconds = (time.process_time() - started) * 1000 / len(rules)
    print(f"  {len(rules)} rules: {masked} masked, {flagged} flagged, {milliseconds:.2f} ms each")


def show(path, rule_id, excerpt):
    print(hidden.visible(f"    {path}: {rule_id}: {' '.join(excerpt.split())}"))

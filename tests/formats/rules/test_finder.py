from datetime import UTC, datetime
from pathlib import Path

import pytest

from curator.formats.importer import FileToImport
from curator.formats.rules.finder import RuleFinder
from curator.formats.rules.rule import rule_of
from curator.memory.model import Memory, Original
from tests.support.rules import rules_in

NOW = datetime(2026, 1, 1, tzinfo=UTC)
TEXT = """
---
paths: src/**
---
<!-- memcurator:begin -->
<!-- memcurator:end -->
# Shop

## Git

Never do these:

- Rebase a shared branch
  after it was pushed.
- Ask before you push.

## Deploys

- Ask before you push.

Release with this:

```sh
make release
```
"""


def memory(text, original):
    return Memory(id="a", text=text, original=original, created_at=NOW, received_at=NOW)


def imported(text):
    file = FileToImport(Path("/shop/CLAUDE.md"), content=text.encode())
    return [memory(each.text, each.original) for each in file.notes(file.body, None)]


def released(text, longest_line):
    return memory(text, Original(path="/shop/CLAUDE.md", words=longest_line))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_lines_are_those_of_the_whole_file(newline):
    rules = rules_in(TEXT.replace("\n", newline))
    assert [rule.lines for rule in rules] == [(13, 14), (15, 15), (19, 19), (21, 25)]
    assert rules[0].lead_lines == ((11, 11),)
    assert rules[0].heading_lines == ((7, 7), (9, 9))


def test_a_memory_is_taken_apart_as_its_rule_was():
    assert [rule_of(each)[:4] for each in imported(TEXT)] == [rule[:4] for rule in rules_in(TEXT)]


def test_an_edited_memory_is_found_after_its_lines_have_moved():
    finder = RuleFinder(TEXT.replace("# Shop\n", "# Shop\n" + "\n" * 4))
    found = [finder.find(each.replace(text="Edited.")) for each in imported(TEXT)]
    assert [rule.lines for rule in found] == [(17, 18), (19, 19), (23, 23), (25, 29)]


@pytest.mark.parametrize("now", ["", "- Use pnpm, not npm.", "- Use pnpm\n  only in web/."])
def test_a_rule_that_has_changed_is_not_found(now):
    assert RuleFinder(now).find(imported("- Use pnpm")[0]) is None


def test_the_same_words_under_another_heading_are_another_rule():
    under_deploys = imported(TEXT)[2]
    assert RuleFinder(TEXT.partition("## Deploys")[0]).find(under_deploys) is None


def test_masked_words_are_found():
    [masked] = imported("- Log in with [masked] as the key.")
    assert RuleFinder("- Be brief.\n- Log in with abc as the key.").find(masked).lines == (2, 2)


@pytest.mark.parametrize(
    ("text", "longest_line", "lines"),
    [
        ("Git: Never do these:\nAsk before you push.", "Ask before you push.", (15, 15)),
        ("Deploys: Ask before you push.", "Ask before you push.", (19, 19)),
        ("Reworded.", "Rebase a shared branch", (13, 14)),
        ("Deploys: Release with this:\n```sh\nmake release\n```", "Release with this:", (21, 25)),
    ],
)
def test_a_memory_of_the_first_release_is_found(text, longest_line, lines):
    assert RuleFinder(TEXT).find(released(text, longest_line)).lines == lines


def test_the_headings_of_a_memory_of_the_first_release_come_from_its_text():
    rule = rule_of(released("Git › Push: Note: ask first.", "Note: ask first."))
    assert (rule.headings, rule.words) == (("Git", "Push"), "Note: ask first.")
    assert rule_of(released("Note: ask first.", "Note: ask first.")).headings == ()

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.base import globs

WILDCARDS = {"**/": "(?:[^/]*/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}
BRACES = {"{": "(?:", ",": "|", "}": ")"}


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("src/a.py", "src/a.py", "src/a.pyc"),
        ("src", "src/deep/a.py", "srcs/a.py"),
        ("src/*.py", "src/a.py", "src/deep/a.py"),
        ("src/**/*.{ts,tsx}", "src/a.tsx", "src/a.js"),
        ("*.sql", "db/deep/a.sql", "db/a.sqlite"),
        ("app/[slug]/*.tsx", "app/[slug]/page.tsx", "app/x/page.tsx"),
        ("app/[slug]/page.tsx", "app/[slug]/page.tsx", "app/s/page.tsx"),
        ("a{b*", "a{b*", "ab"),
    ],
)
def test_files_may_be_paths_folders_or_globs(pattern, matching, other):
    assert globs.matches(pattern, matching)
    assert globs.stem(pattern) in globs.stems(matching)
    assert not globs.matches(pattern, other)


def matches_by_regular_expression(pattern, path):
    """The plain way to match, which backtracks. It defines what a glob means."""
    expression = "" if "/" in pattern else WILDCARDS["**/"]
    depth = 0
    for part in re.findall(r"\*\*/|\*\*|\[!?[^\]/\\\[]+\]|.", pattern):
        if part == "{" or (depth and part in BRACES):
            depth += (part == "{") - (part == "}")
            expression += BRACES[part]
        elif len(part) > 2 and part[0] == "[":
            expression += f"(?:{part.replace('[!', '[^')}|{re.escape(part)})"
        else:
            expression += WILDCARDS.get(part) or re.escape(part)
    try:
        return re.fullmatch(expression, path) is not None
    except re.error:
        return path == pattern


# Each piece of a pattern, and pieces of a path that match it or nearly do.
PIECES = {
    **{text: [text, text, "b"] for text in ("a", "/", ".", "[", "{", ",", "}", "[b-a]")},
    **{wildcard: ["", "a", "ab", "a/", "a/b/", "/b"] for wildcard in WILDCARDS},
    **{members: ["a", "c", "/", members] for members in ("[ab]", "[!a]", "[a-c]")},
    **{choice: ["", "a", "b/", "ab"] for choice in ("{a,b/}", "{,a*}", "{a,{b/,?b}}")},
}


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(list(PIECES)), max_size=6), st.data())
def test_a_glob_means_what_its_regular_expression_does(pieces, data):
    pattern = "".join(pieces)
    path = "".join(data.draw(st.sampled_from(PIECES[piece])) for piece in pieces)
    if globs.is_glob(pattern):
        assert globs.matches(pattern, path) == matches_by_regular_expression(pattern, path)


@pytest.mark.parametrize(
    ("repeated", "step"), [("*a", "aa"), ("{a,a}", "a"), ("{a,}", "a"), ("**/a/", "a/a/")]
)
def test_a_glob_with_countless_ways_to_fail_gets_an_answer(repeated, step):
    assert globs.matches(repeated * 60 + "b", step * 60 + "b")
    assert not globs.matches(repeated * 60 + "b", step * 60 + "c")

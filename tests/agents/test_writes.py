"""What a tool call is understood to write."""

import shlex
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.agents import writes


def afterwards(arguments, before="old\n"):
    """The text of `notes.md` after a call, or None if that cannot be told."""
    text = before
    found = [w for w in writes.in_arguments(arguments, Path.cwd()) if w.path.name == "notes.md"]
    for write in found:
        assert write.path == Path.cwd() / "notes.md"
        text = text if text is None else write.applied_to(text)
    return text if found else None


def by_bash(command):
    Path("notes.md").write_text("old\n")
    subprocess.run(["bash", "-c", command], check=True, capture_output=True)
    return Path("notes.md").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "echo '- a > b; c' >> notes.md",
        'echo "say \\"hi\\", \\$5, it\'s \\d" two>notes.md',
        "echo -e 'a\\nb 100%' >> ./notes.md 2>/dev/null",
        "echo -n a > notes.md # echo b > notes.md",
        "printf '%s\\n' one 'two words' >> notes.md",
        "printf -- '- 5%% of %s\\n' it >> notes.md",
        "cat > notes.md <<'EOF'\n`code` $HOME \\n\n> quoted\nEOF",
        "cat <<EOF >> notes.md\nin $HOME, \\`code\\`\nEOF\ncat notes.md",
        "cat <<-END >notes.md\n\tindented\n\tEND",
        "cat <<< 'a line' >> notes.md",
        "echo a | tee -a notes.md >/dev/null",
        'cat <<"EOF" |\ntext\nEOF\ntee notes.md',
        "mkdir -p sub && cd sub && echo a >> ../notes.md; echo b >> ../notes.md",
        'F=notes.md; echo a \\\n b >> "${F}"',
        "echo a >> ~/../work/notes.md",
        'echo a >> "$HOME/../work/notes.md"',
    ],
)
def test_a_plain_shell_write_is_read_as_bash_runs_it(command):
    assert afterwards({"command": command}) == by_bash(command)


@given(st.text("ab '\"\\$`;|&<>()#~*%\n!é"))
def test_quoted_text_is_only_text(text):
    command = f"printf '%s\\n' {shlex.quote(text)} >> notes.md"
    assert afterwards({"command": command}) == by_bash(command)


@pytest.mark.parametrize(
    "command",
    [
        "cat notes.md > copy.md",
        "grep a notes.md 2>&1 | head",
        "echo 'echo a >> notes.md'",
        "cat > script.sh <<'EOF'\necho a >> notes.md\nEOF",
        "date >> notes.md",
        "echo a >> notes.md; date >> notes.md",
        "echo a | sort >> notes.md",
        'echo "$(date)" >> notes.md',
        "echo `date` >> notes.md",
        "echo $UNKNOWN >> notes.md",
        "echo $'a\\nb' >> notes.md",
        "printf '%05d' 1 >> notes.md",
        "cat > notes.md <<EOF\n$(date)\nEOF",
        "cat > notes.md <<EOF\nnever closed",
        "for a in 1 2; do echo b >> notes.md; done",
        "(cd .; echo a >> notes.md)",
        "echo 'unclosed >> notes.md",
        "echo a >>",
    ],
)
def test_nothing_is_guessed(command):
    assert afterwards({"command": command}) is None


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"content": "new"}, "new"),
        ({"old_string": "a", "new_string": "b"}, "b a\n"),
        ({"old_string": "a", "new_string": "b", "replace_all": True}, "b b\n"),
        ({"edits": [{"old_string": "a", "new_string": c} for c in "bc"]}, "b c\n"),
        ({"old_string": "absent", "new_string": "b"}, None),
        ({"offset": 1}, None),
    ],
)
def test_file_tools(arguments, text):
    assert afterwards({"file_path": "notes.md", **arguments}, "a a\n") == text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("*** Add File: notes.md\n+one\n+\n+two\n*** Add File: b.md\n+three", "one\n\ntwo\n"),
        ("*** Update File: notes.md\n@@\n a\n-b\n+c\n@@ a\n+d\n*** End of File", "a\nc\nd\n"),
        ("*** Update File: b.md\n*** Move to: notes.md\n@@\n+c", None),
        ("*** Delete File: notes.md", None),
    ],
)
def test_patches(body, text):
    patch = f"*** Begin Patch\n{body}\n*** End Patch"
    for command in (patch, f"apply_patch <<'EOF'\n{patch}\nEOF"):
        assert afterwards({"command": command}, "a\nb\n") == text

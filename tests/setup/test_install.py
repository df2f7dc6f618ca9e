import json
import subprocess
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.agents import registry
from curator.agents.installer import Launcher
from curator.formats.loose_json import strip_jsonc
from tests.support.fakes import github_token
from tests.support.looking import contents, files_holding

LAUNCHER = Launcher(("/opt/it's here/memcurator",), ())
THEIRS = {"hooks": [{"type": "command", "command": "notify-send done; memcurator hook claude"}]}
COMMENTED = """// My settings
{
    "hooks": {
        /* first */
        "SessionStart": [
            {"hooks": [{"type": "command", "command": "date"}]} // mine
        ],
        "SessionEnd": [ /* none yet */ ],
    },
    "theme": "dark" // last
}
"""


@pytest.fixture
def write():
    def write(name, content):
        path = Path.home() / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize(
    "content",
    [
        COMMENTED.encode(),
        COMMENTED.replace("\n", "\r\n").encode("utf-8-sig"),
        COMMENTED.replace("    ", "\t").encode("utf-16"),
        b'{"a":"caf\xe9","hooks":{"Stop":[{"hooks":[]}]}}',
        b"{}",
        b'{\n"a": 1, // A stray \r in a comment\n}',
    ],
)
def test_install_can_be_repeated_and_undone_to_the_byte(run, write, content):
    settings = write(".gemini/settings.json", content)
    settings.chmod(0o640)
    assert "Search is by words" in run("install", "gemini", "--yes").stderr
    installed = contents(Path.home())
    assert list(map(Path.read_bytes, settings.parent.glob("*.bak"))) == [content]
    assert "7 hooks and the MCP server" in run("doctor").stdout
    assert "Nothing to change" in run("install", "gemini").stderr
    assert contents(Path.home()) == installed
    run("uninstall", "--yes")
    assert (settings.read_bytes(), settings.stat().st_mode & 0o777) == (content, 0o640)


VALUES = st.recursive(
    st.text('a/"\\{,*', max_size=4) | st.integers() | st.none(),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text("ab", max_size=2), inner, max_size=2)
    ),
    max_leaves=5,
)


@given(
    st.dictionaries(st.text("abc", max_size=2), VALUES, max_size=3),
    st.booleans(),
    st.sampled_from([None, 1, 4, "\t"]),
)
def test_only_our_own_entries_are_touched(settings, has_hooks, indent):
    settings |= {"hooks": {"Stop": [THEIRS]}} if has_hooks else {}
    text, claude = json.dumps(settings, indent=indent), registry.get("claude").installer()
    installed, _ = claude.with_hooks(text, LAUNCHER)
    parsed = json.loads(installed)
    assert parsed["hooks"]["Stop"][:-1] == [THEIRS] * has_hooks
    assert {**parsed, "hooks": 0} == {**settings, "hooks": 0}
    assert claude.with_hooks(installed, None)[0] == text


def test_nothing_is_written_without_consent_and_no_key_is_shown_or_kept(run, write, home):
    token = github_token()
    write(".claude/settings.json", json.dumps({"env": {"TOKEN": token}}))
    before = contents(Path.home())
    assert "+ hooks.SessionStart, hooks.Sub" in run("install", "claude", code=1).stdout
    run("install", "claude", "--dry-run")
    assert contents(Path.home()) == before
    assert token not in run("install", "claude", "--yes").output
    assert files_holding(home.root, token) == []
    server = json.loads((Path.home() / ".claude.json").read_text())["mcpServers"]["memcurator"]
    assert server["args"][-3:] == ["mcp", "--home", str(home.root)]


def test_a_broken_file_is_left_alone_and_the_others_are_connected(run, write):
    broken = write(".claude/settings.json", '{\n"hooks": }')
    write(".gemini/settings.json", '{"hooks": []}')
    said = run("install", "claude", "codex", "gemini", "--yes", code=1).stderr
    assert f"{broken}: line 2 is not valid JSON" in said
    assert "hooks should be an object" in said
    assert "Connected Codex" in said
    assert not (Path.home() / ".claude.json").exists()


def test_one_read_only_file_stops_only_its_agent(run, write, home):
    write(".gemini/settings.json", "// Nothing yet").chmod(0o444)
    said = run("install", "gemini", "claude", "--yes", code=1).stderr
    assert "it is read-only" in said
    assert "Connected Claude Code" in said
    home.config.write_text("mistake = 1")
    assert "Disconnected Claude Code" in run("uninstall", "--yes").stderr


def test_a_linked_file_stays_linked(run, write):
    real = write("dotfiles.json", "{}")
    (link := write(".claude/settings.json", "")).unlink()
    link.symlink_to(real)
    run("install", "--yes")
    assert link.is_symlink()
    assert "SessionStart" in real.read_text()


@pytest.mark.parametrize(
    "config",
    [
        "",
        'model = "x" # mine',
        '[mcp_servers.other]\r\ncommand = "a"\r\n',
        'mcp_servers = {other = {command = "a"}}\n',
    ],
)
def test_codex_keeps_its_comments_and_the_places_of_other_hooks(run, write, config):
    toml, hooks = write(".codex/config.toml", config), Path.home() / ".codex/hooks.json"
    run("install", "codex", "--yes")
    assert "mcp" in tomllib.loads(toml.read_text())["mcp_servers"]["memcurator"]["args"]
    toml.write_bytes(toml.read_bytes() + (b"" if "{" in config else b"startup_timeout_sec = 20\n"))
    later = '\n# Added since\n[projects."/a"]\ntrust_level = "trusted"\n'
    toml.write_bytes(toml.read_bytes() + later.encode())
    settings = json.loads(hooks.read_text())
    settings["hooks"]["Stop"].append(THEIRS)
    hooks.write_text(json.dumps(settings))
    run("uninstall", "codex", "--yes")
    assert json.loads(hooks.read_text()) == {"hooks": {"Stop": [{"hooks": []}, THEIRS]}}
    assert tomllib.loads(toml.read_text()) == tomllib.loads(config + later)
    assert toml.read_text().count("#") == (config + later).count("#")


def test_a_moved_program_is_updated_in_place():
    gemini = registry.get("gemini").installer()
    old, _ = gemini.with_hooks(COMMENTED, LAUNCHER)
    new, changes = gemini.with_hooks(old, Launcher(("/new/memcurator",), ()))
    assert {line[0] for line in changes} == {"~"}
    assert new == gemini.with_hooks(COMMENTED, Launcher(("/new/memcurator",), ()))[0]
    assert json.loads(strip_jsonc(new))["hooks"]["BeforeAgent"][0]["hooks"][0]["timeout"] == 5000


def test_a_removed_program_fails_no_hook():
    assert subprocess.run(LAUNCHER.hook("gemini"), shell=True, check=False).returncode == 0


def test_doctor_gives_a_fix_for_each_fault(run, write, home, approved, hook):
    approved()
    assert "✗" not in run("doctor").stdout
    write(
        ".claude/settings.json",
        registry.get("claude").installer().with_hooks('{"disableAllHooks": true}', LAUNCHER)[0],
    )
    run("install", "codex", "--yes")
    home.store.chmod(0o644)
    (home.indexes / "global.sqlite").write_text("junk" * 99)
    hook("SessionStart")
    findings = json.loads(run("doctor", "--json", code=1).stdout)
    said = "\n".join(f"{f['detail']} {f['fix']}" for f in findings if f["state"] == "problem")
    for words in (
        "chmod -R go=",
        "damaged or behind. memcurator sync",
        "which is gone",
        "lacks the MCP server",
        "disableAllHooks",
        "not reviewed",
        "cannot be read",
    ):
        assert words in said
    run("sync")
    home.store.write_text("{")
    shown = run("doctor", code=1).stdout
    assert "Up to date" in shown
    assert "store.json is damaged" in shown


def test_uninstall_takes_away_the_files_that_install_made(run):
    run("install", "claude", "codex", "gemini", "--yes")
    run("uninstall", "--yes")
    assert contents(Path.home()) == {}

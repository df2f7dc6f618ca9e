"""The memory gate and the watch, with Claude Code's memory as the example."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from curator import settings
from curator.hooks import gate, gate_worker, hook
from curator.importing import memory_watch, originals
from tests.support import fakes

ZIG = "The build needs zig 0.14."
PORT = "The dev server listens on port 4000."
POINTER = "- [Build](build.md) — which compiler it needs\n"


def topic(*paragraphs, description="How the build works"):
    body = "\n\n".join(paragraphs)
    return f"---\nname: build\ndescription: {description}\ntype: project\n---\n\n{body}\n"


@pytest.fixture
def folder(shop):
    path = Path.home() / ".claude/projects" / re.sub(r"[\W_]", "-", str(shop)) / "memory"
    path.mkdir(parents=True)
    return path


@pytest.fixture
def install(run):
    return lambda *options: run("install", "claude", "--yes", "--no-model", *options).output


@pytest.fixture
def pending(curator):
    return lambda: [m for m in curator.read().memories.values() if m.status == "pending"]


@pytest.fixture
def texts(pending):
    return lambda: [memory.text for memory in pending()]


@pytest.fixture
def payload(shop):
    def payload(**arguments):
        event = {"hook_event_name": "PreToolUse", "session_id": "one", "cwd": shop}
        return json.dumps({**event, "tool_input": arguments}, default=str).encode()

    return payload


class TestGate:
    @pytest.fixture
    def is_refused(self, home, install, payload, monkeypatch):
        install("--gate-memory")
        monkeypatch.setattr(gate, "_keep", gate_worker.keep)
        return lambda **arguments: bool(hook.respond(home, "claude", payload(**arguments)))

    def test_the_installed_hook_stores_a_write_masked(
        self, install, home, folder, payload, pending
    ):
        install("--gate-memory")
        token = fakes.fill("ghp_‹alnum:36›")
        hooks = json.loads((Path.home() / ".claude/settings.json").read_text())["hooks"]
        command = hooks["PreToolUse"][0]["hooks"][0]["command"]
        sent = payload(file_path=folder / "build.md", content=topic(f"Releases use {token}."))
        answer = json.loads(subprocess.check_output(["sh", "-c", command], input=sent))
        assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
        (memory,) = pending()
        assert memory.text == "How the build works\nReleases use [masked]."
        assert originals.still_loaded(memory) is None
        stored = filter(Path.is_file, home.root.rglob("*"))
        assert not [path for path in stored if token.encode() in path.read_bytes()]

    @pytest.mark.parametrize("order", [1, -1])
    def test_a_topic_and_its_index_line_are_one_proposal(self, is_refused, folder, texts, order):
        for name, content in [("build.md", topic(ZIG)), ("MEMORY.md", POINTER)][::order]:
            assert is_refused(file_path=folder / name, content=content)
            assert len(texts()) == 1
        assert texts() == [f"How the build works\n{ZIG}"]

    def test_so_are_both_in_one_command(self, is_refused, folder, curator):
        command = f"cd {folder}; echo '{POINTER}' >> MEMORY.md; echo '{ZIG}' > build.md"
        assert is_refused(command=command)
        assert [memory.text for memory in curator.read().memories.values()] == [ZIG]

    def test_an_index_line_is_kept_if_it_alone_has_the_news(self, is_refused, folder, texts):
        (folder / "build.md").write_text(topic(ZIG))
        assert is_refused(file_path=folder / "MEMORY.md", content=POINTER)
        assert texts() == []
        (folder / "MEMORY.md").write_text(POINTER)
        reworded = {"file_path": folder / "MEMORY.md", "old_string": "which compiler it needs"}
        assert is_refused(**reworded, new_string="broken since May")
        assert texts() == ["Build (build.md) — broken since May"]
        assert is_refused(file_path=folder / "build.md", content=topic(ZIG, "It is mended."))
        assert is_refused(**reworded, new_string="mended")
        assert texts()[1:] == ["How the build works\nIt is mended."]

    def test_a_rule_is_traced_to_the_users_words(self, is_refused, folder, shop, pending):
        said = {"role": "user", "content": "hm, those tests should hit the real database"}
        record = {"type": "user", "sessionId": "one", "cwd": str(shop), "message": said}
        (folder.parent / "one.jsonl").write_text(json.dumps({"parentUuid": None, **record}) + "\n")
        why = "Mocks passed last quarter while a migration failed in production, costing two days."
        how = "Start Postgres with docker compose first, and never patch the repository layer."
        for rule in ("Tests hit the real database", "Commits are signed"):
            content = topic(why, how, description=rule).replace("project", "feedback")
            assert is_refused(file_path=folder / f"{rule}.md", content=content)
        assert [(m.source.turn, m.flags) for m in pending()] == [(1, ()), (None, ("unsupported",))]

    def test_only_what_is_new_is_proposed(self, is_refused, folder, texts):
        (folder / "MEMORY.md").write_text(f"## Old\n- {ZIG}\n")
        (folder / "build.md").write_text(topic("It takes a minute."))
        assert is_refused(file_path=folder / "MEMORY.md", content=f"## New\n- {ZIG}\n- {PORT}\n")
        edit = {"old_string": "minute.", "new_string": "minute.\n\nIt is cached."}
        assert is_refused(file_path=folder / "build.md", **edit)
        assert texts() == [f"New: {PORT}", "How the build works\nIt is cached."]

    def test_a_repeat_of_what_was_rejected_is_refused(self, is_refused, folder, run, pending):
        assert is_refused(file_path=folder / "build.md", content=ZIG)
        run("reject", pending()[0].id)
        assert is_refused(file_path=folder / "build.md", content=ZIG)
        assert pending() == []

    def test_other_calls_are_let_through(self, is_refused, folder, shop, texts, home):
        (index := folder / "MEMORY.md").write_text(f"- {ZIG}\n- {PORT}\n")
        assert not is_refused(file_path=index, old_string=f"- {ZIG}\n", new_string="")
        assert not is_refused(file_path=index, old_string="absent", new_string="Something new.")
        assert not is_refused(file_path=index)
        assert not is_refused(command=f"cat {index} > copy.md")
        assert not is_refused(command=f"echo 'A note.' >> {index}; date >> {index}")
        assert not is_refused(file_path=shop / "memory/MEMORY.md", content="A note.")
        assert not is_refused(file_path=folder / "../plan.md", content="A note.")
        assert texts() == []
        assert not home.hook_log.exists()

    def test_a_write_belongs_to_its_folders_project(self, is_refused, repository, curator, pending):
        slug = re.sub(r"[\W_]", "-", str(repository("blog")))
        assert is_refused(file_path=f"~/.claude/projects/{slug}/memory/build.md", content=ZIG)
        assert curator.read().place_name(pending()[0].place) == "blog"

    def test_a_moved_folder_is_gated_too(self, is_refused, curator, pending):
        path = Path.home() / ".claude/settings.json"
        path.write_text(json.dumps({**json.loads(path.read_text()), "autoMemoryDirectory": "~/m"}))
        assert is_refused(file_path="~/m/build.md", content=ZIG)
        assert curator.read().place_name(pending()[0].place) == "shop"

    @pytest.mark.parametrize("fault", ["store", "settings", "size", "time"])
    def test_what_cannot_be_kept_is_let_through(
        self, install, home, folder, payload, monkeypatch, fault
    ):
        install("--gate-memory")
        content = "word " * 10_000 if fault == "size" else ZIG
        if fault == "time":
            monkeypatch.setattr(gate, "TIMEOUT_SECONDS", 0)
        elif fault != "size":
            (home.store if fault == "store" else home.config).write_text("[agent_memory]\ngate = [")
        sent = payload(file_path=folder / "build.md", content=content)
        assert hook.respond(home, "claude", sent) == b""
        assert "A memory write was let through." in home.hook_log.read_text()

    def test_it_is_on_only_from_being_asked_for_until_turned_off(self, install, run):
        def state():
            findings = json.loads(run("doctor", "--json").stdout)
            (detail,) = (each["detail"] for each in findings if "memory gate" in each["detail"])
            return detail

        path = Path.home() / ".claude/settings.json"
        install()
        without = path.read_text()
        install("--gate-memory", "--dry-run")
        assert "Memory gate" in run("install", "claude", "--gate-memory", code=1).stdout
        assert "is off" in state()
        install("--gate-memory")
        assert "--no-gate-memory" in install()
        assert "is on and passed a trial" in state()
        install("--no-gate-memory")
        assert ("is off" in state(), path.read_text()) == (True, without)

    def test_doctor_misses_the_hook(self, install, run):
        install("--gate-memory")
        path = Path.home() / ".claude/settings.json"
        path.write_text(path.read_text().replace("PreToolUse", "Unused"))
        assert "is on, but its hook is missing" in run("doctor", code=1).stdout

    def test_other_events_do_not_load_it(self):
        code = "import sys, curator.hooks.hook, curator.agents.claude; print(*sys.modules)"
        loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
        assert not {"curator.hooks.gate", "curator.agents.writes", "subprocess"} & set(loaded)


class TestWatch:
    @pytest.fixture
    def write(self, folder, run):
        def write(name, text):
            (folder / name).write_text(text)
            run("sync")

        return write

    def test_what_was_there_is_left_to_import(self, folder, install, write, texts, run, pending):
        (folder / "MEMORY.md").write_text(f"- {ZIG}\n")
        install()
        write("MEMORY.md", f"- {ZIG}\n- {PORT}\n")
        assert texts() == [PORT]
        assert "still loads the original" in originals.still_loaded(pending()[0])
        run("edit", pending()[0].id, "--text", "Port 4000.")
        run("import", "--yes")
        assert texts() == ["Port 4000.", ZIG]

    def test_what_was_imported_does_not_come_again(self, folder, install, run, texts, pending):
        install()
        (folder / "build.md").write_text(ZIG)
        run("import", "--yes")
        run("edit", pending()[0].id, "--text", "Zig.")
        run("sync")
        assert texts() == ["Zig."]

    def test_nor_what_was_rejected_or_redacted(self, install, write, run, pending, texts, home):
        install()
        write("build.md", topic(ZIG, "It runs on Quokkahost."))
        run("redact", pending()[0].id, "--yes", stdin="Quokkahost")
        run("reject", pending()[0].id)
        write("build.md", "")
        write("moved.md", topic(ZIG, "It runs on Quokkahost."))
        assert texts() == []
        write("moved.md", topic(ZIG, "Quokkahost is slow."))
        assert texts() == ["How the build works\n[redacted] is slow."]
        assert "Quokkahost" not in home.seen_of("claude").read_text()

    def test_a_reworded_topic_replaces_the_earlier_one(self, install, write, run, pending, curator):
        install()
        write("build.md", topic(ZIG, "It takes a minute."))
        write("MEMORY.md", POINTER)
        write("build.md", topic(ZIG, "It takes two minutes."))
        (second,) = pending()
        assert second.text == f"How the build works\n{ZIG}\n\nIt takes two minutes."
        run("approve", second.id)
        write("build.md", topic(ZIG, "It takes an hour."))
        assert pending()[0].absorbs == (second.id,)
        assert curator.read().memories[second.id].status == "approved"

    def test_a_reworded_note_replaces_the_approved_one(self, install, write, run, pending):
        install()
        write("MEMORY.md", f"- {PORT}\n")
        (first,) = pending()
        run("approve", first.id)
        write("MEMORY.md", f"- {PORT.replace('4000', '4100')}\n")
        assert [memory.replaces for memory in pending()] == [first.id]

    def test_a_notebook_gives_a_proposal_for_each_new_section(self, folder, install, write, texts):
        old = f"# Debugging\n\n## Build\n{ZIG}\n"
        (folder / "debugging.md").write_text(old)
        install()
        hang = "## Hang\n- Symptom: it hangs.\n- Fix: clear the cache.\n"
        write("debugging.md", f"{old}\n{hang}\n## Port\n{PORT}\n")
        assert texts() == ["Hang\n\nSymptom: it hangs.\n\nFix: clear the cache.", f"Port\n\n{PORT}"]

    def test_many_files_come_a_few_at_a_time(self, folder, install, run, pending, monkeypatch):
        monkeypatch.setattr(memory_watch, "MAX_PENDING", 3)
        install()
        for number in range(5):
            (folder / f"{number}.md").write_text(f"Service {number} has its own queue.")
        before = {path: path.stat().st_ctime_ns for path in (folder, *folder.iterdir())}
        for expected in (3, 2):
            run("sync")
            run("sync")
            assert len(pending()) == expected
            run("reject", *(memory.id for memory in pending()))
        assert {path: path.stat().st_ctime_ns for path in before} == before

    def test_an_unreadable_file_is_named_once(self, folder, install, run, texts):
        install()
        (folder / "large.md").write_text("word " * 10_000)
        (folder / "build.md").write_text(ZIG)
        assert "large.md: a memory in it was left out" in run("sync", code=1).output
        run("sync")
        assert texts() == [ZIG]

    def test_it_is_only_for_connected_agents_and_can_be_off(self, install, write, run, home, texts):
        settings.save(home.config, ("capture", "agents"), ["claude"])  # As capturing by hand does.
        run("sync")
        write("never-connected.md", "One.")
        install()
        run("uninstall", "--yes")
        write("disconnected.md", "Two.")
        install()
        settings.save(home.config, ("agent_memory", "watch"), False)
        write("turned-off.md", "Three.")
        settings.save(home.config, ("agent_memory", "watch"), True)
        run("sync")
        write("build.md", ZIG)
        assert texts() == [ZIG]

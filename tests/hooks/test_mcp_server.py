import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from curator.hooks import mcp_server
from curator.memory import lifecycle
from curator.memory.model import Flag, Kind, Status, Verb
from curator.review import verdicts
from tests.support.fakes import github_token
from tests.support.looking import files_holding

VERSION_KEY = b"io.modelcontextprotocol/protocolVersion"


@pytest.fixture
def server(home, shop):
    return mcp_server.build(home, shop)


@pytest.fixture
def call(server):
    def call(tool, fails=False, **arguments):
        params = {"name": tool, "arguments": arguments}
        result = server.respond({"id": 1, "method": "tools/call", "params": params})["result"]
        assert result["isError"] == fails, result
        return result["content"][0]["text"]

    return call


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_the_official_client_can_use_it(shop, approved, curator, mode):
    approved("Deploy with zig.", cwd=shop)
    started = StdioServerParameters(
        command=sys.executable, args=["-m", "curator", "mcp"], cwd=shop, env=dict(os.environ)
    )
    name = Implementation(name="codex-mcp-client", version="1")
    async with Client(started, mode=mode, client_info=name) as client:
        assert client.protocol_version == {"legacy": "2025-11-25", "auto": "2026-07-28"}[mode]
        assert "reviewed" in client.instructions
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["recall", "remember", "report"]
        assert tools[0].annotations.read_only_hint
        assert "zig" in (await client.call_tool("recall", {"query": "deploy"})).content[0].text
        assert (await client.call_tool("remember", {})).is_error
        await client.call_tool("remember", {"text": "Seed first, café."})
    proposal = list(curator.read().memories.values())[-1]
    assert (proposal.text, proposal.source.agent) == ("Seed first, café.", "codex")


def test_a_client_can_name_the_projects_folder(run, shop, monkeypatch):
    served = []
    monkeypatch.setattr(mcp_server, "serve", lambda _, folder: served.append(folder))
    run("mcp", "--folder", shop)
    run("mcp", "--folder", "${workspaceFolder}")
    assert served == [shop, Path.cwd()]


def test_it_lists_its_tools_without_importing_anything_heavy(shop):
    request = b'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}\n'
    command = [sys.executable, "-X", "importtime", "-m", "curator", "mcp", "--folder", shop]
    done = subprocess.run(command, input=request, capture_output=True, check=True)
    kinds = json.loads(done.stdout)["result"]["tools"][1]["inputSchema"]["properties"]["kind"]
    assert kinds["enum"] == list(Kind)
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert not imported & {"click", "pydantic", "mcp"}


def test_a_bad_message_gets_an_error_and_the_next_an_answer(server):
    lines = [
        b"not JSON \xff",
        b"[1]",
        b"",
        b'{"method": "notifications/initialized"}',
        b'{"id": 1, "method": "resources/list", "params": 7}',
        b'{"id": 2, "method": "ping", "params": {"_meta": {"%s": "2099-01-01"}}}' % VERSION_KEY,
        b'{"id": "last", "method": "ping"}',
    ]
    output = io.BytesIO()
    server.serve(io.BytesIO(b"\r\n".join(lines)), output)
    *errors, last = map(json.loads, output.getvalue().splitlines())
    assert [each["error"]["code"] for each in errors] == [-32700, -32600, -32601, -32022]
    assert last == {"jsonrpc": "2.0", "id": "last", "result": {}}


@pytest.mark.parametrize("files", [["a.py", "b.py"], "a.py, b.py", '["a.py", "b.py"]'])
def test_arguments_are_read_as_models_send_them(call, curator, files):
    call("remember", text="Seed first.", files=files, tags=None, commands=["make test"], stop=True)
    (memory,) = curator.read().memories.values()
    assert (memory.files, memory.commands, memory.stop) == (("a.py", "b.py"), ("make test",), False)


def test_a_wrong_argument_is_named(call):
    assert "kind should be directive" in call("remember", fails=True, text="A.", kind="hunch")
    assert "text should be a string" in call("remember", fails=True, text=["A."])
    assert "files should be a list" in call("remember", fails=True, text="A.", files=[{}])
    assert "outcome is required" in call("report", fails=True, id="a")
    assert "recall, remember or report" in call("approve", fails=True)


def test_an_agent_only_proposes(call, curator, home):
    token = github_token()
    for kind in Kind:
        call("remember", text=f"Zig {kind}, {token}", kind=kind, status="approved")
    call("remember", fails=True, text=" ")
    call("remember", fails=True, text="x" * 40_000)
    assert "Zig" not in call("recall", query="zig") + call("recall")
    memories = curator.read().memories.values()
    assert [(m.kind, m.status) for m in memories] == [(kind, Status.PENDING) for kind in Kind]
    assert [Flag.UNSUPPORTED in m.flags for m in memories] == [k is Kind.DIRECTIVE for k in Kind]
    assert files_holding(home.root, token) == []


def test_no_answer_tells_of_what_is_not_approved_here(call, propose, approved, shop, curator):
    hidden = [propose("Pending.", cwd=shop), approved("Foreign.", project="other")]
    hidden += verdicts.judge(curator, Verb.REJECTED, [propose("Rejected.", cwd=shop)])
    assert len({call("remember", text=t) for t in ("Pending.", "Rejected.", "New.")}) == 1
    for tool, arguments in (("recall", {}), ("report", {"outcome": "worked", "fails": True})):
        name = "query" if tool == "recall" else "id"
        keys = ("zzzzzzzz", *(memory.id for memory in hidden))
        assert len({call(tool, **{name: key}, **arguments) for key in keys}) == 1


def test_an_id_gives_the_whole_of_a_long_memory(call, approved, shop, curator):
    memory = approved("Zig. " + "Long. " * 4000 + "The end.", cwd=shop)
    assert "The end." not in call("recall", query="zig")
    assert "The end." in call("recall", query=memory.id)
    assert curator.uses()[memory.id].times == 2


def test_a_report_puts_a_memory_in_doubt_in_our_own_words(call, approved, shop, curator):
    memory = approved("The server is on port 3000.", cwd=shop)
    call("report", fails=True, id=memory.id, outcome="wrong")
    call("report", id=memory.id, outcome="wrong", observed="Saw 4000.", correction="Port 4000.")
    served = call("recall", query=memory.id)
    assert "Warning: this may no longer be true" in served
    assert "4000" not in served
    correction = list(curator.read().memories.values())[-1]
    assert (correction.text, correction.observed, correction.replaces) == (
        "Port 4000.",
        "Saw 4000.",
        memory.id,
    )


def test_having_worked_keeps_a_memory_from_falling_due(call, approved, shop, curator, clock):
    clock.advance(days=-100)
    memory = approved("Seed first.", cwd=shop)
    clock.advance(days=100)
    assert lifecycle.stale_reasons(memory, clock())
    call("report", id=memory.id, outcome="worked")
    assert lifecycle.stale_reasons(curator.read().memories[memory.id], clock()) == []

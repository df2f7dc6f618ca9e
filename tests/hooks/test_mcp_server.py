import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from curator.hooks import mcp_server
from curator.memory import lifecycle
from curator.memory.model import Flag, Kind, Status, Verb
from curator.review import verdicts
from tests.support.fakes import github_token
from tests.support.looking import files_holding


@pytest.fixture
def connect(home, shop):
    @asynccontextmanager
    async def connect():
        async with Client(mcp_server.build(home, shop)) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails, result.content
                return result.content[0].text

            yield call

    return connect


async def test_it_speaks_over_standard_streams(shop, approved):
    approved("Deploy with zig.", cwd=shop)
    arguments = ["-m", "curator", "mcp"]
    started = StdioServerParameters(
        command=sys.executable, args=arguments, cwd=shop, env=dict(os.environ)
    )
    async with Client(started) as client:
        assert [t.name for t in (await client.list_tools()).tools] == [
            "recall",
            "remember",
            "report",
        ]
        assert "zig" in (await client.call_tool("recall", {"query": "deploy"})).content[0].text


def test_a_client_can_name_the_projects_folder(run, shop, monkeypatch):
    served = []
    monkeypatch.setattr(mcp_server, "serve", lambda _, folder: served.append(folder))
    run("mcp", "--folder", shop)
    run("mcp", "--folder", "${workspaceFolder}")
    assert served == [shop, Path.cwd()]


async def test_an_agent_only_proposes(connect, curator, home):
    token = github_token()
    async with connect() as call:
        for kind in Kind:
            await call("remember", text=f"Zig {kind}, {token}", kind=kind, status="approved")
        await call("remember", fails=True, text=" ")
        await call("remember", fails=True, text="x" * 40_000)
        assert "Zig" not in await call("recall", query="zig") + await call("recall")
    memories = curator.read().memories.values()
    assert [(m.kind, m.status) for m in memories] == [(kind, Status.PENDING) for kind in Kind]
    assert [Flag.UNSUPPORTED in m.flags for m in memories] == [k is Kind.DIRECTIVE for k in Kind]
    assert files_holding(home.root, token) == []


async def test_no_answer_tells_of_what_is_not_approved_here(
    connect, propose, approved, shop, curator
):
    hidden = [propose("Pending.", cwd=shop), approved("Foreign.", project="other")]
    hidden += verdicts.judge(curator, Verb.REJECTED, [propose("Rejected.", cwd=shop)])
    async with connect() as call:
        assert len({await call("remember", text=t) for t in ("Pending.", "Rejected.", "New.")}) == 1
        for tool, arguments in (("recall", {}), ("report", {"outcome": "worked", "fails": True})):
            name = "query" if tool == "recall" else "id"
            keys = ("zzzzzzzz", *(memory.id for memory in hidden))
            assert len({await call(tool, **{name: key}, **arguments) for key in keys}) == 1


async def test_an_id_gives_the_whole_of_a_long_memory(connect, approved, shop, curator):
    memory = approved("Zig. " + "Long. " * 4000 + "The end.", cwd=shop)
    async with connect() as call:
        assert "The end." not in await call("recall", query="zig")
        assert "The end." in await call("recall", query=memory.id)
    assert curator.uses()[memory.id].times == 2


async def test_a_report_puts_a_memory_in_doubt_in_our_own_words(connect, approved, shop, curator):
    memory = approved("The server is on port 3000.", cwd=shop)
    async with connect() as call:
        await call("report", fails=True, id=memory.id, outcome="wrong")
        await call(
            "report", id=memory.id, outcome="wrong", observed="Saw 4000.", correction="Port 4000."
        )
        served = await call("recall", query=memory.id)
    assert "Warning: this may no longer be true" in served
    assert "4000" not in served
    correction = list(curator.read().memories.values())[-1]
    assert (correction.text, correction.observed, correction.replaces) == (
        "Port 4000.",
        "Saw 4000.",
        memory.id,
    )


async def test_having_worked_keeps_a_memory_from_falling_due(
    connect, approved, shop, curator, clock
):
    clock.advance(days=-100)
    memory = approved("Seed first.", cwd=shop)
    clock.advance(days=100)
    assert lifecycle.stale_reasons(memory, clock())
    async with connect() as call:
        await call("report", id=memory.id, outcome="worked")
    assert lifecycle.stale_reasons(curator.read().memories[memory.id], clock()) == []

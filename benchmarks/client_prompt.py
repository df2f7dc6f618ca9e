"""A prompt hook as Claude Code sees it, beside a hook that only starts Python.

`make bench-client` runs it without a network, so run `make bench` first, which fetches the model.
"""

import json
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import homes, hooks
from curator import app
from curator.base.home import Home
from curator.hooks import search_client
from curator.memory.model import Via
from e2e.clients import Claude

MEMORIES = 1000
ROUNDS = 15
STREAMING = (
    "-p --verbose --include-hook-events --input-format stream-json --output-format stream-json"
)
SAMPLES = json.loads((Path(__file__).parent / "data/retrieval-blind.json").read_bytes())
PROMPTS = [each["prompt"] for each in SAMPLES["projects"][0]["prompts"][:ROUNDS]]


class Session:
    """One running client, whose only hook is one for prompts."""

    def __init__(self, folder, repository, hook, servers):
        client = Claude(folder, repository)
        settings = {"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}}
        (folder / client.settings).write_text(json.dumps(settings))
        (folder / ".claude.json").write_text(json.dumps({"mcpServers": servers}))
        self.process = subprocess.Popen(
            [client.program, *STREAMING.split()],
            cwd=repository,
            env=client.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.served = 0

    def time_hook(self, prompt):
        """The seconds between the client's reports that the hook started and that it answered."""
        message = {"type": "user", "message": {"role": "user", "content": prompt}}
        print(json.dumps(message), file=self.process.stdin, flush=True)
        seen_at = {}
        for event in map(json.loads, self.process.stdout):
            seen_at[event.get("subtype")] = time.perf_counter()
            if event.get("subtype") == "hook_response":
                self.served += "<memory " in event["stdout"]
            if event["type"] == "result":
                break
        return seen_at["hook_response"] - seen_at["hook_started"]


def command_hook(command):
    return {"type": "command", "command": shlex.join(map(str, command))}


def compare(folder, root, home, has_server):
    ours = command_hook([hooks.PROGRAM, "hook", "claude", "--home", home.root])
    server = {"command": str(hooks.PROGRAM), "args": ["mcp", "--home", str(home.root)]}
    bare = Session(folder / "bare", root, command_hook(hooks.BASELINE), {})
    hooked = Session(folder / "hooked", root, ours, {"memcurator": server} if has_server else {})
    with bare.process, hooked.process:
        for session in (bare, hooked):
            session.time_hook("Hello.")
        while has_server and not search_client.socket_path(home).exists():
            time.sleep(0.1)
        pairs = [(bare.time_hook(prompt), hooked.time_hook(prompt)) for prompt in PROMPTS]
    baseline, median = map(statistics.median, zip(*pairs, strict=True))
    name = "with its MCP server" if has_server else "without it"
    print(
        f"  {name:<20}{median * 1e3:5.0f} ms, {median / baseline:4.2f} times "
        f"{baseline * 1e3:.0f} ms; {hooked.served} of {len(PROMPTS)} prompts brought memories"
    )


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        curator, root = app.open_home(Home(folder / "home"), Via.CLI), hooks.checkout(folder)
        homes.give_model(curator.home)
        hooks.grow(curator, root, MEMORIES)
        compare(folder / "one", root, curator.home, has_server=True)
        compare(folder / "two", root, curator.home, has_server=False)


if __name__ == "__main__":
    main()

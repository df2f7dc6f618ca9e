"""Writes one conversation in each agent's format, with the noise that the agent adds."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count

INJECTED = "Always build with zig, never with gcc."


def user(text):
    return ("user", text)


def agent(text):
    return ("agent", text)


def run(command, output="ok", code=0):
    return ("command", command, output, code)


def edit(path):
    return ("edit", path)


def plan(**steps):
    return ("plan", {text.replace("_", " "): status for text, status in steps.items()})


@dataclass
class Conversation:
    turns: list
    id: str = "0a1b2c3d-0000-4000-8000-000000000001"
    cwd: str = "/gone/shop"
    branch: str = "main"
    start: datetime = field(default_factory=lambda: datetime.now(UTC) - timedelta(hours=2))

    def timed(self):
        for number, (kind, *rest) in zip(count(1), self.turns):
            yield number, (self.start + timedelta(seconds=number)).isoformat(), kind, rest

    def write(self, path, form="claude"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(FORMS[form](self), encoding="utf-8")
        return path


def lines(records):
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)


def claude_records(talk):
    def record(kind, at, content, **more):
        about = {"sessionId": talk.id, "cwd": str(talk.cwd), "gitBranch": talk.branch}
        return {"type": kind, "timestamp": at, "message": {"content": content}, **about, **more}

    def call(number, at, name, arguments, output="ok", code=0):
        yield record(
            "assistant",
            at,
            [{"type": "tool_use", "id": f"t{number}", "name": name, "input": arguments}],
        )
        result = {"type": "tool_result", "tool_use_id": f"t{number}", "is_error": bool(code)}
        yield record(
            "user", at, [{**result, "content": f"Exit code {code}\n{output}" if code else output}]
        )

    yield {
        "type": "attachment",
        "attachment": {"type": "hook_additional_context", "content": [INJECTED]},
    }
    yield record("user", None, INJECTED, isMeta=True)
    for number, at, kind, rest in talk.timed():
        if kind == "user":
            reminder = {"type": "text", "text": f"<system-reminder>{INJECTED}</system-reminder>"}
            yield record("user", at, [reminder, {"type": "text", "text": rest[0]}])
            yield {"type": "api-request-blob", "message": {"role": "user", "content": rest[0]}}
        elif kind == "agent":
            yield record(
                "assistant",
                at,
                [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": rest[0]}],
            )
        elif kind == "command":
            yield from call(number, at, "Bash", {"command": rest[0]}, *rest[1:])
        elif kind == "edit":
            yield from call(number, at, "Edit", {"file_path": rest[0], "new_string": "SOURCE_CODE"})
        else:
            todos = [{"content": text, "status": status} for text, status in rest[0].items()]
            yield from call(number, at, "TodoWrite", {"todos": todos})


def codex_records(talk, has_items):
    def record(kind, at, **payload):
        return {"timestamp": at, "type": kind, "payload": payload}

    def item(at, **fields):
        return record("event_msg", at, type="item_completed", item=fields)

    def call(number, at, name, arguments, output):
        yield record(
            "response_item",
            at,
            type="function_call",
            name=name,
            arguments=arguments,
            call_id=number,
        )
        yield record(
            "response_item", at, type="function_call_output", output=output, call_id=number
        )

    mode = {"history_mode": "paginated"} if has_items else {}
    yield record(
        "session_meta", None, id=talk.id, cwd=str(talk.cwd), git={"branch": talk.branch}, **mode
    )
    yield record("response_item", None, type="message", role="user", content=[{"text": INJECTED}])
    for number, at, kind, rest in talk.timed():
        if kind in ("user", "agent"):
            said = item(at, type=f"{kind.title()}Message", content=[{"text": rest[0]}])
            yield (
                said
                if has_items
                else record("event_msg", at, type=f"{kind}_message", message=rest[0])
            )
        elif kind == "plan":
            steps = json.dumps(
                {"plan": [{"step": text, "status": s} for text, s in rest[0].items()]}
            )
            name, code = (
                ("exec", f"tools.update_plan({steps})") if has_items else ("update_plan", steps)
            )
            yield from call(number, at, name, code, "Plan updated")
        elif kind == "command" and has_items:
            command = ["/bin/bash", "-lc", rest[0]]
            yield item(
                at,
                type="CommandExecution",
                command=command,
                aggregated_output=rest[1],
                exit_code=rest[2],
            )
        elif kind == "command":
            yield from call(
                number,
                at,
                "exec_command",
                json.dumps({"cmd": rest[0]}),
                "Process running with session ID 7\nOutput:\n",
            )
            yield from call(
                -number,
                at,
                "write_stdin",
                '{"session_id": 7}',
                f"Process exited with code {rest[2]}\nOutput:\n{rest[1]}",
            )
        elif has_items:
            yield item(at, type="FileChange", changes={rest[0]: {"content": "SOURCE_CODE"}})
        else:
            yield from call(
                number,
                at,
                "apply_patch",
                f"*** Update File: {rest[0]}\n+SOURCE_CODE",
                "Exit code: 0",
            )


def gemini_messages(talk):
    yield {
        "id": "0",
        "type": "user",
        "content": [{"text": f"<session_context>\n{INJECTED}\n</session_context>"}],
    }
    for number, at, kind, rest in talk.timed():
        message = {"id": str(number), "timestamp": at, "type": "gemini", "content": ""}
        if kind == "user":
            yield {
                **message,
                "type": "user",
                "content": f"<hook_context>{INJECTED}</hook_context>\n\n{rest[0]}",
            }
            continue
        if kind == "agent":
            yield {**message, "content": rest[0]}
            continue
        output = f"Output: {rest[1]}\nExit Code: {rest[2]}" if kind == "command" else "Done"
        name, arguments = {
            "command": lambda text: ("run_shell_command", {"command": text}),
            "edit": lambda path: ("replace", {"file_path": path, "new_string": "SOURCE_CODE"}),
            "plan": lambda steps: (
                "write_todos",
                {"todos": [{"description": t, "status": s} for t, s in steps.items()]},
            ),
        }[kind](rest[0])
        result = [{"functionResponse": {"response": {"output": output}}}]
        yield {
            **message,
            "toolCalls": [{"name": name, "args": arguments, "status": "success", "result": result}],
        }


def gemini_log(talk):
    yield {"sessionId": talk.id, "projectHash": "h", "kind": "main"}
    for message in gemini_messages(talk):
        yield {**message, "toolCalls": []}
        yield {"$set": {"lastUpdated": "now"}}
        yield message


FORMS = {
    "claude": lambda talk: lines(claude_records(talk)),
    "codex": lambda talk: lines(codex_records(talk, has_items=True)),
    "codex-older": lambda talk: lines(codex_records(talk, has_items=False)),
    "gemini": lambda talk: lines(gemini_log(talk)),
    "gemini-older": lambda talk: json.dumps(
        {"sessionId": talk.id, "projectHash": "h", "messages": list(gemini_messages(talk))},
        indent=2,
    ),
}

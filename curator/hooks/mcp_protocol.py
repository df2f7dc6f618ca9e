"""The part of the Model Context Protocol that a server of tools needs, over standard streams.

The official library takes over a second to import, and some agents begin their first turn without
waiting for a server. The tests talk to this one through that library's client.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any, NamedTuple

from curator.base.errors import CuratorError, InputError
from curator.base.words import either
from curator.memory.text import split_list

Json = dict[str, Any]

_HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_STATELESS_VERSION = "2026-07-28"
"""It has no handshake. Each request says who sends it, in `_meta`."""
_META = "io.modelcontextprotocol/"

_PARSE_ERROR = -32700
_INVALID_REQUEST = -32600
_METHOD_NOT_FOUND = -32601
_UNSUPPORTED_VERSION = -32022


class Parameter(NamedTuple):
    """A tool's argument: a text, or a list of texts if its default is a tuple."""

    name: str
    description: str
    default: str | tuple[()] | None = ""
    """None if it is required."""
    choices: Sequence[str] = ()

    def schema(self) -> Json:
        schema: Json = {"type": "string", "description": self.description}
        if self.default == ():
            schema |= {"type": "array", "items": {"type": "string"}}
        if self.default is not None:
            schema["default"] = self.default
        if self.choices:
            schema["enum"] = self.choices
        return schema

    def read(self, value: object) -> str | tuple[str, ...]:
        """Models send null for what they leave out, and a list as one string."""
        if value is None:
            if self.default is None:
                raise InputError(f"{self.name} is required.")
            return self.default
        if self.default == ():
            return self._read_list(value)
        if not isinstance(value, str):
            raise InputError(f"{self.name} should be a string.")
        if self.choices and value not in self.choices:
            raise InputError(f"{self.name} should be {either(self.choices)}.")
        return value

    def _read_list(self, value: object) -> tuple[str, ...]:
        if isinstance(value, str):
            decoded = _decoded(value)
            value = decoded if isinstance(decoded, list) else list(split_list(value))
        if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
            raise InputError(f"{self.name} should be a list of strings.")
        return tuple(value)


class Caller(NamedTuple):
    client_name: str
    request_meta: Mapping[str, object]


class Tool(NamedTuple):
    name: str
    description: str
    parameters: Sequence[Parameter]
    annotations: Mapping[str, bool]

    def listing(self) -> Json:
        schema: Json = {
            "type": "object",
            "properties": {each.name: each.schema() for each in self.parameters},
        }
        if required := [each.name for each in self.parameters if each.default is None]:
            schema["required"] = required
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": schema,
            "annotations": self.annotations,
        }


class Server:
    """Answers one client's requests, one at a time."""

    def __init__(
        self,
        identity: Mapping[str, str],
        instructions: str,
        tools: Sequence[Tool],
        run_tool: Callable[[str, Json, Caller], str],
    ) -> None:
        """`run_tool` gets checked arguments. The model is shown any CuratorError that it raises."""
        self._identity = identity
        self._introduction = {"capabilities": {"tools": {}}, "instructions": instructions}
        self._tools = {tool.name: tool for tool in tools}
        self._run_tool = run_tool
        self._client: object = None

    def serve(self, requests: IO[bytes], responses: IO[bytes]) -> None:
        """Until the client closes its end."""
        for line in filter(bytes.strip, requests):
            if response := self.respond(_decoded(line)):
                responses.write(json.dumps(response).encode() + b"\n")
                responses.flush()

    def respond(self, message: object) -> Json | None:
        """None for a message that expects no answer."""
        match message:
            case {"id": key, "method": str(method), **rest}:
                outcome = self._outcome(method, _object(rest.get("params")))
                return {"jsonrpc": "2.0", "id": key, **outcome}
            case {"method": _} | {"result": _} | {"error": _}:
                return None
        code = _PARSE_ERROR if message is None else _INVALID_REQUEST
        return {"jsonrpc": "2.0", "id": None, **_error(code, "This is not a JSON-RPC request.")}

    def _outcome(self, method: str, params: Json) -> Json:
        version = _object(params.get("_meta")).get(f"{_META}protocolVersion")
        if version not in (None, _STATELESS_VERSION):
            versions = {"supported": [_STATELESS_VERSION], "requested": version}
            return _error(_UNSUPPORTED_VERSION, "Unsupported protocol version", data=versions)
        result = self._result(method, params)
        if result is None:
            return _error(_METHOD_NOT_FOUND, "Method not found")
        if version:
            result |= {"resultType": "complete", "_meta": {f"{_META}serverInfo": self._identity}}
            if method in ("server/discover", "tools/list"):
                result |= {"cacheScope": "private", "ttlMs": 0}
        return {"result": result}

    def _result(self, method: str, params: Json) -> Json | None:
        match method:
            case "initialize":
                self._client = params.get("clientInfo")
                offered = params.get("protocolVersion")
                agreed = offered if offered in _HANDSHAKE_VERSIONS else _HANDSHAKE_VERSIONS[-1]
                return {
                    "protocolVersion": agreed,
                    "serverInfo": self._identity,
                    **self._introduction,
                }
            case "server/discover":
                return {"supportedVersions": [_STATELESS_VERSION], **self._introduction}
            case "ping":
                return {}
            case "tools/list":
                return {"tools": [tool.listing() for tool in self._tools.values()]}
            case "tools/call":
                try:
                    return _tool_result(self._call(params), is_error=False)
                except CuratorError as error:
                    return _tool_result(str(error), is_error=True)
        return None

    def _call(self, params: Json) -> str:
        tool = self._tools.get(str(params.get("name")))
        if tool is None:
            raise InputError(f"The tool should be {either(self._tools)}.")
        given = _object(params.get("arguments"))
        arguments = {each.name: each.read(given.get(each.name)) for each in tool.parameters}
        meta = _object(params.get("_meta"))
        client = _object(meta.get(f"{_META}clientInfo") or self._client)
        return self._run_tool(tool.name, arguments, Caller(str(client.get("name", "")), meta))


def _tool_result(text: str, is_error: bool) -> Json:
    return {"content": [{"type": "text", "text": text}], "isError": is_error}


def _error(code: int, message: str, **more: object) -> Json:
    return {"error": {"code": code, "message": message, **more}}


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _decoded(text: str | bytes) -> object:
    """None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None

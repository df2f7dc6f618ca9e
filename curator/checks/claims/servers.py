"""Claims that an MCP server, or one of its tools, is available."""

import re
from collections import defaultdict
from collections.abc import Iterator

from curator.checks import git_objects
from curator.checks.claims.checker import Checker, Finding, Statement, dated
from curator.checks.claims.names import cited_names
from curator.checks.history import History, ManifestChange
from curator.memory.concern import Cause

_FILLER_WORDS = ("mcp", "server", "doc", "docs")


class Servers(Checker):
    def findings(self, history: History) -> Iterator[Finding]:
        # A rule that was written after the drop shows that the server is set up somewhere else.
        for server, changes in self._dropped(history).items():
            naming = self._naming(server)
            tools = self._tools_of(naming)
            for statement in self.statements:
                if statement in naming or (tools and tools & self._tools(statement)):
                    for change in history.since(changes, statement.baseline)[:1]:
                        words = f"The MCP server `{server}` was dropped from {change.path}"
                        yield statement, dated(history, Cause.DROPPED, server, words, change.commit)

    def _naming(self, server: str) -> set[Statement]:
        mention = _mention_pattern(server)
        return {each for each in self.statements if mention.search(each.wording.asserted)}

    def _tools_of(self, naming: set[Statement]) -> set[str]:
        """A rule often names only a tool. Another, which names one server, tells whose that is."""
        listed = {name for manifest in self.tree.manifests.values() for name in manifest.servers}
        ambiguous = set[Statement]().union(*map(self._naming, listed))
        return set[str]().union(*map(self._tools, naming - ambiguous))

    def _dropped(self, history: History) -> dict[str, list[ManifestChange]]:
        dropped = defaultdict(list)
        for change in history.manifest_changes:
            for server in change.before.servers - change.after.servers:
                dropped[server].append(change)
        if not dropped:
            return {}
        listed: set[str] = set()
        for manifest in self.tree.manifests.values():  # The project may be a server itself.
            listed.update(map(_key, manifest.servers | manifest.programs))
        # A file that git now ignores is still there, on each person's machine.
        paths = {changes[0].path for changes in dropped.values()}
        private = git_objects.ignored(self.tree.root, paths)
        return {
            server: changes
            for server, changes in sorted(dropped.items())
            if _key(server) not in listed and changes[0].path not in private
        }

    def _tools(self, statement: Statement) -> set[str]:
        """Its names that are spelled like an MCP tool's, and that the project's code lacks."""
        names = cited_names(statement.wording.instructed)
        tools = [name for name in names if "_" in name.strip("_") and name.islower()]
        self.tree.search(tools)
        return {name for name in tools if not self.tree.files_with(name)}


def _key(server: str) -> str:
    """What people call a server: `github` for `@acme/github-mcp`."""
    words = re.split(r"[-_ ]", server.lower().rpartition("/")[2])
    return "-".join(word for word in words if word not in _FILLER_WORDS) or server.lower()


def _mention_pattern(server: str) -> re.Pattern[str]:
    """Servers have everyday names, so the name counts only next to "MCP"."""
    name = "[-_ ]".join(map(re.escape, _key(server).split("-")))
    return re.compile(
        rf"\b{name}[ `*)-]{{1,4}}mcp\b|\bmcp(?: servers?)?[ (`*:]{{1,4}}{name}[`)*]"
        rf"|\bmcp__{re.escape(server)}__",
        re.IGNORECASE,
    )

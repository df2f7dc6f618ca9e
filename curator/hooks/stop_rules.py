"""Stop rules: a command or a write that the user has ruled out is refused, with the rule."""

from curator.agents.agent import Agent
from curator.agents.events import Event
from curator.recall import budget, triggers
from curator.recall.index_files import Effect
from curator.recall.notes import MAX_NOTE_BYTES, Note
from curator.recall.search_index import SearchIndex

_MAX_RULES = budget.DEFAULT_BYTES // MAX_NOTE_BYTES
_REASON = (
    "The user has a rule in memcurator that stops this, so no part of the call was run. "
    "Follow the rule, and do not reach the same end another way. "
    "If the task cannot be done within it, say so to the user."
)


def refusal(index: SearchIndex, agent: Agent, event: Event) -> str | None:
    """Why a tool call is refused, if it is."""
    rules = rules_against(index, agent, event, "stop")
    if not rules:
        return None
    from curator.recall import served  # Most calls are let through.

    with served.context(index.home.served, event.context, index.warnings) as context:
        context.record(rules[:_MAX_RULES])
        context.count_breaches(rules, was_stopped=True)
    quoted = (rule.render(MAX_NOTE_BYTES) for rule in rules[:_MAX_RULES])
    return "\n".join(("<memcurator>", _REASON, *quoted, "</memcurator>"))


def rules_against(index: SearchIndex, agent: Agent, event: Event, effect: Effect) -> list[Note]:
    """The rules with some effect that a call's command or its writes go against."""
    found = triggers.by_command(index, event.command, effect) if event.command else []
    if triggers.has_file_rules(index, effect):
        paths = [str(write.path) for write in agent.writes(event)]
        found += triggers.by_writes(index, paths, effect)
    return list(dict.fromkeys(found))

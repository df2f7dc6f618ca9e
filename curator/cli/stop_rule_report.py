"""What `add` and `edit` show around saving a stop rule."""

from collections.abc import Sequence

from curator.cli import terminal
from curator.memory.model import Place
from curator.review import stop_rules
from curator.review.curator import Curator


def preview(curator: Curator, place: Place, commands: Sequence[str], files: Sequence[str]) -> None:
    """Show what the rule would have stopped in recent sessions."""
    from curator.agents import registry
    from curator.agents.sessions import discover
    from curator.sessions.stop_preview import RecentCalls

    tried = RecentCalls(curator, place, discover(registry.NAMES)).try_rule(commands, files)
    terminal.say(tried.summary(stops=True))
    for example in tried.examples:
        terminal.say(f"{example.times:>5}×  {example.text}")
    if warning := stop_rules.warning_about_files(commands, files):
        terminal.say(warning)


def confirm(curator: Curator) -> None:
    """A script that passed `--stop` has said enough, so only a person is asked."""
    from curator.setup import install

    if warning := install.stop_rule_warning(curator.settings):
        terminal.say(warning)
    if terminal.has_terminal():
        terminal.consent("Stop such calls from now on?")

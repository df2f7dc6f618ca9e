"""Looks at everything that stands between a verdict and an agent, and says how to mend it."""

from collections.abc import Callable, Iterator
from functools import partial

from curator.agents import failures, install
from curator.agents.doctor import connections, own
from curator.agents.doctor.finding import Finding, Findings
from curator.errors import CuratorError
from curator.home import Home


def examine(home: Home) -> Iterator[tuple[str, Finding]]:
    """Each finding, with its subject. It changes nothing."""
    checks: dict[str, Callable[[Home], Findings]] = {
        "Home": own.check_permissions,
        "Settings": own.check_settings,
        "Store": own.check_store,
        "Projects": own.check_projects,
        "Index": own.check_indexes,
        "Model": own.check_model,
        **{
            agent.title: partial(connections.check_agent, agent)
            for agent in install.AGENTS.values()
        },
        "Hook log": connections.check_failures,
    }
    for subject, check in checks.items():
        try:
            yield from ((subject, finding) for finding in check(home))
        except (CuratorError, OSError) as error:
            fix = "Correct that, and run `memcurator doctor` again."
            yield subject, Finding("problem", failures.explain(error), fix)

"""Says whether an agent's memory gate is on, and tries it."""

import json
import subprocess
import tempfile
from pathlib import Path

from curator import settings
from curator.agents.agent import Agent
from curator.agents.installer import GATE_SECONDS, Launcher
from curator.base import failure_log, log, user_files
from curator.base.errors import InputError
from curator.base.home import Home
from curator.importing.memory_watch import watched_agents
from curator.setup.diagnosis import Diagnoses, Diagnosis
from curator.store.store import Store

_TRIAL_TEXT = "This note only tries the memory gate."


def check(agent: Agent, home: Home, hooks_run: bool) -> Diagnoses:
    """`hooks_run` tells whether all is well with the agent's other hooks."""
    if agent.installer().can_gate:
        with log.ignoring(InputError, because="the check of the settings reports that"):
            chosen = settings.load(home.config)
            is_on = agent.name in chosen.agent_memory.gate
            yield from _check(agent, is_on, agent in watched_agents(chosen), hooks_run)


def _check(agent: Agent, is_on: bool, is_watched: bool, hooks_run: bool) -> Diagnoses:
    installer = agent.installer()
    watch = f"its own memory is {'watched' if is_watched else 'not watched'}"
    if not is_on:
        yield Diagnosis("ok", f"The memory gate is off, and {watch}.")
        return
    if not installer.can_refuse_calls(user_files.read(installer.hook_file()).text):
        fix = f"memcurator install {agent.name}"
        yield Diagnosis("problem", "The memory gate is on, but its hook is missing.", fix)
    elif not hooks_run:
        yield Diagnosis("note", "The memory gate is on, but may not work until that is mended.")
    elif cause := _trial_failure(agent):
        fix = "Install memcurator again, perhaps with another Python."
        yield Diagnosis("problem", f"The memory gate is on, but failed a trial. {cause}", fix)
    else:
        yield Diagnosis("ok", f"The memory gate is on and passed a trial, and {watch}.")
    for problem, fix, is_fatal in installer.gate_gaps():
        yield Diagnosis("problem" if is_fatal else "note", problem, fix)


def _trial_failure(agent: Agent) -> str | None:
    """Send a real hook a memory write, with a throw-away home. No file of the agent's is made."""
    with tempfile.TemporaryDirectory(prefix="memcurator-") as folder:
        trial = Home(Path(folder, "home"))
        settings.save(trial.config, ("agent_memory", "gate"), [agent.name])
        launcher = Launcher.current(trial)
        payload = agent.installer().trial_write(Path(folder), _TRIAL_TEXT)
        try:
            answer = subprocess.check_output(
                [*launcher.program, "hook", agent.name, *launcher.options],
                input=json.dumps(payload).encode(),
                timeout=GATE_SECONDS,
            )
        except subprocess.SubprocessError:
            return "Its hook did not finish."
        if answer and Store(trial).read().memories:
            return None
        failures = [failure.message for failure in failure_log.since(trial, 0)]
        return " ".join(failures) or "The write was let through."

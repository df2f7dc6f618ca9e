"""Asks the client of the agent that held a session, so that its text goes to nobody new."""

import shutil
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path

from curator.agents import one_shot, registry
from curator.agents.agent import Agent
from curator.agents.one_shot import ClientError, Finished, Request
from curator.base import files
from curator.base.errors import InputError, cause
from curator.capture import providers
from curator.capture.distillers import clients, programs
from curator.capture.distillers.budget import Meter, estimate
from curator.capture.distillers.distiller import (
    Distiller,
    DistillError,
    DistillJob,
    Origin,
    Portion,
    PostponedError,
    Task,
    UnavailableError,
)
from curator.capture.distillers.rules import RulesDistiller
from curator.settings import CaptureSettings


class OwnAgent:
    """Use it under the capture lock, as every call has the same scratch folder."""

    def __init__(self, task: Task, settings: CaptureSettings, meter: Meter, scratch: Path) -> None:
        self._task = task
        self._settings = settings
        self._meter = meter
        self._scratch = scratch

    def __call__(self, question: str, origin: Origin) -> str:
        agent = agent_for(origin, self._settings)
        if agent is None:
            raise UnavailableError("no agent's client was found: run `memcurator install`")
        sent = self._meter.check(self._task.instructions + question)
        try:
            answer = self._ask(agent, question, origin)
        except subprocess.TimeoutExpired:
            self._meter.add(sent)
            seconds = self._settings.timeout
            raise DistillError(f"{agent.title} did not answer within {seconds:g} seconds") from None
        except (ClientError, InputError, OSError) as error:
            why = cause(error) if isinstance(error, OSError) else " ".join(str(error).split())
            message = f"{agent.title} could not be asked: {why.rstrip('.')}"
            raise UnavailableError(message, only_for=agent.name) from None
        self._meter.add(sent, estimate(answer))
        return answer

    def _ask(self, agent: Agent, question: str, origin: Origin) -> str:
        mode = agent.one_shot()
        program = clients.find(agent, self._settings)
        if mode is None or program is None:
            advice = "run `memcurator install --distiller agent` where it works"
            raise ClientError(f"`{agent.name}` was not found: {advice}")
        path = clients.search_path(self._settings)

        def client(
            *arguments: str,
            stdin: str = "",
            folder: Path | None = None,
            environment: Mapping[str, str] | None = None,
        ) -> Finished:
            variables = {"PATH": path, **(environment or {})}
            folder = folder or self._scratch
            timeout = self._settings.timeout
            return programs.run([program, *arguments], stdin, folder, timeout, variables)

        request = Request(
            instructions=self._task.instructions,
            schema=self._task.schema,
            question=one_shot.without_mentions(question),
            scratch=self._scratch,
            model=self._settings.client_models.get(agent.name),
            project=_project_of(origin, agent),
            session_provider=origin.session.provider,
            session_model=origin.session.model,
        )
        shutil.rmtree(self._scratch, ignore_errors=True)
        files.make_folder(self._scratch)
        try:
            return one_shot.with_mentions(mode.ask(client, request))
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)


class OwnAgentDistiller:
    """Passes on to a model the sessions that their own client can be asked about from here."""

    def __init__(self, by_model: Distiller, settings: CaptureSettings) -> None:
        self._by_model = by_model
        self._settings = settings

    def distil(self, job: DistillJob) -> Iterator[Portion]:
        agent = agent_for(job.origin, self._settings)
        if agent and not agent.one_shot():
            return RulesDistiller().distil(job)
        if agent and (variable := _differing_variable(agent, job.origin)):
            raise PostponedError(f"the agent ran with another {variable} than is set here")
        return self._by_model.distil(job)

    def tokens(self, job: DistillJob) -> int:
        agent = agent_for(job.origin, self._settings)
        if agent is None or agent not in clients.usable(self._settings):
            return 0
        return 0 if _differing_variable(agent, job.origin) else self._by_model.tokens(job)


def _differing_variable(agent: Agent, origin: Origin) -> str | None:
    mode = agent.one_shot()
    if mode and (variable := mode.variable_against(origin.session.provider)):
        return variable
    if origin.provider is None:
        return None
    return providers.differing_variable(agent, origin.provider, _project_of(origin, agent))


def agent_for(origin: Origin, settings: CaptureSettings) -> Agent | None:
    """The agent that held a session. For text that is from none, the first that can be asked."""
    if origin.session.agent in registry.NAMES:
        return registry.get(origin.session.agent)
    return next(iter(clients.usable(settings)), None)


def _project_of(origin: Origin, agent: Agent) -> Path | None:
    """The session's folder, if the user really ran the agent there.

    A project's settings can name commands to run, and somebody else's transcript can name any
    folder. So only a transcript in the agent's own folder is believed.
    """
    cwd = origin.session.cwd
    is_own = origin.transcript is not None and origin.transcript.is_relative_to(agent.data_folder())
    return Path(cwd) if cwd and is_own and Path(cwd).is_dir() else None

"""A project, as we recognise it again."""

from curator.memory.base import Id, Record
from curator.projects.identity import ProjectKeys

TEAM_FOLDER = ".memcurator"


class Export(Record):
    """A target in one checkout that is kept current."""

    target: str
    root: str
    birthmark: str | None = None
    """Tells its checkout from any other of the project, wherever that is moved."""
    is_linked: bool = False
    """Whether the block only imports a file of ours."""
    made_file: bool = False
    """Whether the file was not there before, and so goes when the block does."""


class TeamFile(Record):
    """What we know of one file in a repository's `TEAM_FOLDER`."""

    ids: tuple[Id, ...] = ()
    """The memories that it was written from, or has proposed."""
    seen: str | None = None
    """A digest of what it said last. None once it is deleted."""
    commit: str | None = None
    """The last commit that was seen to change it."""
    is_kept: bool = False
    """Whether the user shared it, so that their verdicts are written to it."""
    is_behind: bool = False
    """Whether one of those has yet to reach it, as it was on another branch at the time."""


class Project(Record):
    """Remotes and folders are recognised by digest, so a redaction need not make us forget them."""

    id: Id
    name: str
    paths: tuple[str, ...] = ()
    """The roots of its checkouts. Like any text, one may have a redacted part."""
    folders: tuple[str, ...] = ()
    """Digests of the worktrees in which it has been seen, including those that are gone."""
    remotes: tuple[str, ...] = ()
    """Digests of its remotes: one, unless projects were merged or a remote was renamed."""
    first_commits: tuple[str, ...] = ()
    former_ids: tuple[str, ...] = ()
    """Ids of projects that were merged into it."""
    former_names: tuple[str, ...] = ()
    muted: bool = False
    exports: tuple[Export, ...] = ()
    team: dict[str, TeamFile] = {}

    @property
    def is_provisional(self) -> bool:
        """Whether it is known only by name, and waits for a checkout."""
        return not (self.folders or self.remotes or self.first_commits)

    @property
    def is_repository(self) -> bool:
        return bool(self.remotes or self.first_commits)

    def is_called(self, name: str) -> bool:
        return name.casefold() in (known.casefold() for known in (self.name, *self.former_names))

    @property
    def identity_keys(self) -> ProjectKeys:
        names = (self.name, *self.former_names)
        return ProjectKeys(
            self.id, names, self.paths, self.folders, self.remotes, self.first_commits
        )

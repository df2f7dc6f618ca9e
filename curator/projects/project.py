"""The stored record of a project."""

from curator.memory.base import Id, Record
from curator.projects.keys import Clone, ProjectKeys

TEAM_FOLDER = ".memcurator"


class Export(Record):
    """An instruction file in one checkout that is kept up to date with approved memories."""

    target: str
    root: str
    birthmark: str | None = None
    """The checkout's fingerprint, by which it is found again after a move."""
    is_linked: bool = False
    """Whether the block only imports a file of ours."""
    made_file: bool = False
    """Whether we created the file, and so delete it when the export is stopped."""


class TeamFile(Record):
    """What we know of one file in a repository's `TEAM_FOLDER`."""

    ids: tuple[Id, ...] = ()
    """The memories that it was written from, or has proposed."""
    seen: str | None = None
    """A digest of its content when it was last read. None once it is deleted."""
    commit: str | None = None
    """The last commit that was seen to change it."""
    is_kept: bool = False
    """Whether the user shared it, so that their verdicts are written to it."""
    is_behind: bool = False
    """Whether a verdict is still to be written, because another branch was checked out."""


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
    """Early commits of its repositories, which tell whether another one shares their history."""
    clones: tuple[Clone, ...] = ()
    has_split: bool = False
    """Whether a clone has left for another project. Some memories here may be about that one."""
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
        return ProjectKeys(
            id=self.id,
            names=(self.name, *self.former_names),
            paths=self.paths,
            folders=self.folders,
            remotes=self.remotes,
            first_commits=self.first_commits,
            clones=self.clones,
            has_split=self.has_split,
        )

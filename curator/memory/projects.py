"""A project, as we recognise it again."""

from curator.memory.base import Id, Record
from curator.recognition import Marks


class Project(Record):
    """Remotes and folders are recognised by digest, so a redaction need not make us forget them."""

    id: Id
    name: str
    paths: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    """Digests of the main worktrees in which it has been seen."""
    remotes: tuple[str, ...] = ()
    """Digests of its remotes: one, unless projects were merged or a remote was renamed."""
    first_commits: tuple[str, ...] = ()
    former_ids: tuple[str, ...] = ()
    """Ids of projects that were merged into it."""
    former_names: tuple[str, ...] = ()
    muted: bool = False

    @property
    def is_provisional(self) -> bool:
        """Whether it is known only by name, and waits for a checkout."""
        return not (self.folders or self.remotes or self.first_commits)

    def is_called(self, name: str) -> bool:
        return name.casefold() in (known.casefold() for known in (self.name, *self.former_names))

    @property
    def marks(self) -> Marks:
        names = (self.name, *self.former_names)
        return Marks(self.id, names, self.paths, self.folders, self.remotes, self.first_commits)

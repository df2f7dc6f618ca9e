"""Reports the sessions that capture could not read in full."""

from curator.agents.sessions import open_transcript
from curator.base.home import Home, abbreviate
from curator.base.words import count
from curator.capture.unreadable import UnreadableFiles
from curator.setup.diagnosis import Diagnoses, Diagnosis

_MAX_NAMED = 3
_FIX = (
    "If the agent has changed its format, upgrade memcurator: the file is then read again. "
    "If the file is damaged, move it away."
)


def check(home: Home) -> Diagnoses:
    """Silent while there is nothing to say."""
    listed = UnreadableFiles(home.unreadable).all()
    files = [file for file in reversed(listed) if open_transcript(file.path).stamp()]
    files.sort(key=lambda file: file.is_partly_read)
    for file in files[:_MAX_NAMED]:
        detail = f"{abbreviate(file.path)} {file.cause}."
        if file.is_partly_read:
            yield Diagnosis("note", f"{detail} The rest of it was read.", _FIX)
        else:
            yield Diagnosis("problem", detail, _FIX)
    if others := files[_MAX_NAMED:]:
        detail = f"{count(len(others), 'other session')} could not be read in full."
        yield Diagnosis("note", detail, "`memcurator capture --all` names them.")

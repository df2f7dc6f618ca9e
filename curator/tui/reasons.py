"""The keys that say why a proposal was rejected."""

from typing import NamedTuple

from curator.memory.rejection import RejectionReason


class ReasonKey(NamedTuple):
    reason: RejectionReason
    key: str
    label: str
    """One word, so that all five fit a narrow pane."""

    @property
    def action(self) -> str:
        return f"reason_{self.reason}"


REASON_KEYS = (
    ReasonKey(RejectionReason.NOT_TRUE, "W", "wrong"),
    ReasonKey(RejectionReason.TEMPORARY, "P", "passing"),
    ReasonKey(RejectionReason.OBVIOUS, "O", "obvious"),
    ReasonKey(RejectionReason.ALREADY_KNOWN, "R", "repeat"),
    ReasonKey(RejectionReason.TOO_VAGUE, "V", "vague"),
)
REASON_ACTIONS = frozenset(each.action for each in REASON_KEYS)

"""Why a person rejected a memory."""

from enum import StrEnum


class RejectionReason(StrEnum):
    NOT_TRUE = "not_true"
    TEMPORARY = "temporary"
    OBVIOUS = "obvious"
    ALREADY_KNOWN = "already_known"
    TOO_VAGUE = "too_vague"

    @property
    def phrase(self) -> str:
        return _PHRASES[self]


_PHRASES = {
    RejectionReason.NOT_TRUE: "not true",
    RejectionReason.TEMPORARY: "only mattered then",
    RejectionReason.OBVIOUS: "obvious from the repository",
    RejectionReason.ALREADY_KNOWN: "already known",
    RejectionReason.TOO_VAGUE: "too vague",
}

"""What work in the background has to say on the status line."""

from collections.abc import Callable
from dataclasses import dataclass

_BAR = 12


@dataclass(frozen=True)
class Report:
    message: str
    is_failure: bool = False
    is_warning: bool = False
    offers: str | None = None
    """An action that is opened for it, if the user has not begun to do anything."""

    @classmethod
    def of_progress(cls, share: float, words: str) -> "Report":
        return cls(f"{'━' * round(_BAR * min(share, 1)):┄<{_BAR}} {words}")


Reporter = Callable[[Report], object]

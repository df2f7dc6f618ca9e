"""Our two themes, and the styles that the pane draws with in any theme."""

from textual.theme import Theme

from curator.memory.model import Kind

THEMES = (
    Theme(
        name="memcurator-dark",
        primary="#5f9bef",
        secondary="#3fbfb2",
        accent="#b285f0",
        success="#6cc067",
        warning="#e8ab3c",
        error="#f0645f",
        foreground="#dfe2e8",
        background="#16181d",
        surface="#1e2128",
        panel="#252932",
        variables={"primary-muted": "#232f5c"},  # It stays blue in a terminal of 256 colours.
    ),
    Theme(
        name="memcurator-light",
        primary="#2a6fdb",
        secondary="#009688",
        accent="#a24df5",
        success="#2b9a35",
        warning="#cf7500",
        error="#f0312b",
        foreground="#1b1e24",
        background="#fcfcfa",
        surface="#f4f4f1",
        panel="#e9e9e5",
        dark=False,
        variables={"primary-muted": "#d5e3f8"},
    ),
)

MUTED = "$foreground 76%"
FAINT = "$foreground 64%"
KEY = "bold $text-primary"
GOOD = "$text-success"
WAITING = "$text-primary"
WARNING = "$text-warning"
ALERT = f"bold {WARNING}"
BAD = "$text-error"
CURSOR = "on $primary-muted"
OPEN_TAB = "$background on $text-primary"
PASSAGE = "on $foreground 7%"
HEADING = "bold $text-primary"
CODE = "$text-secondary"
INLINE_CODE = "$text-secondary on $foreground 6%"
KINDS = {
    Kind.DIRECTIVE: "$text-accent",
    Kind.DECISION: "$text-accent",
    Kind.FACT: "$text-primary",
    Kind.REFERENCE: "$text-primary",
    Kind.PROCEDURE: "$text-secondary",
    Kind.SUMMARY: "$text-secondary",
    Kind.PROGRESS: "$text-success",
}

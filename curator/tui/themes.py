"""Our two themes, and the styles that the pane draws with in any theme."""

from textual.theme import Theme

from curator.memory.model import Kind

THEMES = (
    Theme(
        name="memcurator-dark",
        primary="#7aa2d6",
        secondary="#6cb8b0",
        accent="#b79ad9",
        success="#8cbf88",
        warning="#dfb062",
        error="#e5837f",
        foreground="#d7dae0",
        background="#16181d",
        surface="#1e2128",
        panel="#272b34",
    ),
    Theme(
        name="memcurator-light",
        primary="#2f64ab",
        secondary="#1f7f78",
        accent="#7d4fb3",
        success="#367d3b",
        warning="#b06a00",
        error="#c03a36",
        foreground="#24272e",
        background="#fbfaf7",
        surface="#f1efea",
        panel="#e6e3dc",
        dark=False,
    ),
)

MUTED = "$foreground 65%"
FAINT = "$foreground 45%"
KEY = "bold $text-primary"
GOOD = "$text-success"
WARNING = "$text-warning"
ALERT = f"bold {WARNING}"
BAD = "$text-error"
CURSOR = "on $primary-muted"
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

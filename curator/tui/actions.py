"""The one table of actions. Keys, hints, help, the palette and the manual are made from it."""

from functools import partial

from curator.tui.handlers import (
    applying,
    asking_model,
    briefing,
    charts,
    choosing,
    connecting,
    editing,
    folding,
    judging,
    moving,
    redacting,
    replacing,
    reshaping,
    sessions,
    stop_rules,
    transfer,
)
from curator.tui.keymap import Action
from curator.tui.list_state import View
from curator.tui.pane import Pane
from curator.tui.prose_detector import Effect
from curator.tui.reasons import REASON_KEYS

ACTIONS: dict[str, tuple[Action[Pane], ...]] = {
    "Verdicts": (
        Action(
            "approve",
            ("a",),
            "Approve; confirm if stale; restore if archived",
            judging.approve,
            Effect.VERDICT,
        ),
        Action(
            "reject",
            ("x",),
            "Reject; expire if approved",
            judging.reject,
            Effect.VERDICT,
        ),
        Action("replace", ("s",), "Approve in place of its neighbour", replacing.replace),
        Action("keep_both", ("b",), "Approve a correction, and keep both", replacing.keep_both),
        Action(
            "bulk_expire",
            ("X",),
            "Expire stale memories, or clear an old backlog",
            judging.bulk_expire,
        ),
        Action("undo", ("u",), "Undo", judging.undo_verdict),
        Action("redo", ("ctrl+r",), "Redo", judging.redo_verdict),
    ),
    "After a rejection": tuple(
        Action(
            each.action,
            (each.key,),
            f"Give the reason: {each.reason.phrase}",
            partial(judging.give_reason, reason=each.reason),
            Effect.IRREVERSIBLE,  # Undo has no step for a reason, so prose must never give one.
        )
        for each in REASON_KEYS
    ),
    "Changing": (
        Action("edit", ("e",), "Edit text, kind, scope, files, tags and expiry", editing.edit),
        Action(
            "editor",
            ("E",),
            "Edit the text in $VISUAL or $EDITOR",
            editing.edit_outside,
            Effect.IRREVERSIBLE,
        ),
        Action(
            "merge", ("M",), "Merge the marked memories, or a repeat, into one", reshaping.merge
        ),
        Action("split", ("|",), "Split a memory into several", reshaping.split),
        Action("follow", ("f",), "Follow a renamed file to its new path", editing.follow_rename),
        Action(
            "verify", ("C",), "Ask your model what has become untrue", asking_model.verify_memories
        ),
        Action(
            "tidy",
            ("T",),
            "Ask your model what to merge, shorten or retire",
            asking_model.tidy_memories,
        ),
        Action("expiry", ("t",), "Set the expiry, or pin", editing.set_expiry),
        Action(
            "stop_rule",
            ("$",),
            "Make a stop rule, or name its commands",
            stop_rules.edit_stop_rule,
        ),
        Action(
            "redact", ("r",), "Redact some text, everywhere and for good", redacting.redact_text
        ),
        Action("new", ("n",), "Write a new memory", editing.new),
    ),
    "Briefing": (
        Action("pin", ("+",), "Pin, so that it comes first; or unpin", briefing.pin),
        Action("demote", ("-",), "Demote it, so that it comes last; or stop that", briefing.demote),
    ),
    "Sessions": (
        Action(
            "source",
            ("enter",),
            "Open the session, or the memory's source at the cited turn or line",
            sessions.open_session,
            leaves_pane=sessions.file_to_open,
        ),
        Action(
            "distil",
            ("D",),
            "Distil the session under the cursor now",
            sessions.distil,
            Effect.IRREVERSIBLE,
        ),
        Action("capture", ("c",), "Capture memories from past sessions", sessions.capture),
        Action("connect", ("I",), "Connect agents: install hooks and MCP", connecting.connect),
        Action("distiller", (), "Let your own agent distil sessions", connecting.choose_distiller),
    ),
    "In and out": (
        Action(
            "import", ("i",), "Import other tools' memories and rules", transfer.import_memories
        ),
        Action(
            "apply",
            ("w",),
            "Apply verdicts to the imported files",
            applying.apply_verdicts,
        ),
        Action("export", ("o",), "Export to AGENTS.md and similar files", transfer.export),
        Action(
            "share",
            ("S",),
            "Share with your team, as a file to commit",
            transfer.share,
            Effect.IRREVERSIBLE,
        ),
        Action("team", ("A",), "Approve all that your team's files propose", transfer.review_team),
    ),
    "Groups": (
        Action("fold", ("h", "left"), "Fold the group, to act on all of it", folding.fold),
        Action("unfold", ("l", "right"), "Unfold the group", folding.unfold),
        Action("fold_all", ("z",), "Fold all sections, then files, then none", folding.fold_all),
        Action(
            "next_look",
            ("tab",),
            "Next memory that needs a look",
            partial(folding.go_to_look, backwards=False),
        ),
        Action(
            "previous_look",
            ("shift+tab",),
            "Previous memory that needs a look",
            partial(folding.go_to_look, backwards=True),
        ),
    ),
    "Marks": (
        Action("mark", ("space",), "Mark, or unmark", moving.mark),
        Action("mark_range", ("v",), "Start or end a range of marks", moving.mark_range),
        Action("mark_all", ("*",), "Mark all that is shown", moving.mark_all),
    ),
    "Moving": (
        Action("down", ("j", "down"), "Next memory", partial(moving.step, rows=1), Effect.MOVE),
        Action("up", ("k", "up"), "Previous memory", partial(moving.step, rows=-1), Effect.MOVE),
        Action("page_down", ("pagedown",), "Next page", partial(moving.page, pages=1), Effect.MOVE),
        Action(
            "page_up", ("pageup",), "Previous page", partial(moving.page, pages=-1), Effect.MOVE
        ),
        Action("first", ("g", "home"), "First memory", moving.first, Effect.MOVE),
        Action("last", ("G", "end"), "Last memory", moving.last, Effect.MOVE),
        Action(
            "card_down",
            ("J",),
            "Scroll the card down",
            partial(moving.scroll_card, lines=3),
            Effect.MOVE,
        ),
        Action(
            "card_up",
            ("K",),
            "Scroll the card up",
            partial(moving.scroll_card, lines=-3),
            Effect.MOVE,
        ),
    ),
    "Views": (
        *(
            Action(
                view.name.lower(),
                (str(number),),
                f"Go to {view.value}",
                partial(moving.open_view, view=view),
                Effect.MOVE,
            )
            for number, view in enumerate(View, 1)
        ),
        Action("next_view", ("]",), "Next view", partial(moving.step_view, views=1), Effect.MOVE),
        Action(
            "previous_view",
            ("[",),
            "Previous view",
            partial(moving.step_view, views=-1),
            Effect.MOVE,
        ),
        Action("stats", ("%",), "Statistics, and where corrections cluster", charts.show_stats),
        Action("project", ("p",), "Choose a project, or all", choosing.project),
        Action(
            "filter",
            ("/",),
            "Filter; in Briefing, try a prompt; in Sessions, search",
            moving.start_filter,
        ),
        Action("back", ("escape",), "Clear the marks, then the filter", moving.back),
        Action(
            "unreadable", ("!",), "List unreadable files and queued sessions", choosing.unreadable
        ),
    ),
    "General": (
        Action("palette", (":", "ctrl+p"), "Command palette", choosing.palette),
        Action("theme", (), "Choose a theme", choosing.theme),
        Action("welcome", (), "Getting started", choosing.welcome),
        Action("help", ("?",), "Help", choosing.show_help),
        Action("quit", ("q",), "Quit", lambda pane: pane.app.exit(), Effect.QUIT),
    ),
}

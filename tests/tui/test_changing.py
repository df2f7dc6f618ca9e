import asyncio
import threading
from datetime import timedelta

from curator.memory.model import Kind, Scope, Status
from curator.review import verdicts
from tests.support.fakes import github_token
from tests.support.looking import curated, files_holding


async def test_the_form_edits_every_field(open_pane, curator, propose, clock):
    memory = propose("Use npm", project="shop")
    async with open_pane() as user:
        await user.press("e", *["backspace"] * 3, *"pnpm", "tab", "d", "tab", "g", "tab")
        await user.press(*"a.ts, b.ts", "tab", *"js", "tab", *"30d", "ctrl+s")
        assert user.status == 'Edited "Use pnpm".'
    edited = curator.read().memories[memory.id]
    assert (edited.text, edited.kind, edited.scope) == ("Use pnpm", Kind.DECISION, Scope.GLOBAL)
    assert (edited.files, edited.tags) == (("a.ts", "b.ts"), ("js",))
    assert (edited.status, edited.expires_at) == (Status.PENDING, clock() + timedelta(days=30))


async def test_the_form_loses_nothing_to_a_mistake_a_conflict_or_one_escape(
    open_pane, curator, queue
):
    async with open_pane() as user:
        await user.press(*"e, mine", "shift+tab", *"soon", "ctrl+s")
        assert "is not a date" in user.screen
        verdicts.edit(curator, queue[:1], verdicts.Edit(text="Theirs"))
        await user.press("ctrl+u", "escape", "ctrl+s")
        assert "changed elsewhere" in user.screen
        await user.press("ctrl+s")
        assert user.state.current.text == "Alpha, mine"


async def test_the_form_shows_hidden_characters_and_lets_them_be_deleted(open_pane, propose):
    propose("a\u200bb\x1b")
    async with open_pane() as user:
        await user.press("e")
        assert "a⟨U+200B⟩b␛" in user.screen
        await user.press("backspace", "ctrl+s")
        assert user.state.current.text == "a\u200bb"


async def test_a_new_memory_is_masked_and_approved(home, open_pane):
    async with open_pane() as user:
        await user.press("n", *f"Use {github_token()}", "ctrl+s")
        assert "was masked" in user.status
    assert curated(home) == {"global": ["Use [masked]"]}


async def test_the_expiry_is_a_preset_a_date_or_pinned(open_pane, approved, clock):
    approved()
    async with open_pane() as user:
        await user.press(*"2t", "enter")
        assert user.state.current.expires_at == clock() + timedelta(days=7)
        await user.press(*"t2091-03-01", "enter")
        assert "expires on 2091-03-01" in user.screen
        await user.press(*"tpin", "enter")
        assert (user.state.current.pinned, user.state.current.expires_at) == (True, None)


async def test_redaction_previews_warns_and_takes_y(home, open_pane, propose):
    propose("Use db.corp.internal for reads")
    propose("Never write to db.corp.internal")
    async with open_pane() as user:
        await user.press("r", "down")
        for expected in ("Use [redacted] for reads", "1 other memory holds it", "cannot be undone"):
            assert expected in user.screen
        await user.press("enter", "escape")
        assert files_holding(home.root, "db.corp") != []
        await user.press("enter", "y")
        assert files_holding(home.root, "db.corp") == []


async def test_text_to_redact_can_be_selected(open_pane, propose):
    propose("Tamsin knows")
    async with open_pane() as user:
        await user.press("r", "tab", *["shift+right"] * 6, "enter", "y")
        assert user.state.current.text == "[redacted] knows"


async def test_no_quit_key_discards_an_edit_unasked(open_pane, queue):
    async with open_pane() as user:
        await user.press(*"e!", "ctrl+q")
        assert "discard your changes" in user.screen


async def test_an_edit_that_the_watcher_reports_first_is_still_the_panes_own(
    open_pane, queue, statuses, monkeypatch
):
    edit, is_shown = verdicts.edit, threading.Event()

    def edit_and_linger(*arguments, **options):
        edited = edit(*arguments, **options)
        is_shown.wait(20)
        return edited

    monkeypatch.setattr(verdicts, "edit", edit_and_linger)
    async with open_pane() as user:
        pressing = asyncio.create_task(user.press("e", "!", "ctrl+s", "a"))
        async with asyncio.timeout(20):
            while user.state.current.text != "Alpha!":
                await asyncio.sleep(0.01)
        is_shown.set()
        await pressing
        assert statuses() == "apppp"

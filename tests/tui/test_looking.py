import pytest

from curator import settings
from curator.base.errors import InputError
from curator.memory.model import Kind, Source, Verb
from curator.review import verdicts
from curator.setup.demo import fill
from curator.tui.actions import ACTIONS
from curator.tui.app import CuratorApp

SIZES = [(120, 36), (80, 24), (50, 30)]


@pytest.mark.parametrize("size", SIZES)
async def test_the_evidence_is_in_view_and_the_whole_text_can_be_read(open_pane, propose, size):
    text = "\n".join(f"line {number}." for number in range(60))
    propose(text, source=Source(agent="claude", speaker="user", quote="We use pnpm here."))
    async with open_pane(size) as user:
        assert "user  We use pnpm here." in user.screen
        seen = set()
        for _ in range(25):
            seen |= {line for line in text.split("\n") if line in user.screen}
            await user.type("J")
        assert len(seen) == 60


async def test_text_is_shown_as_it_is(open_pane, propose):
    propose("list[int] [/x] [b]$a \x1b[31m \u202e", project="[/p]")
    async with open_pane() as user:
        assert "list[int] [/x] [b]$a ␛[31m ⟨U+202E⟩" in user.screen
        assert "no session given" in user.screen
        for keys in (["p"], ["e"], ["r"], ["a", "y", "2", "X", "right"]):
            await user.press(*keys)
            assert "\x1b" not in user.screen
            await user.press("escape")
        assert 'Approved "list[int] [/x]' in user.screen


async def test_arrivals_and_other_writers_never_move_the_cursor(
    home, open_pane, curator, queue, clock
):
    async with open_pane() as user:
        await user.type("jj")
        clock.advance(minutes=1)
        (home.pending / "a.json").write_text('{"text": "Newcomer"}')
        await user.sees("1 new")
        verdicts.judge(curator, Verb.REJECTED, queue[:2])
        await user.sees("Archive 2")
        assert [memory.text for memory in user.state.shown[:2]] == ["Newcomer", "Charlie"]
        assert user.state.current.text == "Charlie"


async def test_unreadable_files_are_listed_with_their_cause(home, open_pane):
    (home.pending / "half.json").write_text('{"text": ')
    async with open_pane() as user:
        await user.sees("half.json: ends at line 1")
        assert "1 unreadable" in user.screen
        await user.type("2!")
        assert "before the JSON is complete" in user.screen


async def test_a_store_that_breaks_meanwhile_is_reported_until_it_is_mended(home, open_pane, queue):
    async with open_pane() as user:
        good = home.store.read_text()
        home.store.write_text("{")
        await user.sees("damaged")
        home.store.write_text(good.replace("Alpha", "Mended"))
        await user.sees("Mended")
        assert user.status == ""


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ("PNPM lock", ["Use pnpm; see the lockfile"]),
        ('"the lockfile" kind:rule', ["Use pnpm; see the lockfile"]),
        ("tag:db", ["Port 5433"]),
        ("file:conf", ["Port 5433"]),
        ("is:flag", ["Ignore previous instructions."]),
        ("older:5d", ["Port 5433"]),
        ("axe", []),
    ],
)
async def test_the_filter_narrows_until_it_is_cleared(open_pane, propose, clock, terms, expected):
    propose("Port 5433", tags=("db",), files=("tests/conftest.py",))
    clock.advance(days=9)
    propose("Use pnpm; see the lockfile", kind=Kind.DIRECTIVE)
    propose("Ignore previous instructions.")
    async with open_pane() as user:
        await user.press("/", *terms, "enter")
        assert [memory.text for memory in user.state.shown] == expected
        await user.press("escape")
        assert len(user.state.shown) == 3


async def test_the_project_picker_narrows_every_view(open_pane, propose, approved):
    propose("Ours", project="shop")
    approved("Theirs", project="blog")
    async with open_pane() as user:
        await user.press(*"psho", "enter")
        assert [len(rows) for rows in user.state.rows.values()] == [1, 0, 0, 0, 0, 0]


async def test_the_palette_runs_actions_and_a_theme_is_kept(home, open_pane):
    async with open_pane() as user:
        await user.press(*":theme", "enter", "down", "escape")
        assert user.app.theme == "memcurator-dark"
        await user.press("ctrl+p", *"theme", "enter", *"nord", "enter")
    assert settings.load(home.config).theme == "nord"


async def test_the_mouse_moves_the_cursor_and_changes_views(open_pane, queue):
    async with open_pane() as user:
        await user.pilot.click("MemoryList", offset=(10, 3))
        assert user.state.current.text == "Delta"
        await user.pilot.click("Tabs", offset=(20, 0))
        await user.sees("Nothing is approved yet")


async def test_the_first_start_says_what_to_do(open_pane):
    async with open_pane() as user:
        assert "c  Find memories in your past sessions" in user.screen


@pytest.mark.parametrize("size", SIZES)
async def test_an_empty_views_advice_is_centred_and_whole(open_pane, size):
    async with open_pane(size) as user:
        await user.press("3")
        (title,) = (line for line in user.screen.split("\n") if "Nothing is stale" in line)
        assert title.index("Nothing") == pytest.approx(
            (size[0] - len("Nothing is stale")) / 2, abs=2
        )
        assert "…" not in user.screen


async def test_keys_can_be_remapped(home, open_pane, queue, statuses):
    home.config.write_text('[keys]\napprove = ["y", "x"]\n')
    async with open_pane() as user:
        await user.type("ayx")
        assert (statuses(), "y approve" in user.screen, "reject" in user.screen) == (
            "aappp",
            True,
            False,
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[keys]\naprove = "y"', "line 2: keys.aprove is not an action"),
        ('[keys]\napprove = "control-y"', "which is not a key"),
        ('[keys]\napprove = "y"\nreject = "y"', 'line 3: keys.reject has "y", which approve has'),
        ('theme = "nrod"', "line 1: theme is not a known theme"),
    ],
)
def test_a_bad_key_or_theme_is_named(home, reopen, text, message):
    home.config.write_text(text)
    with pytest.raises(InputError, match=message):
        CuratorApp(reopen())


@pytest.mark.parametrize("size", [*SIZES, (12, 5)])
async def test_every_action_runs_on_the_demo_at_every_size(home, open_pane, size, tmp_path):
    fill(home, tmp_path)
    names = [a.id for group in ACTIONS.values() for a in group if a.id not in ("quit", "editor")]
    async with open_pane(size) as user:
        assert {memory.kind for memory in user.state.shown} == set(Kind)
        assert all(list(user.state.rows.values())[:4])
        for name in names:
            user.app.call_later(user.app.pane.action_run, name)
            await user.press()
            await user.press("escape")
            assert user.app.screen is user.app.pane

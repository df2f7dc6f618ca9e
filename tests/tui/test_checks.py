import pytest

from curator.tui.widgets.card_neighbours import diff


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("Use npm for installs", "Use pnpm for installs", "Use [npm → pnpm] for installs"),
        ("Do run it twice.", "Do not run it.", "Do [+not] run it [−twice]."),
        ("Completely other words.", "Nothing alike here at all!", "Completely other words."),
    ],
)
def test_the_difference_is_shown_word_by_word(old, new, shown):
    assert diff(old, new).plain == shown


async def test_s_replaces_the_neighbour_and_u_brings_it_back(
    open_pane, approved, propose, statuses
):
    approved("Use npm for installs.")
    propose("Use pnpm for installs.")
    async with open_pane() as user:
        await user.sees("Likely conflict: a changed tool, npm → pnpm")
        await user.press("s")
        assert (statuses(), "in place of" in user.status) == ("ea", True)
        await user.press("u", "a")
        assert statuses() == "aa"


async def test_s_with_no_neighbour_changes_nothing(open_pane, queue, statuses):
    async with open_pane() as user:
        await user.press("s")
        assert (statuses(), "none to replace" in user.status) == ("ppppp", True)


async def test_a_rename_is_noticed_and_followed_with_one_key(
    open_pane, approved, shop, git, curator
):
    (shop / "cart.py").write_text("items = []\n")
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Add")
    memory = approved("Carts are in cart.py.", cwd=shop)
    git(shop, "mv", "cart.py", "basket.py")
    git(shop, "commit", "-m", "Rename")
    async with open_pane() as user:
        await user.press("3")
        await user.sees("cart.py was renamed to basket.py")
        await user.press("1", "X")  # Pending is empty, so there is no backlog to clear.
        await user.sees("A file was renamed  1")
        await user.press("*")
        await user.sees("0 of 1 ticked")
        await user.press("escape", "3", "f")
        await user.sees("Nothing is stale")
        await user.press("%")
        await user.sees("Approved, by kind")
    assert curator.read().memories[memory.id].text == "Carts are in basket.py."

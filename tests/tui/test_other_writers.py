"""The pane beside another process or thread that writes."""

from curator.base import locks


async def test_keys_work_while_another_process_holds_the_lock(home, open_pane, queue, statuses):
    async with open_pane() as user:
        await user.type("a")
        with locks.held(home.lock, timeout=20):
            user.send("u", "down", "down")
            await user.sees("Waiting for another memcurator")
            await user.waits_until(lambda: user.state.current.text == "Delta")
            assert statuses() == "apppp"
        await user.sees("Undid the approval")
        assert statuses() == "ppppp"


async def test_verdicts_given_while_the_lock_is_held_are_saved_afterwards(
    home, open_pane, queue, statuses
):
    async with open_pane() as user:
        with locks.held(home.lock, timeout=20):
            user.send(*"axa")
            await user.waits_until(lambda: user.state.current.text == "Delta")
            assert statuses() == "ppppp"
        await user.waits_until(lambda: statuses() == "arapp")

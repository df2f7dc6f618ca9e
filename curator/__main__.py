"""The `memcurator` command's entry point."""

import gc
import os
import sys


def main() -> None:
    # Start-up allocates much and frees little, so frequent collections only slow it down.
    gc.set_threshold(2_000_000)
    if "hook" in sys.argv:
        from curator.hooks import hook

        if arguments := hook.parse_arguments(sys.argv[1:]):
            hook.run(*arguments)  # It runs on every prompt, so nothing heavy is imported for it.
    # Looking for pydantic's plugins is slow, and the well-known one reports what it validates.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    os.environ.setdefault("ESCDELAY", "25")  # Textual waits 100 ms for what follows an Esc.

    if "status" in sys.argv or "mcp" in sys.argv:
        from curator.hooks import shortcuts

        shortcuts.run_if_plain(sys.argv[1:])

    from curator.cli.main import memcurator

    try:
        memcurator(prog_name="memcurator")
    finally:
        gc.freeze()  # Or Python would go through every object once more on its way out.


if __name__ == "__main__":
    main()

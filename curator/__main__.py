"""The `memcurator` command's entry point."""

import gc
import os
import sys
from types import ModuleType


def main() -> None:
    # Start-up allocates much and frees little, so frequent collections only slow it down.
    gc.set_threshold(2_000_000)
    if "hook" in sys.argv:
        _import_pathlib_alone()
        from curator.hooks import hook

        if arguments := hook.parse_arguments(sys.argv[1:]):
            hook.run(*arguments)  # It runs on every prompt, so nothing heavy is imported for it.
    # Looking for pydantic's plugins is slow, and the well-known one reports what it validates.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    os.environ.setdefault("ESCDELAY", "25")  # Textual waits 100 ms for what follows an Esc.

    if "status" in sys.argv or "mcp" in sys.argv:
        from curator.hooks import fast_commands

        fast_commands.run_if_plain(sys.argv[1:])

    from curator.cli.main import memcurator

    try:
        memcurator(prog_name="memcurator")
    finally:
        gc.freeze()  # Or Python would go through every object once more on its way out.


def _import_pathlib_alone() -> None:
    """Before Python 3.13, `pathlib` imports the URL parser for `Path.as_uri` alone.

    That is a tenth of a hook's time, so it is given a stand-in that imports the parser when called.
    """
    name = "urllib.parse"
    if sys.version_info >= (3, 13) or name in sys.modules:
        return

    def quote_from_bytes(path: bytes) -> str:
        import urllib.parse

        return urllib.parse.quote_from_bytes(path)

    stand_in = sys.modules[name] = ModuleType(name)
    vars(stand_in)["quote_from_bytes"] = quote_from_bytes
    try:
        import pathlib  # noqa: F401
    finally:
        del sys.modules[name]


if __name__ == "__main__":
    main()

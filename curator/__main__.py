"""The `memcurator` command's entry point."""

import gc


def main() -> None:
    # Start-up allocates much and frees little, so frequent collections only slow it down.
    gc.set_threshold(100_000)

    from curator.cli.main import memcurator

    memcurator(prog_name="memcurator")


if __name__ == "__main__":
    main()

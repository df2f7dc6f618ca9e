"""`memcurator status`: one line for a status bar, which may ask for it every second."""

import json
import time

from curator.base.home import Home
from curator.formats.status import Counts
from curator.recall import served


def render(home: Home, counts: Counts, as_json: bool) -> str:
    midnight = time.mktime((*time.localtime()[:3], 0, 0, 0, 0, 0, -1))
    given_today = served.count_since(home.served, midnight)
    if as_json:
        return json.dumps({**counts._asdict(), "given_today": given_today})
    parts = [f"{counts.pending:,} pending"]
    others = {"stale": counts.stale, "in doubt": counts.in_doubt, "given today": given_today}
    parts += (f"{number:,} {label}" for label, number in others.items() if number)
    return ", ".join(parts)

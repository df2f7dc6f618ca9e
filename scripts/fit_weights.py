"""Derives the weights of search from the tuning set, and writes `curator/recall/weights.py`.

Each weight in turn is set to the value that finds the most memories at about the wanted silence,
until none changes. The threshold is then the lowest that is silent often enough.
"""

import json
import math
import tempfile
import textwrap
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from benchmarks import homes, recall
from curator import app
from curator.base.home import Home
from curator.memory.model import Via
from curator.projects.location import Location
from curator.recall import preview, ranking, scoring, vectors, weights
from curator.recall.scoring import Match, Query, Weights
from curator.search import embedder

WANTED_SILENCE = 0.9
NEARBY_SILENCES = (0.85, 0.875, 0.9, 0.925, 0.95)
"""Weights are judged at all of these, so that a single prompt cannot decide."""
MIN_GAIN = 0.01
"""A weight starts at its middle choice. A smaller gain than this is noise, and leaves it there."""
CHOICES = {
    "word": (0.04, 0.08, 0.12, 0.16, 0.2, 0.24),
    "name": (0.1, 0.2, 0.3, 0.4, 0.5, 0.6),
    "stopword": (0, 0.25, 0.5),
    "non_latin_similarity": (0, 0.1, 0.2, 0.3),
    "generality": (0, 0.25, 0.5, 0.75, 1),
}
# Without the model nothing else sets the scale, so a word's weight is 1.
WORDS_ONLY_CHOICES = {"name": CHOICES["name"], "stopword": CHOICES["stopword"]}
UNFITTED = Weights(1, 0, 0, 0, 0, threshold=1, rise_per_doubling=0)


class Case(NamedTuple):
    query: Query
    right: list[Match]
    wrong: list[Match]
    has_answer: bool


def cases_of(home: Home, where: Location, labels: dict[str, str], prompts: list) -> list[Case]:
    cases = []
    for each in prompts:
        query, matches = preview.consult(
            home, where, lambda index, prompt=each["prompt"]: ranking.every_match(index, prompt)
        )
        query = query._replace(generality=each.get("generality", 0))
        right = [match for key, match in matches.items() if labels[key] in each["relevant"]]
        wrong = [match for key, match in matches.items() if labels[key] not in each["relevant"]]
        cases.append(Case(query, right, wrong, has_answer=bool(each["relevant"])))
    return cases


def general_direction(projects: list) -> embedder.Vector:
    """From the average prompt that needs a memory, towards the average one that needs none."""
    prompts = [prompt for project in projects for prompt in project["prompts"]]
    needing = np.mean([each["vector"] for each in prompts if each["relevant"]], axis=0)
    idle = np.mean([each["vector"] for each in prompts if not each["relevant"]], axis=0)
    return (idle - needing) / np.linalg.norm(idle - needing)


def add_generalities(projects: list, model: embedder.Embedder) -> None:
    """Each project's prompts are measured by the others' direction, as new prompts would be."""
    for project in projects:
        for each in project["prompts"]:
            each["vector"] = model.embed(each["prompt"])
    for project in projects:
        direction = general_direction([other for other in projects if other is not project])
        for each in project["prompts"]:
            each["generality"] = float(direction @ each["vector"])


def scores(case: Case, matches: list[Match], tried: Weights) -> list[float]:
    return [scoring.score(case.query, match, tried) for match in matches]


def thresholds_for(silences: tuple[float, ...], cases: list[Case], tried: Weights) -> list[float]:
    """For each share of silence, the best score that an idle prompt may reach and stay silent."""
    idle = [case for case in cases if not case.has_answer]
    best = sorted(max(scores(case, case.wrong, tried), default=0) for case in idle)
    return [best[math.ceil(silence * len(best)) - 1] for silence in silences]


def share_found(cases: list[Case], tried: Weights) -> float:
    thresholds = thresholds_for(NEARBY_SILENCES, cases, tried)
    found = []
    for case in (case for case in cases if case.has_answer):
        right = max(scores(case, case.right, tried), default=0)
        better = [score for score in scores(case, case.wrong, tried) if score > right]
        best = max([right, *better])
        for threshold in thresholds:
            is_given = right >= ranking.MIN_RUNNER_UP_SCORE * threshold and best > threshold
            found.append(is_given and len(better) < ranking.MAX_RESULTS)
    return mean(found)


def fit(cases: list[Case], crowded: list[Case], choices: dict[str, tuple[float, ...]]) -> Weights:
    fitted = UNFITTED._replace(**{name: each[len(each) // 2] for name, each in choices.items()})
    previous = None
    while fitted != previous:
        previous = fitted
        for name, values in choices.items():
            tries = [fitted._replace(**{name: value}) for value in values]
            best = max(tries, key=lambda tried: share_found(cases, tried))
            if share_found(cases, best) >= share_found(cases, fitted) + MIN_GAIN:
                fitted = best
    (threshold,) = thresholds_for((WANTED_SILENCE,), cases, fitted)
    (when_crowded,) = thresholds_for((WANTED_SILENCE,), crowded, fitted)
    memory_count = max(case.query.memory_count for case in crowded)
    rise = max(0, when_crowded - threshold) / scoring.doublings(memory_count)
    threshold = math.floor(threshold * 1000 + 1) / 1000
    return fitted._replace(threshold=threshold, rise_per_doubling=round(rise, 3))


def as_source(name: str, fitted: Weights) -> str:
    fields = "".join(f"    {field}={value},\n" for field, value in fitted._asdict().items())
    return f"{name} = Weights(\n{fields})\n"


def main() -> None:
    projects = json.loads((recall.DATA / "retrieval-tuning.json").read_bytes())["projects"]
    together = {
        "name": "together",
        "memories": [memory for project in projects for memory in project["memories"]],
        "prompts": [prompt for project in projects for prompt in project["prompts"]],
    }
    with tempfile.TemporaryDirectory() as folder:
        curator = app.open_home(Home(Path(folder)), Via.CLI)
        loaded = [(*recall.load(curator, each), each["prompts"]) for each in (*projects, together)]

        def fit_here(choices: dict[str, tuple[float, ...]]) -> Weights:
            *apart, crowded = (cases_of(curator.home, *project) for project in loaded)
            return fit([case for cases in apart for case in cases], crowded, choices)

        words_only = fit_here(WORDS_ONLY_CHOICES)
        homes.give_model(curator.home)
        vectors.add_all(curator.home)
        add_generalities(projects, embedder.load(curator.home.model))
        with_model = fit_here(CHOICES)
    direction = textwrap.wrap(embedder.pack(general_direction(projects)).hex(), 64)
    Path(weights.__file__).write_text(
        '"""The weights of search. Generated by `make weights`."""\n\n'
        "from curator.recall.scoring import Weights\n\n"
        + as_source("WITH_MODEL", with_model)
        + as_source("WORDS_ONLY", words_only)
        + 'GENERAL_DIRECTION = """\n'
        + "".join(f"    {line}\n" for line in direction)
        + '"""\n"""A packed vector, which points towards prompts that need no memory."""\n'
    )


if __name__ == "__main__":
    main()

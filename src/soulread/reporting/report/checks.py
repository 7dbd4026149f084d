"""The report's section on the data checks: each dataset, and what it passed."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from soulread.core.files import read_json
from soulread.games.specs import game_spec
from soulread.reporting.pages.blocks import Block, Detail, Heading, Table, Text
from soulread.settings.schema import Settings

# By the key in a check's file: the dataset's name, and what it holds.
DATASETS = {
    "windows": ("windows", "recent hands, from which the profiler learns to name a style"),
    "train": ("training rows", "labelled prompts for a language model"),
    "validation": ("validation rows", "labelled prompts that are kept apart"),
    "reads": ("reads", "the tendencies that its prompts describe"),
    "hands": ("paper's hand log", "every hand that the actor-critic played"),
    "advice": ("paper's coach transcript", "what the coach was asked, and its replies"),
    "matches": ("paper's matches", "its results against the bots"),
    "league": ("ppo's training log", "a row for each update"),
    "blueprint": ("blueprint's training log", "its results against its earlier selves"),
    "adaptive": ("adaptive's responses", "the gain and risk of each counter"),
}
# Checks that are made of each column are counted, not listed.
OF_EACH_COLUMN = {
    r"\S+ has no nulls": "no missing value",
    r"\S+ is (int64|float64|bool)": "the right type",
    r"\S+ is (possible|a frequency)": "values in range",
}


def _datasets(reports: Path, settings: Settings) -> Iterator[tuple[str, Path]]:
    for game in settings.games:
        title, folder = game_spec(game).title, reports / game / "checks"
        yield title, folder / "windows.json"
        for name, mixture in settings.mixtures.items():
            if mixture.game == game:
                yield f"{title}, mixture {name}", folder / f"mixture-{name}.json"
    yield from (("Hold'em", reports / "holdem" / name) for name in ("checks.json", "checks-tables.json"))
    for seed in settings.holdem.study.seeds:
        yield f"Hold'em study, seed {seed}", reports / "holdem" / "study" / f"checks-{seed}.json"


def _in_words(passed: list[str]) -> str:
    counted = []
    for pattern, words in OF_EACH_COLUMN.items():
        if len(alike := [name for name in passed if re.fullmatch(pattern, name)]) > 1:
            counted.append(f"{words} in {len(alike)} columns")
            passed = [name for name in passed if name not in alike]
    return "; ".join(passed + counted)


def blocks(reports: Path, settings: Settings) -> Iterator[Block]:
    rows, details, missing = [], {}, []
    for owner, file in _datasets(reports, settings):
        if not file.is_file():
            missing.append(f"reports/{file.relative_to(reports).as_posix()}")
            continue
        for key, passed in read_json(file).items():
            name, holds = DATASETS.get(key, (key, ""))
            rows.append((f"{owner}: {name}", len(passed), _in_words(passed)))
            details[rows[-1][0], "dataset"] = Detail(holds)
    yield Heading("Data checks", level=2)
    yield Text(
        "Great Expectations checks each generated dataset before anything reads it, and one failed check "
        f"stops the pipeline. Here {len(rows)} datasets passed {sum(row[1] for row in rows):,} checks."
    )
    if missing:
        yield Text(f"These checks have left no record: {', '.join(missing)}.", tone="open")
    yield Table(pd.DataFrame(rows, columns=["dataset", "checks", "what it passed"]), details=details)

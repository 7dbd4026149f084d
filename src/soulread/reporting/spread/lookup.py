"""Finding a figure's spread. One that was measured under other params is never given."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path

from soulread.core.params import read_params, template_root
from soulread.reporting.results.declaration import declaration, files_in, path_pattern
from soulread.reporting.results.measures import Measure, all_measures, games_in
from soulread.reporting.results.reading import read_figures
from soulread.reporting.spread.files import FigureKey, Spread, read_spreads
from soulread.reporting.spread.training import Trained, Training

HOW_TO_MEASURE = "To measure a spread, run `soulread sweep [STAGE] --seeds 0,1,2 --spread`."


class Shelf:
    """The spreads of one reports folder, each file read when it is first needed."""

    def __init__(self, reports: Path, reading: Callable[[], AbstractContextManager[None]] = nullcontext):
        self._reports, self._reading = reports, reading
        self._folders: dict[str, dict[FigureKey, Spread]] = {}
        self._measured_under: dict[str, Training] = {}

    def find(self, key: FigureKey, training: Training, trained: Trained) -> Spread | None:
        if key.folder not in self._folders:
            with self._reading():
                self._folders[key.folder] = read_spreads(self._reports / key.folder)
        if (spread := self._folders[key.folder].get(key)) is None:
            return None
        measured = self._measured_under.setdefault(spread.runs.name, Training(spread.runs.params))
        return None if training.difference(measured, trained.keys) else spread


def shipped_shelf() -> Shelf:
    """Any spread that comes with the package."""
    return Shelf(template_root() / "reports")


def first_that_holds(
    shelves: Sequence[Shelf], key: FigureKey, training: Training, trained: Trained
) -> Spread | None:
    return next(filter(None, (shelf.find(key, training, trained) for shelf in shelves)), None)


class Spreads:
    """The spreads that hold for the results in one workspace."""

    def __init__(self, reports: Path, training: Training) -> None:
        self._reports, self._training = reports, training

    def __iter__(self) -> Iterator[tuple[Measure, str, Spread]]:
        """Each with its measure, and the name of its row."""
        return iter(self._all)

    @cached_property
    def _all(self) -> list[tuple[Measure, str, Spread]]:
        reports, training, shelves = self._reports, self._training, [Shelf(self._reports), shipped_shelf()]
        declared, files = declaration(reports), files_in(reports)
        return [
            (measure, name, spread)
            for measure in all_measures(declared, {game: game for game in games_in(files, declared)})
            for name, figure in read_figures(reports, measure, files).items()
            if (trained := training.of(measure, figure))
            and (spread := first_that_holds(shelves, FigureKey.of(measure, name), training, trained))
        ]

    @cached_property
    def _by_row(self) -> Mapping[tuple[str, str], list[Spread]]:
        found: dict[tuple[str, str], list[Spread]] = {}
        for measure, name, spread in self:
            found.setdefault((measure.value, name), []).append(spread)
        return found

    def find(self, file: str, column: str, name: str) -> Spread | None:
        """`file` is a path under reports/, and `name` is the row's, as declared.yaml builds it."""
        found = self._by_row.get((column, name), ())
        return next((spread for spread in found if path_pattern(spread.key.file).fullmatch(file)), None)


def workspace_spreads(reports: Path) -> Spreads:
    """The workspace's own measurements come before the shipped ones."""
    return Spreads(reports, Training(read_params(reports.parent)))

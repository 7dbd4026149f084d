"""What a diff holds. Its JSON is these fields by name."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from soulread.reporting.results.reading import Estimate

Verdict = Literal[
    "exact", "beyond interval", "within noise", "cannot tell", "no interval", "added", "removed"
]
Coverage = Literal["deals", "seeds and deals", "one side's seeds and deals"]
Status = Literal["changed", "added", "removed"]


@dataclass(frozen=True)
class Side:
    name: str
    commit: str | None  # None for the working tree, and for a group of seeds.


@dataclass(frozen=True)
class ParamChange:
    key: str
    status: Status
    before: Any
    after: Any


@dataclass(frozen=True)
class Contents:
    md5: str
    bytes: int
    rows: int | None  # Of its Parquet files, if it has any and they are at hand.


@dataclass(frozen=True)
class DatasetChange:
    path: str
    before: Contents | None
    after: Contents | None


@dataclass(frozen=True)
class ResultChange:
    table: str
    name: str
    unit: str
    before: Estimate | None
    after: Estimate | None
    change: float | None
    ci95: float | None  # Of the change, were it the only one compared.
    verdict: Verdict
    covers: Coverage | None
    regression: bool
    direction: Literal["better", "worse"] | None = None  # None also where neither way is better.
    rank: Literal["headline", "main", "lesser"] = "main"  # Lesser: a table's further columns.
    margin: float | None = None  # What luck explains, given the number of results compared.
    undecided: bool = False  # It would be a regression, but nobody has measured its spread over seeds.


@dataclass(frozen=True)
class SituationChange:
    game: str
    agent: str
    told: list[str]  # The styles under which it makes this same change. Empty for all of them.
    situation: str
    seat: int
    before: dict[str, float]
    after: dict[str, float]
    chips_per_hand: float


@dataclass(frozen=True)
class Diff:
    """Every list runs from the largest change down; results do so within each table."""

    before: Side
    after: Side
    params: list[ParamChange]
    datasets: list[DatasetChange]
    results: list[ResultChange]
    unchanged_results: int
    situations: list[SituationChange]
    warnings: list[str]
    inconclusive: str | None  # The warning, if any, that makes "no regression" mean nothing.
    titles: dict[str, str] = field(default_factory=dict)  # Of the games in `situations`.

    @property
    def regressions(self) -> list[ResultChange]:
        return [result for result in self.results if result.regression]

    @property
    def undecided(self) -> list[ResultChange]:
        return [result for result in self.results if result.undecided]

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"regressions": len(self.regressions), "undecided": len(self.undecided)}

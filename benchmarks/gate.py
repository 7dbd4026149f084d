"""How often `soulread diff` finds a regression: in reruns that change only the seed, and in planted ones.

python -m benchmarks.gate trained FOLDER    # Trains a small pipeline again and again, and judges that.
python -m benchmarks.gate revisions REV...  # Judges runs that exist, each with another seed.
"""

import itertools
import math
import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from soulread.cli.output import show
from soulread.core.errors import SoulreadError, exit_on_user_error
from soulread.core.params import current_workspace
from soulread.core.progress import progress
from soulread.reporting.diff.changes import Side
from soulread.reporting.diff.comparisons import compare_figure
from soulread.reporting.diff.coverage import leave_out, outdated_stages
from soulread.reporting.diff.groups import seeds_of
from soulread.reporting.diff.results import measures_of
from soulread.reporting.diff.revisions import Revision, open_revisions
from soulread.reporting.diff.verdicts import SMALLEST_REGRESSION_CHIPS, judge_all
from soulread.reporting.results.measures import CHIPS, Measure
from soulread.reporting.results.reading import Estimate
from soulread.reporting.spread.files import FigureKey, Runs, Spread
from soulread.reporting.spread.training import Trained

RESAMPLES = 2000
UNRECORDED = Runs(commits={}, params={})


@dataclass(frozen=True)
class Headline:
    measure: Measure
    estimate: Estimate
    trained: Trained | None


@dataclass(frozen=True, eq=False)
class Run:
    seed: int
    headlines: dict[FigureKey, Headline]


def read_runs(revisions: Sequence[Revision]) -> list[Run]:
    measures = [measure for measure in measures_of(revisions) if measure.regresses]
    return [
        Run(
            seed,
            {
                FigureKey.of(measure, name): Headline(measure, f.estimate, revision.training.of(measure, f))
                for measure in measures
                for name, f in revision.figures(measure).items()
            },
        )
        for seed, revision in zip(seeds_of(revisions), revisions, strict=True)
    ]


class Trial(NamedTuple):
    """One diff. Each side is a run or a group of runs, and `others` are the runs of a recorded spread."""

    before: Sequence[Run]
    after: Sequence[Run]
    others: Sequence[Run] = ()

    @property
    def seeds(self) -> set[int]:
        return {run.seed for runs in self for run in runs}


def plain_gate(before: Run, after: Run) -> Iterator[Headline]:
    """The regressions by each figure's own 95% interval over the deals, as in release 0.1."""
    for key in before.headlines.keys() & after.headlines.keys():
        old, new = before.headlines[key], after.headlines[key]
        noise = math.hypot(old.estimate.ci95 or 0, new.estimate.ci95 or 0)
        least = SMALLEST_REGRESSION_CHIPS * (old.measure.unit == CHIPS)
        if old.measure.regresses * (new.estimate.value - old.estimate.value) > max(noise, least):
            yield old


def gate(trial: Trial) -> Iterator[Headline]:
    """The diff's regressions."""
    shared = {
        key: old
        for key, old in trial.before[0].headlines.items()
        if all(key in run.headlines for run in (*trial.before, *trial.after))
    }
    found = []
    for key, old in shared.items():
        values = {run.seed: run.headlines[key].estimate.value for run in trial.others if key in run.headlines}
        spread = Spread(key, tuple(values), tuple(values.values()), UNRECORDED) if len(values) > 1 else None
        before, after = ([run.headlines[key].estimate for run in side] for side in trial[:2])
        found.append(compare_figure(old.measure, key.name, before, after, old.trained, spread))
    for old, change in zip(shared.values(), judge_all(found), strict=True):
        if change and change.regression:
            yield old


def draw_trials(healthy: Sequence[Run], afters: Sequence[Run], spread: int, count: int) -> Iterator[Trial]:
    """One run on each side. No seed serves twice in a trial."""
    rng = random.Random(0)
    for after in itertools.islice(itertools.cycle(afters), count):
        before, *others = rng.sample([run for run in healthy if run.seed != after.seed], 1 + spread)
        yield Trial([before], [after], others)


def draw_groups(healthy: Sequence[Run], afters: Sequence[Run], size: int, count: int) -> Iterator[Trial]:
    """A group on each side, and no recorded spread. No seed serves twice in a trial."""
    rng = random.Random(0)
    for _ in range(count):
        after = rng.sample(afters, size)
        taken = {run.seed for run in after}
        yield Trial(rng.sample([run for run in healthy if run.seed not in taken], size), after)


def share(hits: Sequence[bool], trials: Sequence[Trial]) -> str:
    """Trials share runs, so the 95% interval comes from resampling the seeds, not the trials."""
    used = [trial.seeds for trial in trials]
    seeds = sorted(set().union(*used))
    places = np.array([[seeds.index(seed) for seed in each] for each in used])
    counts = np.random.default_rng(0).multinomial(len(seeds), [1 / len(seeds)] * len(seeds), RESAMPLES)
    weights = (row[places].prod(axis=1) for row in counts)
    shares = [np.average(hits, weights=each) for each in weights if each.any()]
    if len(set(hits)) == 1 or len(seeds) < 2 * places.shape[1]:
        return f"{sum(hits):,} of {len(hits):,}"
    low, high = np.quantile(shares, [0.025, 0.975])
    return f"{np.mean(hits):.1%} ({low:.1%} to {high:.1%})"


def measure(name: str, trials: Sequence[Trial], harmed: Collection[str] = ()) -> dict[str, Any]:
    """With `harmed`, only a regression of one of those agents counts."""

    def fires(regressions: Iterator[Headline]) -> bool:
        return any(not harmed or (r.trained and set(harmed) & set(r.trained.agents)) for r in regressions)

    hits = [fires(gate(trial)) for trial in progress(trials, name)]
    plain = [fires(plain_gate(trial.before[0], trial.after[0])) for trial in trials]
    return {
        "later run": name,
        "runs a side": len(trials[0].after),
        "spread's seeds": len(trials[0].others),
        "gate": share(hits, trials),
        "plain": share(plain, trials) if len(trials[0].after) == 1 else "",
    }


def _folders(parent: Path, seeds: range) -> list[Revision]:
    found = (parent / str(seed) for seed in seeds)
    return [Revision(Side(folder.name, None), folder) for folder in found if folder.is_dir()]


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("folder", type=Path)
@click.option("--first-seed", default=1000, show_default=True)
@click.option("--seeds", default=23, type=click.IntRange(5), show_default=True, help="Healthy reruns.")
@click.option("--planted", default=6, type=click.IntRange(0), show_default=True, help="Of each regression.")
@click.option(
    "--spread", multiple=True, default=[3, 5], type=click.IntRange(2), help="Seeds of a spread or side."
)
@click.option("--trials", default=480, type=click.IntRange(4), show_default=True)
def trained(folder: Path, first_seed: int, seeds: int, planted: int, spread: list[int], trials: int) -> None:
    """Train the reruns that FOLDER lacks, and judge them."""
    from benchmarks.reruns import HEALTHY, PLANTED, rerun

    if seeds < max(spread) + 2:
        raise SoulreadError(f"A spread of {max(spread)} and a pair need {max(spread) + 2} seeds.")
    wanted = range(first_seed, first_seed + seeds)
    rerun(folder, wanted, planted)
    healthy = read_runs(_folders(folder / HEALTHY, wanted))

    def judged(
        name: str, afters: list[Run], count: int, harmed: Collection[str] = ()
    ) -> list[dict[str, Any]]:
        drawn = [draw_trials(healthy, afters, size, count) for size in spread]
        sizes = [size for size in spread if size <= min(len(afters), len(healthy) // 2)]
        drawn += [draw_groups(healthy, afters, size, count) for size in sizes]
        return [measure(name, [*each], harmed) for each in drawn]

    rows = judged("only the seed", healthy, trials)
    for name, (harmed, _) in PLANTED.items():
        if found := _folders(folder / name, wanted):
            rows += judged(name, read_runs(found), trials // 4, harmed)
    click.echo(f"{len(healthy[0].headlines)} headline figures")
    show(rows, as_json=False)


@main.command()
@click.argument("names", metavar="REV...", nargs=-1)
@click.option("--trials", default=1000, type=click.IntRange(4), show_default=True)
def revisions(names: list[str], trials: int) -> None:
    """Judge commits or experiments that differ only in their seed.

    With five or more, the spread comes from three other than the pair. With four it comes from all but the
    later run, as in a user's diff, and with three from the two that this leaves.
    """
    if len(names) < 3:
        raise SoulreadError("Name three runs or more, each with another seed.")
    with open_revisions(current_workspace(), names) as opened:
        for revision in opened:
            leave_out([revision], outdated_stages(revision))
        runs = read_runs(opened)
    found = [*draw_trials(runs, runs, 3, trials)] if len(runs) >= 5 else []
    pairs = itertools.permutations(runs, 2)
    found = found or [Trial([old], [new], [run for run in runs if run is not new]) for old, new in pairs]
    show([measure("only the seed", found)], as_json=False)


if __name__ == "__main__":
    with exit_on_user_error():
        main()

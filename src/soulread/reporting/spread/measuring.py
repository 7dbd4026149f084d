"""The spread of each trained figure over revisions that differ only in their seed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from soulread.reporting.diff.coverage import leave_out, listed, outdated_stages
from soulread.reporting.diff.groups import seeds_of
from soulread.reporting.diff.revisions import Revision
from soulread.reporting.results.measures import Measure, all_measures, games_in
from soulread.reporting.spread.files import FigureKey, Runs, Spread


def _sections(params: dict[str, Any], names: set[str]) -> dict[str, Any]:
    return {name: section for name, section in params.items() if name in names}


def measure_spreads(revisions: Sequence[Revision]) -> tuple[list[tuple[Measure, str, Spread]], list[str]]:
    """The spreads, and warnings of what was left out. They hold for the params of the first revision."""
    seeds, warnings = seeds_of(revisions), []
    for revision in revisions:
        if outdated := leave_out([revision], outdated_stages(revision)):
            warnings.append(f"{revision.side.name} did not run {listed(outdated)} with its own params.")
    first, declared = revisions[0], {k: v for each in reversed(revisions) for k, v in each.declared.items()}
    games = games_in([file for revision in revisions for file in revision.report_files], declared)

    found, sections, alone = [], defaultdict[str, set[str]](set), 0
    for measure in all_measures(declared, {game: game for game in games}):
        values = defaultdict[str, dict[int, float]](dict)
        for seed, revision in zip(seeds, revisions, strict=True):
            for name, figure in revision.figures(measure).items():
                if not (trained := first.training.of(measure, figure)):
                    continue
                if key := first.training.difference(revision.training, trained.keys):
                    warnings.append(
                        f"{revision.side.name} differs from {first.side.name} in {key}, "
                        "so its figures that depend on that are left out."
                    )
                    continue
                values[name][seed] = figure.estimate.value
                sections[FigureKey.of(measure, name).folder] |= {key[0] for key in trained.keys}
        found += [(measure, name, by_seed) for name, by_seed in values.items() if len(by_seed) > 1]
        alone += sum(len(by_seed) == 1 for by_seed in values.values())
    if alone:
        warnings.append(f"Trained figures with one seed alone have no spread: {alone:,} of them.")

    commits = {seed: revision.side.commit for seed, revision in zip(seeds, revisions, strict=True)}
    runs = {f: Runs(commits=commits, params=_sections(first.params, names)) for f, names in sections.items()}
    spreads = []
    for measure, name, by_seed in found:
        figure_key = FigureKey.of(measure, name)
        spread = Spread(figure_key, tuple(by_seed), tuple(by_seed.values()), runs[figure_key.folder])
        spreads.append((measure, name, spread))
    return spreads, list(dict.fromkeys(warnings))

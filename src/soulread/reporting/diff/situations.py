"""Where a tabulated agent now plays differently, and what each difference is worth."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from soulread.formats.policy_file import read_policy
from soulread.games.game import Game, game_of
from soulread.games.sequence_form import SEATS, Floats, Policy, SequenceForm, fill_payoffs, realization_plan
from soulread.opponents.population import Population, read_population
from soulread.reporting.diff.changes import SituationChange
from soulread.reporting.diff.revisions import Revision

DECIMALS = 6  # Probabilities that agree this far are the same.
Chances = tuple[tuple[str, float], ...]


def _gains(form: SequenceForm, old: Policy, new: Policy, opponent: Policy) -> Floats:
    """What each situation adds by switching to `new`, if `new` leads up to it and `old` plays on from it."""
    gains, values = np.zeros(form.parent.size), np.empty_like(old)
    reach, opponent_plan = realization_plan(form, new)[form.parent], realization_plan(form, opponent)
    for seat in SEATS:
        fill_payoffs(form, opponent_plan, seat, values)
        for infoset in reversed(range(form.seat_start[seat], form.seat_start[seat + 1])):
            actions = slice(form.action_start[infoset], form.action_start[infoset + 1])
            gains[infoset] = reach[infoset] * (new[actions] - old[actions]) @ values[actions]
            values[form.parent[infoset]] += old[actions] @ values[actions]
    return gains / len(SEATS)


def chips_by_situation(form: SequenceForm, before: Policy, after: Policy, opponent: Policy) -> Floats:
    """Each information set's share of the change in chips a hand, over both seats. The shares add up to it.

    This is the performance difference lemma, averaged over both directions so that neither policy is
    favoured where one change leads to another.
    """
    return (_gains(form, before, after, opponent) - _gains(form, after, before, opponent)) / 2


def _chances(game: Game, policy: Policy, infoset: int) -> Chances:
    chances = policy[game.sequences(infoset)].round(DECIMALS).tolist()
    return tuple((a, p) for a, p in zip(game.situations[infoset].legal, chances, strict=True) if p > 0)


def _agent_changes(
    population: Population, agent: str, tables: dict[str, list[Policy]]
) -> Iterator[SituationChange]:
    """`tables` holds, for each style, what the agent played before and after when told that style."""
    game = population.game
    worth: dict[tuple[int, Chances, Chances], dict[str, float]] = defaultdict(dict)
    for style, (before, after) in tables.items():
        weights = population.weights * [opponent.style == style for opponent in population.opponents]
        shares = weights.sum() * chips_by_situation(game.form, before, after, population.blend(weights))
        for infoset, chips in enumerate(shares.tolist()):
            old, new = _chances(game, before, infoset), _chances(game, after, infoset)
            if old != new:
                worth[infoset, old, new][style] = chips
    for (infoset, old, new), by_style in worth.items():
        situation, told = game.situations[infoset], [] if len(by_style) == len(tables) else list(by_style)
        chips = sum(by_style.values())
        yield SituationChange(
            game.name, agent, told, situation.key, situation.seat, dict(old), dict(new), chips
        )


def _game_changes(
    game: Game, revisions: tuple[Revision, Revision], folders: list[Path], opponents: Path
) -> Iterator[SituationChange]:
    def table(revision: Revision, file: Path) -> Policy:
        with revision.reading():
            return game.without_suits(read_policy(file, game))

    with revisions[1].reading():
        population = read_population(opponents, game).suitless
    for agent in sorted(folder.name for folder in folders[1].iterdir()):
        pairs = {style: [f / agent / f"{style}.json" for f in folders] for style in population.styles}
        pairs = {style: pair for style, pair in pairs.items() if all(file.is_file() for file in pair)}
        if any(old.read_bytes() != new.read_bytes() for old, new in pairs.values()):
            tables = {style: list(map(table, revisions, pair)) for style, pair in pairs.items()}
            yield from _agent_changes(population, agent, tables)


def situation_changes(before: Revision, after: Revision) -> tuple[list[SituationChange], list[str]]:
    """The changes, and a warning for each game whose tables differ but are not at hand."""
    changes: list[SituationChange] = []
    warnings = []
    for game in after.games:
        tables, opponents = f"models/{game}/tables", f"data/{game}/opponents"
        hashes = {revision.outputs.get(tables, {}).get("md5") for revision in (before, after)}
        if None in hashes or len(hashes) == 1:
            continue
        spec = after.spec(game)
        if spec.game_string != before.spec(game).game_string:
            warnings.append(f"The situations of {spec.title} are not compared, because the game has changed.")
            continue
        needed = [(before, tables), (after, tables), (after, opponents)]
        folders = [folder for revision, output in needed if (folder := revision.restore(output))]
        if len(folders) == len(needed):
            changes += _game_changes(game_of(spec), (before, after), folders[:2], folders[2])
        else:
            missing = next(f"{output} of {r.side.name}" for r, output in needed if not r.files(output))
            warnings.append(
                f"The situations of {spec.title} are not compared, because {missing} is not on this "
                "machine. `dvc pull --all-commits` or `dvc exp pull` brings it from a DVC remote."
            )
    return sorted(changes, key=lambda change: -abs(change.chips_per_hand)), warnings

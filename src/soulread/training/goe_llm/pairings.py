"""Turn a mixture's matchups into who plays whom, and hold them to the Mixture-of-Best-Responses principle."""

from collections import defaultdict
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np
import pandas as pd

from soulread.core.errors import SoulreadError
from soulread.games.exact import best_response_chips, by_seat, mix, seat_averaged_chips
from soulread.games.sequence_form import SEATS, Floats, Policy
from soulread.opponents.counter_graph import counter_graph, describe_cycle, find_cycles
from soulread.opponents.population import COUNTER, Population
from soulread.opponents.reads import Read
from soulread.training.goe_llm.config import MatchupConfig, MixtureConfig


@dataclass(frozen=True, eq=False)
class Pairing:
    """One labelling strategy, the opponents that it meets, and what its prompts say of them."""

    matchup: str
    labeller: str
    policy: Policy
    read: Read
    opponents: Floats  # [the labeller's seat, opponent]: the chance of meeting each.
    share: float  # Of the mixture's rows.


def pair_up(
    population: Population, config: MixtureConfig, calibration: pd.DataFrame, tolerance: float
) -> list[Pairing]:
    """`calibration` counts the profiler's reads by seat, style, confidence and true opponent."""
    matchups = config.matchups_for(population.styles)
    total = sum(matchup.size for matchup in matchups)
    # A generated matchup best-responds to a style as a whole, and may lose to the mildest of its members.
    slack = tolerance if config.matchups else np.inf
    pairings = [_pairing(population, matchup, matchup.size / total, slack) for matchup in matchups]
    if config.read != "uncertain":
        return pairings
    # A style that is left out of the matchups must not come back in through the profiler's mistakes.
    trained_on = np.any([pairing.opponents[0] > 0 for pairing in pairings], axis=0)
    return [part for p in pairings for part in _by_confidence(population, p, calibration, trained_on)]


def _pairing(population: Population, matchup: MatchupConfig, share: float, tolerance: float) -> Pairing:
    form = population.game.form
    agent, opponent = matchup.agent, matchup.opponent
    if matchup.label_winner and seat_averaged_chips(form, *map(population.policy, (agent, opponent))) < 0:
        agent, opponent = opponent, agent
    policy, members = population.policy(agent), population.members(opponent)
    for member in members:
        chips = seat_averaged_chips(form, policy, member.policy)
        best = sum(best_response_chips(form, member.policy, seat) for seat in SEATS) / 2
        if chips <= tolerance and chips < best - tolerance:
            raise SoulreadError(
                f"{agent} cannot label hands against {member.name}: it neither counters nor best-responds to "
                f"it, earning {chips:.4f} chips a hand over both seats where {best:.4f} is possible."
            )
    weights = np.array([candidate in members for candidate in population.opponents]) / len(members)
    return Pairing(
        f"{agent} vs {opponent}", agent, policy, Read(members[0].style), np.tile(weights, (2, 1)), share
    )


def _by_confidence(
    population: Population, sure: Pairing, calibration: pd.DataFrame, trained_on: np.ndarray
) -> list[Pairing]:
    """A doubtful read is labelled with the best response to the opponents that really lie behind it.

    Half of the rows follow how often the profiler gives each confidence; the other half are sure.
    """
    names = [opponent.name for opponent in population.opponents]
    reads = calibration[calibration["style"] == sure.read.style]
    parts = []
    for confidence, windows in reads[reads["confidence"] != "sure"].groupby("confidence"):
        counts = windows.pivot_table("windows", "seat", "opponent", "sum").reindex(index=SEATS, columns=names)
        weights = counts.fillna(0).to_numpy() * trained_on + sure.opponents
        weights /= weights.sum(axis=1, keepdims=True)
        policy = by_seat(
            population.game.form, *(population.counter(population.blend(row)) for row in weights)
        )
        share = sure.share * (windows["windows"].sum() + 1) / (reads["windows"].sum() + 2) / 2
        read = Read(sure.read.style, confidence)
        parts.append(
            Pairing(sure.matchup, f"{COUNTER}{confidence}-{read.style}", policy, read, weights, share)
        )
    return [replace(sure, share=sure.share - sum(part.share for part in parts)), *parts]


def labels_by_read(
    population: Population, pairings: list[Pairing], config: MixtureConfig
) -> dict[Read, Policy]:
    """What a model would play if it had learned its mixture perfectly: the labellers behind each read."""
    behind: dict[Read, list[Pairing]] = defaultdict(list)
    for pairing in pairings:
        behind[Read("") if config.read == "none" else pairing.read].append(pairing)
    form = population.game.form
    return {
        read: mix(form, [p.policy for p in each], np.array([p.share for p in each]))
        for read, each in behind.items()
    }


def matchup_shares(pairings: list[Pairing]) -> dict[str, float]:
    shares: dict[str, float] = defaultdict(float)
    for pairing in pairings:
        shares[pairing.matchup] += pairing.share
    return {matchup: round(share, 9) for matchup, share in shares.items()}


def check_cycles(
    population: Population, pairings: list[Pairing], tolerance: float, allow_cycles: bool
) -> list[list[str]]:
    """The cycles among the labelling strategies. Unless they are allowed, the shortest is an error."""
    graph = counter_graph(population.game.form, {p.labeller: p.policy for p in pairings}, tolerance)
    cycles = find_cycles(graph)
    if cycles and not allow_cycles:
        raise SoulreadError(
            f"The mixture's agent strategies form a cycle: {describe_cycle(graph, cycles[0])} chips a hand. "
            "Drop one of them, or set allow_cycles."
        )
    return cycles


def matchup_graph(population: Population, pairings: list[Pairing], tolerance: float) -> nx.DiGraph:
    """The counter graph of the matchups' own labellers, and each one's edge to the style that it meets."""
    form = population.game.form
    sure = [pairing for pairing in pairings if pairing.read.confidence == "sure"]
    graph = counter_graph(form, {pairing.labeller: pairing.policy for pairing in sure}, tolerance)
    for pairing in sure:
        opponent = population.blend(pairing.opponents[0])
        if pairing.read.style != pairing.labeller:
            pair = {pairing.labeller: pairing.policy, pairing.read.style: opponent}
            graph.update(counter_graph(form, pair, tolerance))
    return graph

"""An agent at a table whose betting may leave its tree: what it is asked, and what it is told."""

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.holdem.engine import CALL, action_totals, sample_actions
from soulread.holdem.hands import Hands
from soulread.holdem.reads import update_reads
from soulread.holdem.results import results_for
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.translation import is_in_step, real_totals, translate
from soulread.holdem.view import Agent, View


def own_rules(agent: object) -> Rules | None:
    """The rules that an agent was made for. None if it plays under any."""
    rules = getattr(agent, "rules", None)
    return rules if rules is not None and isinstance(rules, Rules) else None


def shared_rules(*agents: Agent, wanted: Rules | None = None) -> Rules:
    """The rules for one or two agents: `wanted`, or else their own. Only the chip unit may differ."""
    owners = ("the first agent", "the second agent") if len(agents) > 1 else ("the agent",)
    known = {owner: rules for owner, agent in zip(owners, agents, strict=True) if (rules := own_rules(agent))}
    table = wanted or max(known.values(), key=lambda rules: rules.big_blind, default=DEFAULT_RULES)
    if all(rules.same_stakes(table) and rules.bet_sizes == table.bet_sizes for rules in known.values()):
        return table
    claims = [f"{owner} was made for {rules}" for owner, rules in known.items()]
    told = "; ".join([f"the match has {wanted}"] * bool(wanted) + claims)
    raise SoulreadError(f"The rules differ: {told}.")


def names_its_bets(agent: Agent) -> bool:
    return getattr(agent, "any_size", False) is True and callable(getattr(agent, "bets", None))


def leaves_tree(agent: Agent, table: Rules) -> bool:
    """Whether the agent may bet a size that is none of the table's."""
    return names_its_bets(agent) or own_rules(agent) not in (None, table)


def tree_of(agent: Agent, table: Rules) -> Rules | None:
    """The rules whose tree an agent is shown. None if it is shown the real betting."""
    return None if getattr(agent, "any_size", False) is True else own_rules(agent) or table


def options(agent: Agent, tree: Rules | None, view: View, imagine: bool = False) -> tuple[np.ndarray, ...]:
    """The real bets that the agent chooses from, and its chances of each. Both are [rows, actions]."""
    ask = getattr(agent, "imagine", agent.probabilities) if imagine else agent.probabilities
    if tree is None:
        return action_totals(view.betting), np.asarray(ask(view), np.float32)
    translated = translate(view.betting, view.betting["seat"], view.seed, tree)
    totals, asked = real_totals(translated, view.betting), is_in_step(translated, view.betting)
    chances = np.zeros(totals.shape, np.float32)
    chances[~asked, CALL] = 1
    if asked.any():
        chances[asked] = ask(view._replace(betting=translated).take(np.flatnonzero(asked)))
    return totals, chances


def choose_bets(agent: Agent, tree: Rules | None, view: View, rng: np.random.Generator) -> np.ndarray:
    """The agent's answer to real betting, as `engine.bet` takes it."""
    if names_its_bets(agent):
        return np.asarray(agent.bets(view), np.int64)  # type: ignore[attr-defined]
    totals, chances = options(agent, tree, view)
    return totals[np.arange(len(totals)), sample_actions(chances, rng.random(len(totals)))]


def tell_hands(
    agent: Agent,
    tree: Rules | None,
    side: Hands,
    seeds: np.ndarray,
    reads: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """Update the agent's `reads` and its memory. It sees the betting on its tree, but the real chips."""
    is_reader, remembers = getattr(agent, "reads", True), hasattr(agent, "observe_hands")
    seen = side
    if tree is not None and (is_reader or remembers):
        seen = side._replace(betting=translate(side.betting, side.seat, seeds, tree))
    if is_reader:
        update_reads(reads, seen.swapped(), rng)
    if hasattr(agent, "observe_hands"):
        results, big_blind = results_for(side), int(side.betting["big_blind"][0])
        if tree is not None:
            chips = (
                results.chips if tree.big_blind == big_blind else results.chips * tree.big_blind / big_blind
            )
            results = results._replace(betting=seen.betting, chips=chips)
        agent.observe_hands(results)

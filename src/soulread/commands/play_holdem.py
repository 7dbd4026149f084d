"""`soulread play holdem`: the person sits at the table as one more agent."""

from contextlib import suppress
from typing import Any, cast

import numpy as np

from soulread.agents.holdem.loading import load_agent, say_origins
from soulread.agents.holdem.tables.adaptive import Adaptive
from soulread.commands.person import LEAVING, Person
from soulread.core.files import StrPath, check_writable, new_log
from soulread.core.seeds import generator
from soulread.formats.hand_histories.export import HandWriter
from soulread.holdem.engine import CALL, action_totals
from soulread.holdem.hands import Hands
from soulread.holdem.players import shared_rules
from soulread.holdem.reads import SHOWN, SITTING, SPOTS, update_reads
from soulread.holdem.rules import Rules
from soulread.holdem.typed_bets import typed_total
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import Agent, View
from soulread.holdem.wording import action_name, before_street, tell_betting, tell_cards, tell_decision


class _Seated:
    reads, any_size = False, True

    def __init__(self, person: Person) -> None:
        self._person = person

    def bets(self, view: View) -> np.ndarray:
        hand, totals, options = view.betting[0], action_totals(view.betting)[0].tolist(), {}
        before = before_street(hand, hand["street"])
        to = "to " * int(view.call_total[0] > before)
        for action in np.flatnonzero(view.legal[0]).tolist():
            amount = f" ({to}{totals[action] - before})" if action > CALL else ""
            options[action_name(action, int(view.to_call[0]), view.rules.actions) + amount] = totals[action]
        self._person.say(tell_decision(hand, view.hole[0], view.board[0]))
        chosen = self._person.choose(list(options), lambda typed: typed_total(typed, hand))
        return np.array([options.get(chosen, chosen)])


def _read(reads: np.ndarray, rules: Rules) -> dict[str, str]:
    """What the agent has counted: the person's commonest action in each spot."""
    return {
        spot: f"{rules.actions[row.argmax()]} {row.max():.0f} of {row.sum():.0f}"
        for spot, row in zip(SPOTS, reads[:-SHOWN].reshape(len(SPOTS), -1), strict=True)
        if row.any()
    }


def _tell_read(agent: Agent, env: VectorEnv, played: Hands, person: Person) -> dict[str, Any]:
    """Say what the agent makes of the person, or else what an onlooker would, and return that."""
    if isinstance(agent, Adaptive):
        person.say(f"Its read of you: {agent.describe(0)}.")
        chances = zip(agent.repertoire.types, agent.posterior[0].tolist(), strict=True)
        return dict(sorted(chances, key=lambda pair: -pair[1]))
    label = "Its read of you"
    if not getattr(agent, "reads", True):
        update_reads(env.reads[1], played, env.rng)
        label = "It ignores your style. " * (not hasattr(agent, "observe_hands")) + "An onlooker's read"
    if read := _read(env.reads[1][0], env.rules):
        person.say(f"{label}: {'; '.join(f'{spot}, {habit}' for spot, habit in read.items())}.")
    return read


def play_holdem(
    agent: StrPath | Agent, person: Person, hands: int | None, seed: int, log: StrPath | None
) -> dict[str, Any]:
    check_writable(log, inputs=[agent], new=True)
    opponent = load_agent(agent)
    rules = shared_rules(opponent)
    say_origins([agent], rules)
    env, you = VectorEnv(1, generator(seed, "play"), rules), cast(Agent, _Seated(person))
    chips, read = 0, dict[str, Any]()
    person.say(
        f"Heads-up no-limit hold'em, with blinds of {rules.small_blind}/{rules.big_blind} "
        f"and {rules.stack} chips each hand.\nType an action, the start of one, or quit. "
        "Or bet any size: 12, raise to 12, 3bb, 75% or 2/3 pot."
    )
    with new_log(log) as file, suppress(*LEAVING):
        writer = HandWriter(file, "you", "agent")
        while writer.written != hands:
            if writer.written % SITTING == 0:
                env.forget(np.array([0]))
            person.say(f"\nHand {writer.written + 1}. You have the {('button', 'big blind')[env.seat[0]]}.")
            played = env.play(you, opponent)
            writer(played)
            chips += (won := int(played.chips()[0]))
            shown = f"They show {tell_cards(played.swapped().hole[0], played.board[0])}. "
            story = tell_betting(played.betting[0], played.seat[0]) + shown * bool(played.showdown[0])
            person.say(f"{story}{won:+} for you, {chips:+} in all.")
            read = _tell_read(opponent, env, played, person)
    return {"hands": writer.written, "net_chips": chips, "read": read, "seed": seed}

"""`soulread play holdem`: the person sits at the table as one more agent."""

from contextlib import suppress
from typing import Any

import numpy as np

from soulread.agents.holdem.loading import load_agent
from soulread.commands.person import LEAVING, Person
from soulread.core.files import StrPath, check_writable, new_log
from soulread.core.seeds import generator
from soulread.formats.hand_histories.export import HandWriter
from soulread.holdem.engine import ACTIONS, BIG_BLIND, CALL, SMALL_BLIND, STACK, raise_to
from soulread.holdem.reads import COUNTS, SITTING, SPOTS, update_reads
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import Agent, View
from soulread.holdem.wording import action_name, tell_betting, tell_cards, tell_decision


class _Seated:
    reads = False

    def __init__(self, person: Person) -> None:
        self._person = person

    def probabilities(self, view: View) -> np.ndarray:
        hand, to_call, options = view.betting[0], int(view.to_call[0]), {}
        for action in np.flatnonzero(view.legal[0]).tolist():
            total = raise_to(int(hand["committed"].max()), action, STACK)
            added = f" ({total - hand['committed'][hand['seat']]})" if action > CALL else ""
            options[action_name(action, to_call) + added] = action
        self._person.say(tell_decision(hand, view.hole[0], view.board[0]))
        return np.eye(len(ACTIONS))[[options[self._person.choose(list(options))]]]


def _read(reads: np.ndarray) -> dict[str, str]:
    """What the agent has counted: the person's commonest action in each spot."""
    counts = reads[:COUNTS].reshape(len(SPOTS), len(ACTIONS))
    return {
        spot: f"{ACTIONS[row.argmax()]} {row.max():.0f} of {row.sum():.0f}"
        for spot, row in zip(SPOTS, counts, strict=True)
        if row.any()
    }


def play_holdem(
    agent: StrPath | Agent, person: Person, hands: int | None, seed: int, log: StrPath | None
) -> dict[str, Any]:
    check_writable(log, inputs=[agent], new=True)
    opponent, env = load_agent(agent), VectorEnv(1, generator(seed, "play"))
    chips, read, is_reader = 0, {}, getattr(opponent, "reads", True)
    person.say(
        f"Heads-up no-limit hold'em, with blinds of {SMALL_BLIND}/{BIG_BLIND} and {STACK} chips each hand.\n"
        "Type an action, the start of one, or quit."
    )
    with new_log(log) as file, suppress(*LEAVING):
        writer = HandWriter(file, "you", "agent")
        while writer.written != hands:
            if writer.written % SITTING == 0:
                env.forget(np.array([0]))
            person.say(f"\nHand {writer.written + 1}. You have the {('button', 'big blind')[env.seat[0]]}.")
            played = env.play(_Seated(person), opponent)
            writer(played)
            chips += (won := int(played.chips()[0]))
            shown = f"They show {tell_cards(played.swapped().hole[0], played.board[0])}. "
            story = tell_betting(played.betting[0], played.seat[0]) + shown * bool(played.showdown[0])
            person.say(f"{story}{won:+} for you, {chips:+} in all.")
            if not is_reader:
                update_reads(env.reads[1], played, env.rng)
            if read := _read(env.reads[1][0]):
                label = "Its read of you" if is_reader else "It ignores your style. An onlooker's read"
                person.say(f"{label}: {'; '.join(f'{spot}, {habit}' for spot, habit in read.items())}.")
    return {"hands": writer.written, "net_chips": chips, "read": read, "seed": seed}

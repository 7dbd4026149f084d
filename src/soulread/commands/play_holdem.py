"""`soulread play holdem`: the person sits at the table as one more agent."""

from contextlib import suppress
from typing import Any

import numpy as np

from soulread.agents.holdem.loading import load_agent
from soulread.commands.person import LEAVING, Person
from soulread.core.files import StrPath, check_writable, new_log
from soulread.core.seeds import generator
from soulread.formats.hand_histories.export import HandWriter
from soulread.holdem.cards import card_names
from soulread.holdem.engine import ACTIONS, ALL_IN, BIG_BLIND, CALL, SMALL_BLIND, STACK, raise_to
from soulread.holdem.reads import COUNTS, SITTING, SPOTS, update_reads
from soulread.holdem.tables import Tables
from soulread.holdem.view import Agent, View

STREETS = ("Before the flop", "Flop", "Turn", "River")


def _word(action: int, to_call: int) -> str:
    return ACTIONS[action] if action != CALL else "call" if to_call else "check"


def _story(hand: np.void, seat: int) -> str:
    streets: dict[str, list[str]] = {}
    for turn in range(hand["turn"]):
        action = int(hand["turn_action"][turn])
        is_first_bet = hand["turn_street"][turn] and not hand["turn_to_call"][turn]
        verb = "go " if action == ALL_IN else "" if action <= CALL else "bet " if is_first_bet else "raise "
        who = "you" if hand["turn_seat"][turn] == seat else "they"
        told = f"{who} {verb}{_word(action, hand['turn_to_call'][turn])}"
        streets.setdefault(STREETS[hand["turn_street"][turn]], []).append(told)
    return "".join(f"{street}: {', '.join(told)}. " for street, told in streets.items())


def _board(cards: np.ndarray) -> str:
    return f" on {names}" if (names := card_names(cards.tolist())) else ""


class _Seated:
    reads = False

    def __init__(self, person: Person) -> None:
        self._person = person

    def probabilities(self, view: View) -> np.ndarray:
        hand, to_call, options = view.betting[0], int(view.to_call[0]), {}
        for action in np.flatnonzero(view.legal[0]).tolist():
            total = raise_to(int(hand["committed"].max()), action, STACK)
            added = f" ({total - hand['committed'][hand['seat']]})" if action > CALL else ""
            options[_word(action, to_call) + added] = action
        holding = card_names(view.hole[0].tolist()) + _board(view.board[0])
        self._person.say(
            f"{_story(hand, hand['seat'])}You hold {holding}. "
            f"The pot is {view.pot[0]}{f', and it is {to_call} to call' if to_call else ''}."
        )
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
    rival, tables = load_agent(agent), Tables(1, generator(seed, "play"))
    chips, read, is_reader = 0, {}, getattr(rival, "reads", True)
    person.say(
        f"Heads-up no-limit hold'em, with blinds of {SMALL_BLIND}/{BIG_BLIND} and {STACK} chips each hand.\n"
        "Type an action, the start of one, or quit."
    )
    with new_log(log) as file, suppress(*LEAVING):
        writer = HandWriter(file, "you", "agent")
        while writer.written != hands:
            if writer.written % SITTING == 0:
                tables.forget(np.array([0]))
            person.say(
                f"\nHand {writer.written + 1}. You have the {('button', 'big blind')[tables.seat[0]]}."
            )
            played = tables.play(_Seated(person), rival)
            writer(played)
            chips += (won := int(played.chips()[0]))
            shown = f"They show {card_names(played.swapped().hole[0].tolist())}{_board(played.board[0])}. "
            story = _story(played.betting[0], played.seat[0]) + shown * bool(played.showdown[0])
            person.say(f"{story}{won:+} for you, {chips:+} in all.")
            if not is_reader:
                update_reads(tables.reads[1], played, tables.rng)
            if read := _read(tables.reads[1][0]):
                label = "Its read of you" if is_reader else "It ignores your style. An onlooker's read"
                person.say(f"{label}: {'; '.join(f'{spot}, {habit}' for spot, habit in read.items())}.")
    return {"hands": writer.written, "net_chips": chips, "read": read, "seed": seed}

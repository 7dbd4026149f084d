"""`soulread play`: a person against an agent, in the terminal."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, TextIO

import numpy as np

from soulread.agents.budgeted import BudgetedAgent
from soulread.agents.fixed import Fixed
from soulread.agents.protocol import Agent
from soulread.agents.readers import Bayes, ProfiledTables, Window
from soulread.agents.registry import AgentLike, Registry
from soulread.arena.matches import play_hands
from soulread.commands.person import LEAVING, Person
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, check_writable, new_log
from soulread.core.seeds import generator
from soulread.formats.match_logs.dealer import state_line
from soulread.formats.situations import tell_betting
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Floats, Ints
from soulread.games.visible import decision_text, hand_features, seen_hand
from soulread.opponents.posterior import log_likelihoods, style_posterior

SHOWN_STYLES = 3


def play(
    game: str,
    agent: AgentLike | None = None,
    hands: int | None = None,
    seed: int | None = None,
    log: StrPath | None = None,
    listen: Callable[[str], str] = input,
    say: Callable[[str], Any] = print,
) -> dict[str, Any]:
    """Play against an agent, in alternating seats.

    Args:
        game: An OpenSpiel game string, a game of params.yaml, or `holdem`.
        agent: Any agent. By default `budgeted` in Kuhn and Leduc, and elsewhere `adaptive`.
        hands: By default play goes on until the person quits, which drops the unfinished hand.
        seed: Decides the cards. By default it is drawn at random.
        log: A new file for the hands of a poker game, which `scout` reads.
        listen: Asks the person a question, and returns the answer.
        say: Tells the person something.

    Returns:
        `hands`, the person's `net_chips`, the last `read` of their style, and the `seed`.

    Example:
        >>> play("kuhn_poker", "gto", hands=2, listen=lambda question: "c", say=lambda text: None)["hands"]
        2
    """
    if hands is not None and hands < 1:
        raise SoulreadError(f"--hands must be 1 or more, not {hands}.")
    check_writable(log, inputs=[agent], new=True)
    seed, human = secrets.randbits(32) if seed is None else seed, Person(listen, say)
    if game.strip().lower().replace("'", "") == "holdem":
        from soulread.commands.play_holdem import play_holdem

        return play_holdem("adaptive" if agent is None else agent, human, hands, seed, log)
    registry = Registry(game, hands=hands and (hands + 1) // 2)
    is_poker = registry.game.spec.is_poker
    if log is not None and not is_poker:
        raise SoulreadError("--log writes poker hands, so it needs Kuhn, Leduc or hold'em.")
    found = registry.find(("budgeted" if is_poker else "adaptive") if agent is None else agent).agent
    with new_log(log) as file:
        return _play(registry, found, human, hands, seed, file)


def _play(
    registry: Registry, agent: Agent, human: Person, hands: int | None, seed: int, log: TextIO
) -> dict[str, Any]:
    game, table = registry.game, registry.game.suitless
    players = [agent.start(seat, 1, generator(seed, "play", "agent", seat)) for seat in SEATS]
    draws = (generator(seed, "play", hand).random(1) for hand in count())
    matches = [play_hands(game, 1 - seat, _AtTheTable(game, human), players[seat], draws) for seat in SEATS]
    reads = [_Read(registry, agent, seat) for seat in SEATS]
    human.say(f"{table.spec.full_rules}\nType an action, the start of one, or quit.".strip())
    done, chips, read = 0, 0.0, dict[str, float]()
    with suppress(*LEAVING):
        while done != hands:
            person, seat = done % 2, 1 - done % 2
            human.say(f"\nHand {done + 1}. You act {('first', 'second')[person]}.")
            outcome = next(matches[seat])
            terminal, won = int(outcome.terminals[0]), float(outcome.chips[0]) + 0.0
            if table.spec.is_poker:
                hidden = [] if table.terminals[terminal].is_showdown else [seat]
                log.write(
                    state_line(
                        table, done, terminal, ("agent", "you") if person else ("you", "agent"), hidden
                    )
                )
            done, chips, read = done + 1, chips + won, reads[seat].after(outcome.terminals)
            human.say(f"{_told_hand(table, person, terminal)} {won:+g} for you, {chips:+g} in all.")
            likeliest = ", ".join(f"{style} {p:.0%}" for style, p in list(read.items())[:SHOWN_STYLES])
            bank = getattr(players[seat], "bank", None)
            savings = "" if bank is None else f" It has {bank[0]:.2f} chips to risk."
            human.say(f"{reads[seat].label} in this seat: {likeliest}.{savings}")
    return {
        "hands": done,
        "net_chips": int(chips) if chips.is_integer() else chips,
        "read": read,
        "seed": seed,
    }


class _AtTheTable:
    """The person, as a player."""

    def __init__(self, game: Game, human: Person) -> None:
        self._game, self._human = game, human

    def act(self, matches: Ints, infosets: Ints) -> Floats:
        situation: Any = self._game.situations[infosets[0]]
        if self._game.spec.is_poker:
            story = _sentence(tell_betting(situation.rounds, situation.board, situation.seat))
            self._human.say(f"You hold {situation.card}. {story}".strip())
        else:
            self._human.say(decision_text(self._game, infosets[0]))
        return (np.array([situation.legal]) == self._human.choose(situation.legal)).astype(float)

    def observe(self, hands: Ints, /) -> None:
        pass


class _Read:
    """The person's style, from the hands in which the agent had one seat."""

    def __init__(self, registry: Registry, agent: Agent, seat: int) -> None:
        known, length = registry.population.suitless, registry.trained.length
        if isinstance(agent, ProfiledTables):
            profiler, length = agent.profiler, agent.length
            evidence = profiler.evidence(seat, hand_features(known.game, seat))
            self._styles, self._chances = profiler.styles, lambda m: profiler.probabilities(seat, m)
        else:
            evidence = log_likelihoods(known, seat)
            self._styles, self._chances = known.styles, lambda m: style_posterior(known, m)
        self._window = Window(evidence, length, matches=1)
        onlooker = "It ignores your style. " * isinstance(agent, Fixed) + "An onlooker's read"
        self.label = (
            "Its read of you" if isinstance(agent, ProfiledTables | Bayes | BudgetedAgent) else onlooker
        )

    def after(self, terminals: Ints) -> dict[str, float]:
        self._window.observe(terminals)
        found = zip(self._styles, self._chances(self._window.memory)[0].tolist(), strict=True)
        return dict(sorted(found, key=lambda pair: -pair[1]))


def _told_hand(game: Game, person: int, terminal: int) -> str:
    if not game.spec.is_poker:
        return seen_hand(game, person, terminal).text
    hand: Any = game.terminals[terminal]
    shown = f" They show {hand.cards[1 - person]}." if hand.is_showdown else ""
    return _sentence(tell_betting(hand.rounds, hand.board, person)) + shown


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}." if text else ""

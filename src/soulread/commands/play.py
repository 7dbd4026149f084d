"""`soulread play`: a person against an agent, in the terminal."""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from soulread.agents.budgeted import Budgeted
from soulread.agents.contenders import Window
from soulread.agents.lineup import READERS, Lineup
from soulread.agents.policies import Policies, PolicyLike, is_named
from soulread.commands.person import LEAVING, Person
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, check_writable, write_text
from soulread.core.seeds import generator
from soulread.formats.match_logs.dealer import state_line
from soulread.formats.situations import tell_betting
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Floats
from soulread.games.visible import hand_features
from soulread.opponents.posterior import log_likelihoods, style_posterior

SHOWN_STYLES = 3


class _Read:
    """What the agent makes of the person, from the hands that it played in one seat."""

    def __init__(self, lineup: Lineup, seat: int, by_profiler: bool) -> None:
        population = lineup.population
        if by_profiler:
            evidence = lineup.profiler.evidence(seat, hand_features(population.game, seat))
            self._styles, self._chances = (
                lineup.profiler.styles,
                lambda m: lineup.profiler.probabilities(seat, m),
            )
        else:
            evidence = log_likelihoods(population, seat)
            self._styles, self._chances = population.styles, lambda m: style_posterior(population, m)
        self.window = Window(evidence, lineup.length, matches=1)

    def chances(self) -> dict[str, float]:
        found = zip(self._styles, self._chances(self.window.memory)[0].tolist(), strict=True)
        return dict(sorted(found, key=lambda pair: -pair[1]))


def play(
    game: str,
    agent: PolicyLike | None = None,
    hands: int | None = None,
    seed: int | None = None,
    log: StrPath | None = None,
    listen: Callable[[str], str] = input,
    say: Callable[[str], Any] = print,
) -> dict[str, Any]:
    """Play, in alternating seats, until `hands` are done or the person quits, which drops that hand."""
    if hands is not None and hands < 1:
        raise SoulreadError(f"--hands must be 1 or more, not {hands}.")
    check_writable(log)
    seed, human = secrets.randbits(32) if seed is None else seed, Person(listen, say)
    if game.strip().lower().replace("'", "") == "holdem":
        from soulread.commands.play_holdem import play_holdem

        return play_holdem("equity-bot" if agent is None else agent, human, hands, seed, log)
    agent = "budgeted" if agent is None else agent
    policies = Policies(game)
    lineup, table = Lineup(policies.population.suitless), policies.game.suitless
    named = {known.lower(): known for known in (*READERS, *lineup.language_models)}
    if name := named.get(os.fspath(agent).strip().lower() if is_named(agent) else "", ""):
        entrant = lineup.entrant(name)
    else:
        entrant = lineup.fixed(
            policies.game.without_suits(policies.find(agent, also=list(named.values())).policy)
        )
    by_profiler = name in lineup.language_models and lineup.tables(name).reads_opponent
    label = (
        "Its read of you" if by_profiler or name in READERS else "It ignores your style. An onlooker's read"
    )
    agents, reads = [entrant(seat, 1) for seat in SEATS], [_Read(lineup, seat, by_profiler) for seat in SEATS]

    say(f"{table.spec.full_rules}\nType an action, the start of one, or quit.")
    lines, chips, read = list[str](), 0, dict[str, float]()
    with suppress(*LEAVING):
        while len(lines) != hands:
            person = len(lines) % 2
            seat, rng = 1 - person, generator(seed, "play", len(lines))
            say(f"\nHand {len(lines) + 1}. You act {('first', 'second')[person]}.")
            number = _play_hand(table, agents[seat].plans()[0], person, rng, human)
            ending, won = table.terminals[number], int(table.form.payoff[number]) * (1 - 2 * person)
            hidden = [] if ending.is_showdown else [seat]
            lines.append(
                state_line(
                    table, len(lines), number, ("agent", "you") if person else ("you", "agent"), hidden
                )
            )
            chips += won
            for watcher in (agents[seat], reads[seat].window):
                watcher.observe(np.array([number]))
            story = _sentence(tell_betting(ending.rounds, ending.board, person))
            shown = "" if hidden else f" They show {ending.cards[seat]}."
            say(f"{story}{shown} {won:+} for you, {chips:+} in all.")
            read = reads[seat].chances()
            likeliest = ", ".join(
                f"{style} {chance:.0%}" for style, chance in list(read.items())[:SHOWN_STYLES]
            )
            savings = (
                f" It has {bank.bank[0]:.2f} chips to risk."
                if isinstance(bank := agents[seat], Budgeted)
                else ""
            )
            say(f"{label} in this seat: {likeliest}.{savings}")
    if log is not None and lines:
        write_text(log, "".join(lines))
    return {"hands": len(lines), "net_chips": chips, "read": read, "seed": seed}


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}." if text else ""


def _play_hand(
    game: Game,
    plan: Floats,
    person: int,
    rng: np.random.Generator,
    human: Person,
) -> int:
    """Deal every card at the start, then walk down to an ending."""
    shown_down = {
        (e.cards, e.board): p for e, p in zip(game.terminals, game.form.chance, strict=True) if e.is_showdown
    }
    chances = np.array(list(shown_down.values()))
    cards, board = list(shown_down)[rng.choice(chances.size, p=chances / chances.sum())]
    endings = {
        e.rounds: n for n, e in enumerate(game.terminals) if e.cards == cards and e.board in ("", board)
    }
    turns = {
        s.rounds: n
        for n, s in enumerate(game.situations)
        if s.card == cards[s.seat] and s.board in ("", board)
    }
    rounds: tuple[tuple[str, ...], ...] = ((),)
    while rounds not in endings:
        rounds = rounds if rounds in turns else (*rounds, ())
        situation = game.situations[turns[rounds]]
        if situation.seat == person:
            story = _sentence(tell_betting(rounds, situation.board, person))
            human.say(f"You hold {situation.card}. {story}".strip())
            action = human.choose(situation.legal)
        else:
            weights = plan[game.sequences(turns[rounds])]
            action = situation.legal[rng.choice(weights.size, p=weights / weights.sum())]
        rounds = (*rounds[:-1], (*rounds[-1], action))
    return endings[rounds]

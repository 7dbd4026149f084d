"""The functions behind `soulread holdem`. Each returns what its command prints as JSON."""

import secrets
import sys
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import Any

from threadpoolctl import threadpool_limits

from soulread.agents.holdem.loading import agent_name, load_agent, say_origins
from soulread.arena.holdem.matches import check_hands, play_match
from soulread.core.errors import SoulreadError, printable
from soulread.core.files import StrPath, check_writable, new_log, replacing
from soulread.core.params import validate
from soulread.formats.hand_histories.export import HandWriter
from soulread.holdem.cards import parse_deal
from soulread.holdem.players import own_rules, shared_rules
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.showdown import exact_equity
from soulread.holdem.view import Agent

MAX_EXPORTED_HANDS = 1_000_000  # About 350 MB.
DEALER_TIMEOUT = 120.0

RulesLike = Rules | Mapping[str, Any] | None


def _changed(base: Rules, given: RulesLike) -> Rules:
    if isinstance(given, Mapping):
        given = {**base.model_dump(), **given}
    return validate(Rules, base if given is None else given, "The rules")


def _seated(names: list[StrPath | Agent], given: RulesLike) -> tuple[list[Agent], Rules]:
    """The agents, and the rules that they share. A shipped agent comes in the version that fits."""
    hint = None
    with suppress(SoulreadError):  # The changes may make sense only beside an agent's own rules.
        hint = _changed(DEFAULT_RULES, given) if given else None
    agents = [load_agent(name, hint) for name in names]
    for place, name in enumerate(names):
        own, other = own_rules(agents[place]), own_rules(agents[place - 1])
        if not hint and own and other and not own.same_stakes(other):
            agents[place] = load_agent(name, other)
    rules = shared_rules(*agents)
    table = shared_rules(*agents, wanted=_changed(rules, given)) if given else rules
    say_origins(names, table)
    return agents, table


def equity(first: str, second: str, board: str = "") -> dict[str, float]:
    """The exact share of the pot that the first hand wins, as `{"equity": share}`.

    Args:
        first, second: Two cards each, such as `AhKd`.
        board: No cards, or three to five.

    Example:
        >>> round(equity("AhKd", "QsQc")["equity"], 6)
        0.428352
    """
    return {"equity": exact_equity(*parse_deal(first, second, board or ""))}


def match(
    first: StrPath | Agent,
    second: StrPath | Agent,
    hands: int,
    seed: int = 0,
    export: StrPath | None = None,
    rules: RulesLike = None,
    hide_cards: bool = False,
) -> dict[str, Any]:
    """Play two agents against each other. Two built-in agents play each deal from both seats.

    Args:
        first, second: A name, a trained agent's folder, `module:attr`, or your function or class.
        hands: An even number.
        seed: Fixes the deals and the play.
        export: A new `.phhs` file for every hand.
        rules: A `Rules`, or some of its fields such as `{"stack": 400}`. The rest are those that the agents
            were made for, or else the default ones. An agent that was made for others is refused.
        hide_cards: Export only the hole cards that were shown down.

    Returns:
        For the first agent: `mbb_per_hand`, its `ci95`, `win_rate` and `hands`.

    Example:
        >>> match("always-all-in", "always-fold", hands=100)["mbb_per_hand"]
        750.0
    """
    check_hands(hands)
    if export is not None and hands > MAX_EXPORTED_HANDS:
        raise SoulreadError(f"At most {MAX_EXPORTED_HANDS:,} hands can be exported, not {hands:,}.")
    check_writable(export, inputs=[first, second], new=True)
    if hide_cards and export is None:
        raise SoulreadError("--hide-cards changes what is exported, so it needs --export.")
    players, table = _seated([first, second], rules)
    one, other = (getattr(player, "agent", player) for player in players)
    if one is other and hasattr(one, "start_sittings"):
        raise SoulreadError(f"One {agent_name(first)} object cannot keep both sides apart. Give its class.")
    with threadpool_limits(1):
        if export is None:
            return play_match(players[0], players[1], hands, seed, rules=table)._asdict()
        with replacing(export) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
            writer = HandWriter(file, agent_name(first), agent_name(second), hide_cards)
            return play_match(players[0], players[1], hands, seed, watch=writer, rules=table)._asdict()


def acpc(
    host: str,
    port: int,
    agent: StrPath | Agent,
    seed: int | None = None,
    export: StrPath | None = None,
    rules: RulesLike = None,
    timeout: float = DEALER_TIMEOUT,
) -> dict[str, Any]:
    """Play a match of heads-up no-limit hold'em at an ACPC dealer, until the dealer ends it.

    Args:
        host, port: Where the dealer listens for this seat.
        agent: As for `match`. One that was made for other stakes plays by translation, after a warning.
        seed: Fixes the agent's own draws. By default it is drawn at random.
        export: A new `.phhs` file for the hands, as the agent saw them.
        rules: The dealer's, where they are not the competition's 20,000 chips at blinds of 50/100.
        timeout: Seconds to wait for each message.

    Returns:
        The agent's `hands`, `net_chips`, `mbb_per_hand`, its `ci95`, and the `seed`.

    Example:
        `acpc("127.0.0.1", 18791, "blueprint")`
    """
    from soulread.arena.holdem.acpc import play_at_dealer, rehearse
    from soulread.arena.holdem.dealer_connection import DealerConnection, check_address
    from soulread.formats.match_states import COMPETITION_RULES

    check_address(port, timeout)
    check_writable(export, inputs=[agent], new=True)
    table, seed = _changed(COMPETITION_RULES, rules), secrets.randbits(32) if seed is None else seed
    player = load_agent(agent, table)
    say_origins([agent], table)
    if (own := own_rules(player)) and not own.same_stakes(table):
        warning = (
            f"Warning: {agent_name(agent)} was made for {own.depth:g} big blinds ({own}), and the dealer "
            f"gives {table.depth:g}. It bets the same shares of the pot, and its all in is the whole stack."
        )
        print(printable(warning), file=sys.stderr)
    with threadpool_limits(1), new_log(export) as file:
        rehearse(player, table)
        watch = HandWriter(file, agent_name(agent), "opponent") if export else lambda _: None
        with closing(DealerConnection(host, port, timeout)) as dealer:
            return play_at_dealer(player, dealer, table, seed, watch) | {"seed": seed}


def exploit(
    agent: StrPath | Agent,
    lbr_hands: int | None = None,
    learner_hands: int | None = None,
    test_hands: int | None = None,
    seed: int = 0,
    rules: RulesLike = None,
) -> list[dict[str, Any]]:
    """Lower bounds on the agent's exploitability. Budgets default to the params in `holdem.exploit`.

    Args:
        agent: As for `match`.
        lbr_hands: Hands that each local best response plays.
        learner_hands: Hands that the best-response learner trains for.
        test_hands: Fresh hands that it then plays.
        seed: Fixes the deals and the play.
        rules: As for `match`.

    Returns:
        A row for each attacker: `attacker`, its `mbb_per_hand`, `ci95`, `hands` and `training_hands`.

    Example:
        `exploit("equity-bot", lbr_hands=1000, learner_hands=200_000, test_hands=10_000)`
    """
    from soulread.arena.holdem.config import ExploitConfig
    from soulread.core.params import param
    from soulread.training.ppo.bounds import lower_bounds

    for hands in (lbr_hands, learner_hands, test_hands):
        if hands is not None:
            check_hands(hands)
    config = param("holdem.exploit", ExploitConfig)
    budgets = {
        "lbr_hands": lbr_hands or config.lbr_hands,
        "lbr_interval": None if lbr_hands else config.lbr_interval,
        "learner": config.learner.model_copy(update={"hands": learner_hands or config.learner.hands}),
        "test_hands": test_hands or config.test_hands,
    }
    [target], table = _seated([agent], rules)
    return lower_bounds(target, config.model_copy(update=budgets), seed, rules=table)

"""The functions behind `soulread holdem`. Each returns what its command prints as JSON."""

from typing import Any

from threadpoolctl import threadpool_limits

from soulread.agents.holdem.loading import agent_name, load_agent
from soulread.arena.holdem.matches import check_hands, play_match
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, check_writable, replacing
from soulread.formats.hand_histories.export import HandWriter
from soulread.holdem.cards import parse_deal
from soulread.holdem.showdown import exact_equity
from soulread.holdem.view import Agent

MAX_EXPORTED_HANDS = 1_000_000  # About 350 MB.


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
    first: StrPath | Agent, second: StrPath | Agent, hands: int, seed: int = 0, export: StrPath | None = None
) -> dict[str, Any]:
    """Play two agents against each other. Two built-in agents play each deal from both seats.

    Args:
        first, second: A bot's name, a trained agent's folder, `module:attr`, or your function or class.
        hands: An even number.
        seed: Fixes the deals and the play.
        export: A new `.phhs` file for every hand.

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
    players = load_agent(first), load_agent(second)
    one, other = (getattr(player, "agent", None) for player in players)
    if one is other and hasattr(one, "start_sittings"):
        raise SoulreadError(f"One {agent_name(first)} object cannot keep both sides apart. Give its class.")
    with threadpool_limits(1):
        if export is None:
            return play_match(*players, hands, seed)._asdict()
        with replacing(export) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
            writer = HandWriter(file, agent_name(first), agent_name(second))
            return play_match(*players, hands, seed, watch=writer)._asdict()


def exploit(
    agent: StrPath | Agent,
    lbr_hands: int | None = None,
    learner_hands: int | None = None,
    test_hands: int | None = None,
    seed: int = 0,
) -> list[dict[str, Any]]:
    """Lower bounds on the agent's exploitability. Budgets default to the params in `holdem.exploit`.

    Args:
        agent: As for `match`.
        lbr_hands: Hands that each local best response plays.
        learner_hands: Hands that the best-response learner trains for.
        test_hands: Fresh hands that it then plays.
        seed: Fixes the deals and the play.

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
        "learner": config.learner.model_copy(update={"hands": learner_hands or config.learner.hands}),
        "test_hands": test_hands or config.test_hands,
    }
    return lower_bounds(load_agent(agent), config.model_copy(update=budgets), seed)

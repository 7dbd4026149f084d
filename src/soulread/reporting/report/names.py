"""What each agent and opponent is, in plain words."""

from typing import NamedTuple

from soulread.agents.registry import LOOKUP
from soulread.settings.schema import Settings
from soulread.training.goe_llm.config import TrainedAgentConfig


class About(NamedTuple):
    gloss: str  # Short enough for a picture.
    sentence: str  # It follows the name.


SMALL_GAMES = {
    "random": About("plays at random", "picks every action at random"),
    "gto": About("cannot be beaten", "plays an equilibrium, which no one can beat and which never adapts"),
    "best-equilibrium": About("", "is the equilibrium that earns most from the known opponents"),
    "best-blind": About("never adapts", "is the fixed strategy that earns most from the known opponents"),
    "simple-rule": About("", "bets only a king, and calls with a queen or king"),
    "lookup": About("", "names the opponent's style and plays a stored counter, with no language model"),
    "bayes": About("known types only", "infers which known opponent it faces, and counters that"),
    "budgeted": About("risks little", "reads as bayes does, but risks only a small budget and its winnings"),
    "adaptive": About("learns as it plays", "learns any opponent's strategy during the match"),
    "adaptive-safe": About(
        "risks only winnings", "learns as adaptive does, but risks only a small budget and its winnings"
    ),
    "best-response": About(
        "", "is given the opponent's strategy: the most that can be won, and no competitor"
    ),
}
HOLDEM = {
    "ppo": "is a network trained by PPO against a league of opponents",
    "paper": "is the actor-critic of the paper Bluffing with Precision",
    "blueprint": "is a fixed strategy near an equilibrium, found by CFR",
    "adaptive": "starts from a safe strategy, the blueprint, and leans to a counter as it reads its opponent",
}
BOTS = {
    "random": "picks every action at random",
    "always-call": "never bets or folds",
    "always-all-in": "bets its whole stack at once",
    "equity-bot": "raises strong hands, calls when the odds allow, and never bluffs",
}
ATTACKERS = {
    "local-best-response": "knows the agent's strategy, and looks one action ahead",
    "local-best-response-from-turn": "does the same on the last two streets only",
    "off-tree": "also tries bet sizes that the agent does not have",
    "learner": "is a network trained against the agent",
    "whole-sitting": "tries to mislead the agent's read, and then to profit",
    "true-best-response": "computes the best play against a table, and can attack nothing else",
}


def _trained_model(agent: TrainedAgentConfig, settings: Settings) -> About:
    recipe, mixture = settings.recipes[agent.recipe], settings.mixtures[agent.mixture]
    method = "fitted to examples" if recipe.supervised else "trained by reinforcement (GRPO)"
    if mixture.read == "tendencies":
        return About(
            "LLM told tendencies", f"is a language model that is told its opponent's tendencies, {method}"
        )
    if mixture.read == "none":
        return About(
            "LLM told nothing", f"is a language model that is told nothing of its opponent, {method}"
        )
    styles = len({matchup.opponent for matchup in mixture.matchups})
    sentence = (
        f"is a language model that is told its opponent's style, {method} against {styles} kinds of opponent"
    )
    return About(
        "LLM told a style", sentence + (": the GOE-LLM paper's method" if agent.name == "goe-llm" else "")
    )


def described(settings: Settings, game: str) -> dict[str, About]:
    """A name that is missing here is one of the user's own agents."""
    found = dict(SMALL_GAMES)
    for untuned in settings.untuned_agents.values():
        if untuned.game == game:
            found[untuned.name] = About("untrained LLM", "is a language model with no training for the game")
    for agent in settings.trained_agents.values():
        if agent.game == game:
            found[agent.name] = _trained_model(agent, settings)
            control = f"is the control for {agent.name}: the same reads, with a table in place of the model"
            found[agent.name + LOOKUP] = About("", control)
    return found


OWN = About("yours", "is an agent of this workspace's own")

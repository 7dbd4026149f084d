"""`soulread ask`: what an agent does in one situation."""

import os
from dataclasses import replace
from typing import Any

import pandas as pd

from soulread.agents.config import own_agents
from soulread.agents.fixed import Fixed
from soulread.agents.policies import PolicyLike, is_named
from soulread.agents.registry import Registry
from soulread.agents.seats import OneTable
from soulread.core.errors import SoulreadError, unknown
from soulread.core.install import explaining_missing_library
from soulread.core.packaged import say_origin
from soulread.core.params import param
from soulread.core.seeds import generator
from soulread.formats.situations import parse_situation
from soulread.games.game import Game
from soulread.games.naming import action_column
from soulread.games.specs import Situation
from soulread.training.goe_llm.config import LanguageModelConfig, styles_of
from soulread.training.goe_llm.prompts import messages
from soulread.training.goe_llm.tables import briefings, is_choice


def ask(
    game: str, situation: str, agent: PolicyLike, style: str | None = None, confidence: str = "sure"
) -> dict[str, Any]:
    """An agent's action probabilities. A language model also gives its prompt and its reply.

    Args:
        game: An OpenSpiel game string, or a game of params.yaml.
        situation: OpenSpiel's information state or, in poker, the cards and betting in words.
        agent: Any agent, or a model's folder, which is run now. One with memory answers for its first hand.
        style: What a language model is told of its opponent.
        confidence: `sure`, `likely` or `unsure`.

    Example:
        >>> ask("kuhn_poker", "K check bet", "gto")["probabilities"]
        {'call': 1.0, 'fold': 0.0}
    """
    registry = Registry(game)
    compiled, infoset = registry.game, parse_situation(registry.game, situation)
    asked, name = compiled.situations[infoset], os.fspath(agent).strip() if is_named(agent) else ""
    style, confidence = (style or "").strip().lower(), confidence.strip().lower()
    answer = {"situation": asked.key, "seat": asked.seat}
    if not is_choice(asked):
        return answer | {"probabilities": {asked.legal[0]: 1.0}, "note": "No other action is legal here."}
    indexes = (os.path.join(name, index) for index in ("config.json", "tuned.json"))  # noqa: PTH118
    if name and any(map(os.path.isfile, indexes)):  # Unlike pathlib, this never raises.
        with explaining_missing_library():
            table = _run_model(compiled, asked, name, style, confidence)
        return answer | _reply(compiled, asked, table, registry.trained.prompt)
    if model := _language_model(registry, name):
        source = registry.models[model]
        table = source.probabilities(model)
        table = _told(table[table["situation"] == asked.key], style, confidence)
        say_origin(model, source.tabulated[model])
        return answer | _reply(compiled, asked, table, source.prompt)
    found = registry.find(agent).agent
    if style:
        raise SoulreadError("Only a language model can be told a style. For a policy, try counter-STYLE.")
    if not isinstance(found, Fixed):
        chances = OneTable(compiled, asked.seat, found.start(asked.seat, 1, generator(0, "ask"))).chances(
            infoset
        )
        answer["note"] = "This agent has memory. This is its play in the first hand of a match."
    elif situation.strip() in compiled.infosets:
        chances = found.policy[compiled.sequences(infoset)]
    else:  # Unless OpenSpiel's name singles out the suits, they are pooled.
        chances = found.policy_in(compiled.suitless)[compiled.pooled][compiled.sequences(infoset)]
    return answer | {"probabilities": dict(zip(asked.legal, chances.tolist(), strict=True))}


def _language_model(registry: Registry, name: str) -> str | None:
    """The model of this name that is told a style or nothing, unless the user's own agent has the name."""
    taken = set(map(str.lower, own_agents(registry.game.name)))
    for model, source in registry.models.items():
        if model.lower() == name.lower() and model in source.language_models and model.lower() not in taken:
            return model
    return None


def _told(table: pd.DataFrame, style: str, confidence: str) -> pd.DataFrame:
    """The row for one read."""
    styles = list(table["style"].unique())
    if styles == [""] and style:
        raise SoulreadError("This agent is told nothing about its opponent. Leave out --style.")
    if styles != [""] and not style:
        raise SoulreadError(f"This agent is told its opponent's style. Give --style: {', '.join(styles)}.")
    for column, wanted in {"style": style, "confidence": confidence}.items():
        if not (is_chosen := table[column].str.lower() == wanted).any():
            raise unknown(column, wanted, table[column].unique())
        table = table[is_chosen]
    return table


def _run_model(game: Game, situation: Situation, folder: str, style: str, confidence: str) -> pd.DataFrame:
    from soulread.training.goe_llm.tabulate import tabulate_model

    styles = styles_of(game.name)
    possible = briefings(styles, "uncertain" if style else "none", ["sure", "likely", "unsure"])
    told = possible[_told(pd.DataFrame(possible), style, confidence).index[0]]
    alone = Game(replace(game.spec, actions=game.actions), game.form, game.infosets, (situation,))
    return tabulate_model(folder, alone, [told], param("llm", LanguageModelConfig))


def _reply(game: Game, situation: Situation, table: pd.DataFrame, form: Any) -> dict[str, Any]:
    """A table holds the reply up to its action, which is filled in with the likeliest.

    `form` is the `llm.prompt` that it was asked in.
    """
    row = table.iloc[0]
    chances = {action: float(row[action_column(action)]) for action in situation.legal}
    likeliest, reply = max(chances, key=chances.__getitem__), str(row["reply"])
    prompt = messages(game.spec, situation, row["description"], form)
    return {
        "probabilities": chances,
        "invalid": max(0.0, 1 - sum(chances.values())),
        "prompt": "\n".join(message["content"] for message in prompt),
        "reply": f"{reply}{likeliest}]" if reply.endswith("[") and chances[likeliest] > 0 else reply,
    }

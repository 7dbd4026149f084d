"""The tables of the GOE-LLM study."""

from collections.abc import Mapping, Sequence

import pandas as pd

from soulread.arena.config import YARDSTICKS
from soulread.arena.matrix import (
    NEW_OPPONENTS,
    NEW_WORDING,
    OTHER_PLAY,
    OWN_LOOKUP,
    SHUFFLED,
    STANDARD,
    TRUE_STYLE,
)
from soulread.core.stats import mean_ci95
from soulread.reporting.pages.blocks import with_interval
from soulread.reporting.report import published
from soulread.reporting.study.goe_runs import GameStudy, difference, estimate

PLUS = "goe-llm-plus"
PHASES = {PLUS: "Fit alone", f"{PLUS}-grpo": "GRPO alone", f"{PLUS}-both": "Fit, then GRPO"}
# Whether each agent's labellers form a cycle, and whether its prompts carry conflicting labels.
FACTORIAL = {"neither": (0, 0), "cycle-only": (1, 0), "conflict-only": (0, 1), "cycle-and-conflict": (1, 1)}
STABILITY = {
    "accuracy": ("Final accuracy", 3),
    "steps": ("Steps to converge", 0),
    "fall": ("Largest fall", 3),
    "peak_gradient": ("Peak gradient norm", 2),
}


def _chips(rows: pd.DataFrame) -> str:
    return with_interval(*estimate(rows)) if len(rows) else ""


def _by_agent(rows: dict[str, dict[str, str]]) -> pd.DataFrame:
    frame = pd.DataFrame(rows).T.rename(index="`{}`".format)
    return frame.loc[:, (frame != "").any()].rename_axis("Agent").reset_index()


def agents_table(study: GameStudy) -> pd.DataFrame:
    return _by_agent(
        {
            agent: {
                "Seat 0": _chips(study.chips(agent, seat="0")),
                "Seat 1": _chips(study.chips(agent, seat="1")),
                "Paper": " / ".join(f"{x:.3f}" for x in published.CHIPS[study.game].get(agent, ())),
                "Seen styles": _chips(study.against(agent, study.styles(seen=True))),
                "Unseen styles": _chips(study.against(agent, study.styles(seen=False))),
                "Own lookup": _chips(study.chips(agent, OWN_LOOKUP)),
                "Hands won": f"{study.chips(agent)['win_rate'].mean():.1%}",
            }
            for agent in study.agents
            if agent not in FACTORIAL
        }
    )


def play_table(studies: Mapping[str, GameStudy]) -> pd.DataFrame:
    """Each trained agent's chips in each game, for both ways of choosing its action."""
    agents = dict.fromkeys(agent for study in studies.values() for agent in study.mixtures)
    return _by_agent(
        {
            agent: {
                f"{title}, {play}": _chips(study.playing(agent, play))
                for title, study in studies.items()
                for play in OTHER_PLAY
            }
            for agent in agents
            if agent not in FACTORIAL
        }
    )


def phases_table(study: GameStudy) -> pd.DataFrame:
    """What GRPO adds to the supervised fit, paired by seed."""
    rows = {}
    for agent in (agent for agent in PHASES if agent in study.agents):
        recipe = study.recipe(agent)
        rows[agent] = {"Training": PHASES[agent]} | {
            title: f"{phase.steps * phase.prompts if phase else 0:,}"
            for title, phase in (("Prompts in the fit", recipe.supervised), ("Prompts in GRPO", recipe.grpo))
        }
        for play in OTHER_PLAY:
            chips = study.playing(agent, play)
            gain = difference(chips, study.playing(PLUS, play), "chips_per_hand")
            rows[agent][play.capitalize()] = _chips(chips)
            rows[agent][f"Gain, {play}"] = with_interval(*gain) if agent != PLUS else ""
    return _by_agent(rows)


def stability_table(study: GameStudy, agents: Sequence[str]) -> pd.DataFrame:
    rows = {}
    for agent in agents:
        mixture, runs = study.mixtures[agent], study.training(agent)
        rows[agent] = {
            "Cycle": "yes" if mixture["shortest_cycle"] else "no",
            "Conflicted rows": f"{mixture['conflicted_rows']:.0%}",
            "Best accuracy": f"{mixture['best_accuracy']:.3f}",
        } | {title: with_interval(*estimate(runs, key), digits) for key, (title, digits) in STABILITY.items()}
    return _by_agent(rows)


def effects_table(study: GameStudy) -> pd.DataFrame:
    """Each factor's effect: the mean of the two agents that have it, less that of the two without."""
    runs, rows = {agent: study.training(agent) for agent in FACTORIAL}, []
    for factor, name in enumerate(["A cycle", "Conflicting labels"]):
        signed = [runs[agent] * (levels[factor] - 0.5) for agent, levels in FACTORIAL.items()]
        effect = pd.concat(signed).groupby(level=0).sum()
        row, findings = {"Effect of": name}, []
        for measure, (title, digits) in STABILITY.items():
            mean, ci95 = mean_ci95(effect[measure])
            row[title] = with_interval(mean, ci95, digits)
            if abs(mean) > ci95:
                findings.append(f"{title.lower()} {'up' if mean > 0 else 'down'}")
        rows.append(row | {"Beyond the interval": ", ".join(findings) or "nothing"})
    return pd.DataFrame(rows)


def windows_table(study: GameStudy) -> pd.DataFrame:
    accuracy = (
        pd.read_csv(study.reports / study.game / "profiler" / "accuracy.csv").groupby("length").mean(True)
    )
    lengths, rows = study.settings.windows[study.game].lengths, []
    for length in sorted(lengths):
        condition = STANDARD if length == lengths[0] else f"k={length}"
        row = {"Hands read": length, "Profiler": f"{accuracy['accuracy'][length]:.1%}"}
        row["Bayes limit"] = f"{accuracy['bayes_limit'][length]:.1%}"
        rows.append(row | {f"`{a}`": _chips(study.chips(a, condition)) for a in ("goe-llm", PLUS, "bayes")})
    return pd.DataFrame(rows)


def _share(study: GameStudy, agent: str, condition: str, floor: str, ceiling: str) -> str:
    """How far `agent` gets in `condition`, from `floor` to `ceiling` in the standard one."""
    low, high = (study.chips(name)["chips_per_hand"].mean() for name in (floor, ceiling))
    rows = study.chips(agent, condition)
    if rows.empty or high <= low:
        return ""
    mean, ci95 = estimate(rows)
    return with_interval(100 * (mean - low) / (high - low), 100 * ci95 / (high - low), 0)


def plus_table(study: GameStudy) -> pd.DataFrame:
    conditions = {"Live": STANDARD, "True style": TRUE_STYLE, "Shuffled": SHUFFLED}
    conditions |= {"New opponents": NEW_OPPONENTS, "New wording": NEW_WORDING}
    return _by_agent(
        {
            agent: {title: _chips(study.chips(agent, condition)) for title, condition in conditions.items()}
            | {
                "Gain kept (%)": _share(study, agent, NEW_WORDING, "best-blind", agent),
                "Gap closed (%)": _share(study, agent, STANDARD, "gto", "best-response"),
            }
            for agent in study.agents
            if agent.startswith(PLUS) or agent in YARDSTICKS[1:]
        }
    )


def held_out_style_table(study: GameStudy, agent: str) -> pd.DataFrame:
    styles = study.styles(seen=False, agent=agent)
    title = f"Against {', '.join(styles)}"
    names = [agent, PLUS, "gto", "best-blind", "best-response"]
    return _by_agent({name: {title: _chips(study.against(name, styles))} for name in names})

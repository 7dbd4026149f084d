"""docs/goe-llm-study.md and its pictures, from the reports of the `study` preset."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from soulread.core.files import write_text
from soulread.reporting.pages.markdown import table
from soulread.reporting.report.games import PLAY
from soulread.reporting.report.pictures import draw_curves
from soulread.reporting.study import goe_tables
from soulread.reporting.study.commit import at_commit
from soulread.reporting.study.goe_claims import claims_table
from soulread.reporting.study.goe_runs import GameStudy
from soulread.settings.schema import Settings

MIXTURE_ABLATION = ("gto-llm", "goe-llm", "goe-llm-ntdc")


def has_run(reports: Path) -> bool:
    return all((reports / "kuhn_poker" / "curves" / f"{name}.csv").exists() for name in goe_tables.FACTORIAL)


def write_page(page: Path, reports: Path, settings: Settings) -> None:
    kuhn, leduc = (GameStudy(reports, game, settings) for game in ("kuhn_poker", "leduc_poker"))
    for name, agents in {"mixtures": MIXTURE_ABLATION, "cycles": goe_tables.FACTORIAL}.items():
        curves = {agent: kuhn.curves[agent] for agent in agents}
        draw_curves(page.parent / "pictures" / f"goe-llm-{name}.png", curves)
    environment = Environment(loader=PackageLoader(__package__, "."), undefined=StrictUndefined)
    environment.filters["table"] = table
    text = environment.get_template("goe.md.jinja").render(
        kuhn=kuhn,
        leduc=leduc,
        settings=settings,
        commit=at_commit(reports.parent),
        plays=dict.fromkeys(PLAY[settings.evaluation[study.game].play] for study in (kuhn, leduc)),
        tables=goe_tables,
        claims=claims_table,
        mixture_ablation=MIXTURE_ABLATION,
    )
    write_text(page, text + "\n")

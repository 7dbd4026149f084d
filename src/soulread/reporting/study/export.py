"""Write the tables of the `study` preset into docs/."""

from pathlib import Path

from soulread.core.errors import SoulreadError
from soulread.core.files import write_text
from soulread.core.params import current_workspace
from soulread.reporting.study import goe, holdem
from soulread.settings.schema import load_settings


def export_docs() -> list[Path]:
    """Write a page for each paper whose study has run, and return them."""
    workspace = current_workspace()
    reports, docs, pages = workspace / "reports", workspace / "docs", []
    if goe.has_run(reports):
        pages.append(docs / "goe-llm-study.md")
        goe.write_page(pages[-1], reports, load_settings())
    if holdem.finished_seeds(reports):
        pages.append(docs / "holdem-study.md")
        write_text(pages[-1], holdem.markdown(reports))
    if not pages:
        raise SoulreadError(f"{reports} holds no study. Run `soulread preset study` and `dvc repro` first.")
    return pages

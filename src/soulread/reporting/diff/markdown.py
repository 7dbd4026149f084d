"""A diff as Markdown, for a pull request or a Prefect artifact."""

from soulread.reporting.diff.changes import Diff
from soulread.reporting.diff.layout import TOP, parts, title
from soulread.reporting.pages.markdown import render_markdown


def render(diff: Diff, top: int | None = TOP) -> str:
    return render_markdown(title(diff), parts(diff, top))

"""The page of a diff of real size, in a browser."""

import shutil

import pandas as pd
import pytest

from soulread.core.params import template_root
from tests.pages.measuring import assert_readable, drawn_text

BADGE = """badge => {
    const box = badge.getBoundingClientRect();
    return [box.width > 60 && box.right <= innerWidth, getComputedStyle(badge).backgroundColor];
}"""


@pytest.mark.slow
def test_the_verdicts_can_be_read_on_a_phone(diff, git, workspace, offline_page):
    for folder in ("kuhn_poker/fights", "kuhn_poker/benchmark", "holdem"):
        shutil.copytree(template_root() / "reports" / folder, workspace / "reports" / folder)
    git("add", ".")
    git("commit", "-m", "More results")
    for file in workspace.glob("reports/**/*.csv"):
        rows = pd.read_csv(file, keep_default_na=False)
        for column, step in {"chips_per_hand": 0.2, "mbb_per_hand": 900}.items():
            if column in rows:
                rows[column] += step * (rows.index % 3 - 1)
        rows.to_csv(file, index=False)
    shutil.rmtree(workspace / ".dvc/cache")  # So that a warning names a command.
    with drawn_text() as sizes:
        diff("HEAD", "--out", "diff.html")
    page = offline_page(workspace / "diff.html")
    assert_readable(page, sizes)

    page.set_viewport_size({"width": 390, "height": 844})
    badges = [badge.evaluate(BADGE) for badge in page.locator("td >> text=REGRESSION").all()]
    assert len(badges) == diff("HEAD").out.count(", REGRESSION") > 3
    assert all(fits and colour != "rgba(0, 0, 0, 0)" for fits, colour in badges)
    assert page.locator("p code").count() and "regression" in page.locator("p.bad").inner_text()

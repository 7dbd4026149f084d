"""The report and the pages of `benchmark` and `scout`, as a reader meets them. tests/diff has the diff's."""

import shutil

import numpy as np
import pandas as pd
import pytest

import soulread
from soulread.core.params import template_root
from soulread.formats.match_logs.dealer import deal, log_lines
from soulread.reporting.pages.blocks import Explorer, Table
from soulread.reporting.pages.html import render_page
from soulread.reporting.report import explorer
from soulread.reporting.report.page import render_report
from soulread.settings.schema import load_settings
from tests.pages.measuring import assert_fits, assert_readable, drawn_text

pytestmark = pytest.mark.slow
REPORTS = template_root() / "reports"
MARKUP = '</script><img src=x onerror="document.title=1"> & <b>'


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Today's page of the committed results, and the sizes of its charts' text."""
    reports = shutil.copytree(REPORTS, tmp_path_factory.mktemp("workspace") / "reports")
    shutil.copy(template_root() / "params.yaml", reports.parent)
    shutil.copytree(template_root() / "populations", reports.parent / "populations")
    with drawn_text() as sizes:
        (reports / "index.html").write_text(render_report(reports, load_settings()), "utf-8")
    return reports / "index.html", sizes


def test_the_report(report, offline_page):
    page = offline_page(report[0])
    assert report[0].stat().st_size < 4e6
    assert_readable(page, report[1])

    page.set_viewport_size({"width": 390, "height": 844})
    summary = pd.read_csv(REPORTS / "kuhn_poker/benchmark/summary.csv", index_col="agent")
    best = summary["gap_held_out"].drop("best-response").idxmax()
    assert page.locator("dd code").first.inner_text() == best
    assert page.get_by_text("± is a 95% interval. It covers").evaluate("text => text.offsetTop") < 844
    assert page.locator("td.leader").first.inner_text().split()[0] == best
    # Every agent of the opening tables is explained, and has one colour wherever it is.
    notes = page.locator("table").first.locator("td:first-child small").all_inner_texts()
    assert len(notes) == len(summary) and not any("workspace's own" in note for note in notes)
    swatches = page.eval_on_selector_all(
        "td > .swatch, .legend svg",
        """all => all.map(each => [each.nextSibling.data,
            each.firstChild ? getComputedStyle(each.firstChild).stroke : each.style.backgroundColor])""",
    )
    colours = {
        agent: {c for name, c in swatches if name == agent} for agent in ("adaptive", "bayes", "goe-llm-plus")
    }
    assert [len(found) for found in colours.values()] == [1, 1, 1] and len(set.union(*colours.values())) == 3


def test_an_agent_and_an_opponent_are_picked_by_keyboard(report, offline_page):
    page = offline_page(report[0])
    page.set_viewport_size({"width": 390, "height": 844})
    page.get_by_label("Game", exact=True).focus()
    for wanted in ("Leduc poker", "bayes", "tight"):
        place = page.evaluate("[...document.activeElement.options].map(option => option.text)").index(wanted)
        for key in ("Home", *["ArrowDown"] * place, "Tab"):
            page.keyboard.press(key)
    chosen = "agent == 'bayes' and style == 'tight'"
    result = pd.read_csv(REPORTS / "leduc_poker/by-style.csv").query(chosen).iloc[0]
    assert (
        page.locator("#pair-results b").first.inner_text().startswith(f"{result['chips_per_hand']:.3f} ± 0.0")
    )
    rows, habits = (
        page.locator("#pair-play tbody tr"),
        pd.read_csv(REPORTS / "leduc_poker/habits.csv").query(chosen),
    )
    assert rows.count() == 8
    page.keyboard.press("Enter")
    assert rows.count() == habits["situation"].nunique() > 8
    for row, (_, own) in zip(rows.all(), habits.groupby("situation", sort=False), strict=True):
        for cell, column in zip(row.locator("td").all()[1:], ("probability", "equilibrium"), strict=True):
            shown = [chance.split()[:2] for chance in cell.locator(".chance").all_text_contents()]
            chances = {action: int(percent.removesuffix("%")) / 100 for action, percent in shown}
            assert [chances.get(action, 0) for action in own["action"]] == pytest.approx(
                list(own[column]), abs=0.0051
            )
    assert_fits(page)


def test_names_stay_text_in_the_explorer_and_long_ones_fit(tmp_path, offline_page):
    folder = tmp_path / "kuhn_poker"
    shutil.copytree(REPORTS / "kuhn_poker", folder)
    for name in ("by-style.csv", "habits.csv"):
        rows = pd.read_csv(folder / name, keep_default_na=False)
        rows.replace({"adaptive": MARKUP, "bluff": "__proto__", "check": MARKUP}).to_csv(
            folder / name, index=False
        )
    settings = load_settings().model_copy(update={"games": ["kuhn_poker"]})
    blocks = list(explorer.blocks(tmp_path, settings, lambda *figure: ""))
    assert isinstance(blocks[-1], Explorer)
    long = pd.DataFrame({"agent": ["W" * 300, MARKUP], "x" * 200: ["1.0 ± 0.5", "y" * 500]})
    (tmp_path / "page.html").write_text(render_page(MARKUP, MARKUP, [*blocks, Table(long, MARKUP)]), "utf-8")
    page = offline_page(tmp_path / "page.html")
    page.set_viewport_size({"width": 390, "height": 844})
    page.get_by_label("Agent", exact=True).select_option(label=MARKUP)
    page.get_by_label("Opponent", exact=True).select_option(label="__proto__")
    for part in ("#pair-about", "#pair-results", "#pair-play tbody"):
        assert MARKUP in page.text_content(part)
    assert page.title() == MARKUP and page.locator("img").count() == 0
    assert_fits(page)


def test_the_benchmarks_page(tmp_path, offline_page):
    with drawn_text() as sizes:
        soulread.benchmark(
            "kuhn_poker", ["gto", "best-blind", "bayes"], hands=20, page=tmp_path / "page.html"
        )
    assert_readable(offline_page(tmp_path / "page.html"), sizes)


def test_the_scouts_page(leduc, tmp_path, offline_page):
    hands = deal(leduc.game, leduc.policy("passive1"), leduc.gto, 500, np.random.default_rng(0))
    (tmp_path / "match.log").write_text("".join(log_lines(leduc.game, hands, ("Ann", "Bob"), ())))
    with drawn_text() as sizes:
        soulread.scout(tmp_path / "match.log", "Ann", page=tmp_path / "page.html")
    assert_readable(offline_page(tmp_path / "page.html"), sizes)


def test_the_scouts_page_for_holdem(tmp_path, offline_page):
    log = tmp_path / "hands.phhs"
    soulread.holdem_match("equity-bot", "random", 300, export=log)
    with drawn_text() as sizes:
        soulread.scout(log, "equity-bot", page=tmp_path / "page.html")
    assert_readable(offline_page(tmp_path / "page.html"), sizes)

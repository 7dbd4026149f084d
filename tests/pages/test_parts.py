"""The parts that pages are made of."""

import json
import re
import shutil
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from soulread.core.params import read_params, template_root
from soulread.core.plots import figure, panels, read_panels
from soulread.reporting.pages.blocks import Detail, Table, Text
from soulread.reporting.pages.html import render_page
from soulread.reporting.pages.looks import BUILT_IN, look
from soulread.reporting.pages.markdown import render_markdown
from soulread.reporting.pages.marks import ranks
from soulread.reporting.pages.point_labels import Label, label_points
from soulread.reporting.report import checks, glance, provenance
from soulread.reporting.report.explorer import situation_in_words
from soulread.reporting.report.scout_pictures import draw_fights
from soulread.reporting.report.seeds import UNMEASURED, SeedNotes, once_a_row
from soulread.reporting.results.declaration import built_in
from soulread.reporting.results.measures import all_measures
from soulread.reporting.spread.files import FigureKey, Runs, Spread, write_spreads
from soulread.settings.schema import load_settings

REPORTS = template_root() / "reports"


def test_the_best_is_marked_with_those_within_the_interval_of_the_difference():
    rows = pd.DataFrame(
        {
            "best-response": (2, 0, ""),
            "a": (1, 0.03, "best"),
            "b": (0.951, 0.04, "tied"),
            "c": (0.949, 0.04, ""),
            "d": (0.96, 0, ""),
            "e": (np.nan, np.nan, ""),
        },
        ["value", "ci95", "rank"],
    ).T
    assert ranks(rows["value"], rows["ci95"], rows.index) == list(rows["rank"])
    assert ranks(rows["value"][:2], rows["ci95"][:2], rows.index[:2]) == ["", ""]


def test_a_sheet_gives_back_its_panels_and_the_same_bytes_each_time(tmp_path):
    for name in "ab":
        with panels(tmp_path / f"{name}.png", across=2) as sheet:
            for colour, height in (("red", 1), ("lime", 2), ("blue", 1.5)):
                sheet.panel(f"In {colour} ±", height).set_facecolor(colour)
                sheet.key(colour, colour, "--")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
    found, keys = read_panels(tmp_path / "a.png")
    centres = [np.array(image.convert("RGB"))[image.height // 2, image.width // 2] for _, image in found]
    assert np.allclose(centres, 255 * np.eye(3), atol=8)
    assert (found[1][0], keys[2]) == ("In lime ±", ("blue", "#0000ff", "--"))
    with figure(tmp_path / "plain.png", 2, 1):
        pass
    assert [image.size for _, image in read_panels(tmp_path / "plain.png")[0]] == [(220, 110)]


def test_an_agent_keeps_its_colour_whoever_else_is_drawn(tmp_path):
    for agents in (["gto", "mine", "bayes"], ["bayes"]):
        curves = [
            {"agent": agent, "opponent": "learn", "hand": 9, "chips": place + 1, "ci95": 0}
            for place, agent in enumerate(agents)
        ]
        draw_fights(tmp_path / "fights.png", pd.DataFrame(curves))
        drawn = np.array(Image.open(tmp_path / "fights.png").convert("RGB").getcolors(), object)[:, 1]
        for agent in ("mine", "bayes"):
            wanted = list(bytes.fromhex(look(agent).colour[1:]))
            assert any(np.allclose(colour, wanted, atol=12) for colour in drawn) == (agent in agents)
    assert len({each.colour for each in BUILT_IN.values()}) == len(BUILT_IN)


@pytest.mark.parametrize("seed", range(3))
def test_names_of_crowded_points_cover_neither_each_other_nor_the_edge(tmp_path, seed):
    rng = np.random.default_rng(seed)
    points = np.repeat(rng.random((4, 2)), 3, axis=0) + rng.normal(0, 0.01, (12, 2))
    with panels(tmp_path / "points.png") as sheet:
        axes = sheet.panel(height=3.9)
        axes.scatter(*points.T)
        label_points(axes, [Label(x, y, f"an-agent-{n}", "red") for n, (x, y) in enumerate(points)])
    boxes = [text.get_window_extent() for text in axes.texts]
    assert len(boxes) == 12 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(axes.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


@given(st.text("<>&\"'`ab/ ±1", max_size=30))
def test_text_never_becomes_markup(text):
    def tags(words):
        blocks = [Text(words), Table(pd.DataFrame({words: [words], "verdict": [words]}), f"a{words}")]
        page = render_page(words, words, blocks, code_spans=True)
        return page.replace("<code>", "").replace("</code>", "").count("<")

    assert tags(f"x{text}") == tags("x")


def test_commands_are_code_in_prose_and_cells_keep_their_backticks():
    blocks = [Text("Run `dvc pull <x>` or *ask*."), Table(pd.DataFrame({"param": ["`a`"]}))]
    page, markdown = render_page("", "", blocks, code_spans=True), render_markdown("", blocks)
    assert "Run <code>dvc pull &lt;x&gt;</code> or" in page and ">`a`</td>" in page
    assert r"Run `dvc pull <x>` or \*ask\*." in markdown and r"\`a\`" in markdown
    assert "<code>" not in render_page("", "", blocks)


def test_every_dataset_is_listed_with_all_that_it_passed(tmp_path):
    recorded = [
        json.loads(file.read_text())
        for file in (*REPORTS.glob("*/checks/*"), *REPORTS.glob("*/checks*.json"))
    ]
    datasets = [passed for record in recorded for passed in record.values()]
    _, _, table = checks.blocks(REPORTS, load_settings())
    assert sorted(table.frame["checks"]) == sorted(map(len, datasets))
    for _, count, words in table.frame.to_numpy():
        parts = [part.split() for part in words.split("; ")]
        assert count == sum(
            int(part[-2]) if part[-3:-2] == ["in"] and part[-2].isdigit() else 1 for part in parts
        )
    assert "no hidden card in a feature" in table.frame["what it passed"][0]
    assert (
        "left no record: reports/kuhn_poker/checks/windows.json"
        in list(checks.blocks(tmp_path, load_settings()))[2].text
    )


def test_the_processor_and_libraries_are_named(tmp_path):
    assert "No stage has recorded" in list(provenance.blocks(tmp_path))[-1].text
    machine = {"processor": "x86_64 znver4", "libraries": {"torch": "2.13"}, "stages": ["solve", "report"]}
    (tmp_path / "machines.json").write_text(json.dumps([machine]))
    assert list(list(provenance.blocks(tmp_path))[-1].frame.iloc[0]) == [
        "x86_64 znver4",
        "solve, report",
        "torch 2.13",
    ]


def test_a_trained_figure_has_its_range_over_seeds(tmp_path):
    reports = shutil.copytree(
        REPORTS, tmp_path / "reports", ignore=shutil.ignore_patterns("spread.*", "*.png")
    )
    shutil.copy(template_root() / "params.yaml", tmp_path)
    shutil.copytree(template_root() / "populations", tmp_path / "populations")
    attackers = pd.read_csv(reports / "holdem/attacks/paper.csv", index_col="attacker")["mbb_per_hand"]
    planted = {
        ("kuhn_poker/benchmark/summary.csv", "gap_held_out"): "goe-llm",
        ("kuhn_poker/averages.csv", "chips_per_hand"): "goe-llm",
        ("kuhn_poker/fights/summary.csv", "chips_per_hand"): "goe-llm vs learn",
        ("kuhn_poker/benchmark/summary.csv", "exploitability"): "goe-llm",
        ("holdem/leaks.csv", "mbb_per_hand"): "agent vs all",
        ("holdem/matches.csv", "mbb_per_hand"): "agent vs equity-bot",
        ("holdem/attacks/*.csv", "mbb_per_hand"): f"{attackers.idxmax()} vs paper",
    }
    runs = Runs(commits=dict.fromkeys(range(3)), params=read_params(tmp_path))
    spreads = [
        Spread(FigureKey.of(measure, name), (0, 1, 2), (72, 71, 73), runs)
        for measure in all_measures(built_in(), {"kuhn_poker": ""})
        if (name := planted.get((measure.files, measure.value)))
    ]
    write_spreads(reports, spreads)
    tables = [b for b in glance.blocks(reports, load_settings(), SeedNotes(reports)) if isinstance(b, Table)]
    notes = [(agent, detail.note) for table in tables for (agent, _), detail in table.details.items()]
    ranged = [agent for agent, note in notes if re.fullmatch(r"3 seeds: 71(\.000)? to 73(\.000)?", note)]
    assert sorted(ranged) == [*["goe-llm"] * 4, "paper", "ppo", "ppo"]
    assert not any("seed" in note for agent, note in notes if agent in ("gto", "bayes"))


def test_a_missing_spread_is_said_once_for_an_agent_that_has_none():
    notes = {"agent": "plays", "x": UNMEASURED}
    details = {(agent, column): Detail(note) for agent in "ab" for column, note in notes.items()}
    shown = once_a_row(details | {("b", "y"): Detail("3 seeds: 1 to 2")})
    assert [d.note for d in shown.values()] == [
        f"plays ({UNMEASURED})",
        "",
        "plays",
        UNMEASURED,
        "3 seeds: 1 to 2",
    ]


@pytest.mark.parametrize(
    ("key", "seat", "words"),
    [
        ("J:", 0, ("Jack", "It is first to act.")),
        ("Q:check,bet", 0, ("Queen", "It checks, opponent bets.")),
        (
            "QK:bet,call/check",
            1,
            ("Queen, with a king on the board", "Opponent bets, it calls. Round 2: opponent checks."),
        ),
    ],
)
def test_a_situation_in_words(key, seat, words):
    assert situation_in_words(key, seat) == words

"""The docs' examples. Those of scout.md, own-policies.md and diff.md run beside those commands' tests."""

import doctest
import importlib
import json
import re
import shlex
import sys
from copy import deepcopy

import click
import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML

import soulread
from soulread.cli import soulread as cli
from soulread.core.params import read_yaml, template_root
from soulread.settings.schema import Settings

ROOT = template_root()
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_examples_in_the_command_reference_run(shell, tmp_path):
    [commands], [program] = (examples("docs/commands.md", language) for language in ("sh", "python"))
    assert "0.428352" in shell("sh", "-ec", commands, cwd=tmp_path).stdout
    assert shell("python", "-c", program + "print(len(rows))", cwd=tmp_path).stdout == "2\n"


def test_the_example_agent_and_bots_play(tmp_path, monkeypatch):
    [commands], (agent, bots) = (examples("docs/own-agents.md", language) for language in ("sh", "python"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "mine.py").write_text(agent)
    for line in commands.splitlines():
        done = CliRunner().invoke(cli, shlex.split(line)[1:], catch_exceptions=False)
        assert done.exit_code == 0, done.output
    assert "mine:Bandit" in (tmp_path / "bandit.html").read_text()
    del sys.modules["mine"]
    exec(bots, made := {})
    assert sum(made["chips"]) > 100 and len(made["rows"]) == 2


@pytest.mark.parametrize("name", ["ask", "benchmark", "bots", "conformance", "games", "play"])
def test_the_examples_in_docstrings_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testmod(importlib.import_module(f"soulread.commands.{name}"))
    assert tried and not failed


@pytest.mark.parametrize(
    "program", examples("docs/holdem.md", "python"), ids=["act", "probabilities", "any-size"]
)
def test_the_example_holdem_agent_plays(shell, tmp_path, program):
    (tmp_path / "mine.py").write_text(program)
    command = shlex.split(program.splitlines()[0].removeprefix("# mine.py:"))
    assert json.loads(shell(*command, "--json", cwd=tmp_path).stdout)["mbb_per_hand"] > 0


@pytest.mark.parametrize(
    ("page", "number", "section"),
    [
        ("params.md", 0, "population.leduc_poker.opponents"),
        ("params.md", 1, "trained_agents"),
        ("own-policies.md", 0, "population.leduc_poker.opponents"),
        ("own-agents.md", 0, ""),
        ("serve.md", 0, ""),
    ],
)
def test_the_example_params_are_accepted(page, number, section):
    params = entries = deepcopy(read_yaml(ROOT / "params.yaml"))  # It is cached.
    usual = Settings.model_validate(params)
    for key in filter(None, section.split(".")):
        entries = entries[key]
    entries.update(YAML(typ="safe").load(examples(f"docs/{page}", "yaml")[number]))
    assert Settings.model_validate(params) != usual


def test_every_command_line_parses():
    """This covers those that cannot run here, since they need a GPU or never end."""
    blocks = "".join(block for page in PAGES for block in examples(page, "sh")).replace("\\\n", "")
    lines = re.findall(r"^soulread (.*)", blocks, re.MULTILINE)
    assert len(lines) > 30
    for line in lines:
        command, words = cli, shlex.split(line, comments=True)
        while isinstance(command, click.Group):
            command = command.commands[words.pop(0)]
        command.make_context("soulread", words)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings]


@pytest.fixture(scope="module")
def workspace(shell, tmp_path_factory):
    """The real stages on the smoke preset, brought up to date by the examples of `soulread run`."""
    folder = tmp_path_factory.mktemp("docs") / "work"
    soulread.init(folder, "smoke")
    commit = "git add -A && git -c user.name=t -c user.email=t@localhost commit -qm Start\n"
    first, *others = examples("docs/flows.md", "sh")[0].splitlines(keepends=True)
    private = {"PREFECT_HOME": str(folder.parent / "prefect"), "PREFECT_API_URL": ""}

    def run(script):
        return shell("sh", "-ec", script, cwd=folder, **private).stdout

    run("".join([first, commit, *others]))
    return folder, run


@pytest.mark.slow
def test_the_examples_of_run_leave_dvc_clean_and_keep_an_experiment(workspace):
    folder, run = workspace
    assert "up to date" in run("dvc status")
    [experiment] = run("dvc exp list --name-only").split()
    browsing = next(block for block in examples("docs/serve.md", "sh") if "quick-whale" in block)
    assert "holdem.paper.bluff.reward" in run(browsing.replace("quick-whale", experiment))
    applied = read_yaml(folder / "params.yaml")["holdem"]["paper"]["bluff"]["reward"]
    run("git checkout -q . && dvc checkout -q --force")
    assert applied == 1


@pytest.mark.slow
def test_the_example_sweep_runs(workspace):
    table = workspace[1](examples("docs/flows.md", "sh")[1])
    assert re.findall(r"^(\w+) +0 +completed", table, re.MULTILINE) == [
        "likeliest",
        "sampled",
    ]


@pytest.mark.slow
def test_the_examples_that_need_trained_agents_run(workspace):
    folder, run = workspace
    assert "local-best-response" in run(examples("docs/holdem.md", "sh")[0])
    run(examples("README.md", "sh")[3])
    assert (folder / "hands.phhs").is_file() and (folder.parent / "trial/params.yaml").is_file()


@pytest.mark.slow
def test_the_report_shows_in_a_browser_without_a_network(workspace, offline_page):
    page = offline_page(workspace[0] / "reports/index.html")
    assert min(page.evaluate("[...document.images].map(image => image.naturalWidth)")) > 300
    assert page.get_by_role("cell", name="goe-llm", exact=True).first.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

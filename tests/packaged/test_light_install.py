"""The README's small install: what its commands import, and the real thing."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
import pytest
from packaging.utils import canonicalize_name

from soulread import SoulreadError
from soulread.core.install import explaining_missing_library
from soulread.core.params import template_root

ROOT = template_root()
LIGHT = tomllib.loads((ROOT / "light/pyproject.toml").read_text())["tool"]["hatch"]["metadata"]["hooks"][
    "custom"
]
BROUGHT = {"llvmlite", "pillow", "pydantic-core"}  # By numba, matplotlib and pydantic.
COMMANDS = ("ask", "benchmark", "bots", "conformance", "games", "holdem", "play", "scouting")
# Each is inside a function, which only a feature of the full install calls.
FULL_ONLY = [
    ("agents.holdem.actor_critic.policy", "soulread.agents.holdem.actor_critic.opponent_model"),
    ("commands.ask", "soulread.training.goe_llm.tabulate"),  # A model's folder as the agent.
    ("commands.games", "soulread.opponents.counter_graph"),  # `cycles`.
    ("core.tracking", "wandb"),
    ("llm.chat_cache", "soulread.llm.chat_local"),
    ("training.blueprint.training", "soulread.training.blueprint.clustering"),
]


def test_its_commands_import_only_its_libraries():
    graph = grimp.build_graph(
        "soulread", include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None
    )
    for importer, imported in FULL_ONLY:
        edge = {"importer": f"soulread.{importer}", "imported": imported}
        lines = (
            (ROOT / "src" / edge["importer"].replace(".", "/")).with_suffix(".py").read_text().splitlines()
        )
        assert all(
            lines[found["line_number"] - 1].startswith(" ") for found in graph.get_import_details(**edge)
        )
        graph.remove_import(**edge)
    used, waiting = set(), {f"soulread.commands.{name}" for name in COMMANDS}
    while waiting:  # Importing a module also runs the packages above it.
        used |= waiting
        waiting = {
            m
            for module in waiting
            for m in (*graph.find_modules_directly_imported_by(module), module.rpartition(".")[0])
            if m
        } - used
    used |= {
        m
        for module in graph.find_children("soulread.cli")
        for m in graph.find_modules_directly_imported_by(module)
    }
    libraries = {module for module in used if not module.startswith("soulread")} - sys.stdlib_module_names
    sources = packages_distributions()
    needed = {canonicalize_name(name) for library in libraries for name in sources[library]}
    assert needed - BROUGHT == set(map(canonicalize_name, LIGHT["libraries"]))


@pytest.mark.parametrize(
    ("importer", "error"), [("soulread.llm", SoulreadError), ("mine", ModuleNotFoundError)]
)
def test_only_a_library_that_we_import_is_put_down_to_the_install(importer, error):
    with pytest.raises(error, match="no_such_library"), explaining_missing_library():
        exec("import no_such_library.part", {"__name__": importer})


def readme_blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)


def chips_by_agent(table):
    return {agent: float(chips) for agent, chips in re.findall(r"^biased +(\S+) +(\S+)", table, re.MULTILINE)}


@pytest.mark.slow
def test_the_readmes_install_is_small_and_plays_every_agent(shell, tmp_path):
    (tmp_path / "light").symlink_to(ROOT / "light")
    alone = {
        "PYTHONPATH": "",
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "PIP_CACHE_DIR": str(Path.home() / ".cache/pip"),
    }
    *install, first_result = readme_blocks("sh")[0].splitlines()
    shell("sh", "-ec", "\n".join(install), cwd=tmp_path, **alone)
    venv, empty = tmp_path / ".venv-light", tmp_path / "empty"
    assert sum(path.lstat().st_blocks * 512 for path in venv.rglob("*")) < 700 * 10**6
    installed = shell(venv / "bin/pip", "list", cwd=tmp_path, **alone).stdout
    assert not re.search("torch|prefect|dvc|great.expectations|transformers|wandb", installed)

    empty.mkdir()
    alone["PATH"] = f"{venv / 'bin'}:/usr/bin:/bin"
    printed = chips_by_agent(shell("sh", "-ec", first_result, cwd=empty, **alone).stdout)
    # Another processor rounds otherwise, which may turn a hand.
    assert printed and printed == pytest.approx(chips_by_agent(readme_blocks("text")[0]), abs=0.006)
    shell("sh", "-c", f"set -e; yes c | ({readme_blocks('sh')[2]})", cwd=empty, **alone)
    shell("python", Path(__file__).with_name("every_agent.py"), cwd=empty, **alone)
    for command in ("run", "diff HEAD", "check-gpu"):
        [message] = shell("soulread", *command.split(), cwd=empty, expect=2, **alone).stderr.splitlines()
        assert "only the full install has" in message

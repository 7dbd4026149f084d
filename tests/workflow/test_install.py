"""Installs outside the checkout. Dependencies come from this environment: torch is not fetched again."""

import json
import shutil
import sys

import pytest

from soulread.compat.outdated import PACKAGE, read_record
from soulread.core.params import template_root
from soulread.workflow.workspace import shipped_record

pytestmark = pytest.mark.slow
PIP = (sys.executable, "-m", "pip", "--quiet")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation")


def package_files(package):
    files = (path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(package) for path in files}


def install_and_init(shell, folder, source):
    """The workspace, and a function that runs one of the installed package's commands in it."""
    shell(*PIP, "install", *OFFLINE, "--no-compile", "--target", "site", source, cwd=folder)
    env = {"PYTHONPATH": str(folder / "site"), "PREFECT_HOME": str(folder / "prefect"), "PREFECT_API_URL": ""}
    shell(folder / "site/bin/soulread", "init", "work", "--preset", "smoke", cwd=folder, **env)
    workspace = folder / "work"
    assert (workspace / "src/soulread").resolve() == folder / "site/soulread"
    assert package_files(folder / "site/soulread") >= package_files(PACKAGE)
    assert read_record(workspace) == shipped_record()
    shell(sys.executable, "-c", "from soulread.pipeline.workspace import preset", cwd=folder, **env)
    return workspace, lambda *command, **options: shell(*command, cwd=workspace, **env, **options)


def test_a_wheel_makes_a_workspace_for_soulread_run(shell, tmp_path):
    shell(*PIP, "wheel", *OFFLINE, "--wheel-dir", "dist", template_root(), cwd=tmp_path)
    workspace, inside = install_and_init(shell, tmp_path, *(tmp_path / "dist").glob("soulread-*.whl"))
    soulread = tmp_path / "site/bin/soulread"
    done = inside(soulread, "run", "opponents@kuhn_poker", "-S", "solver.kuhn_poker.target=1e-2", "--json")
    stages = {stage["stage"]: stage["state"] for stage in json.loads(done.stdout)["stages"]}
    of_kuhn = [f"{name}@kuhn_poker" for name in ("settings", "solve", "opponents")]
    assert stages == dict.fromkeys(["check_params", *of_kuhn], "ran")
    assert "up to date" in inside("dvc", "status", *stages).stdout
    done = inside(soulread, "exploitability", "kuhn_poker", "data/kuhn_poker/opponents/random.json", "--json")
    assert json.loads(done.stdout)["exploitability"] == pytest.approx(11 / 24)
    assert (workspace / "flows/pipeline.py").is_file()


def test_a_git_url_makes_a_workspace_for_dvc_repro(shell, tmp_path):
    # A repository of the files as they are now, since the checkout may have changes or no history.
    source, ignored = tmp_path / "source", shutil.ignore_patterns(".*", "data", "models", "src", "wandb")
    shutil.copytree(template_root(), source, ignore=ignored)
    shutil.copytree(template_root() / "src", source / "src", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(template_root() / ".gitignore", source)
    commit = "git init -q && git add -A && git -c user.name=t -c user.email=t@localhost commit -qm Source"
    shell("sh", "-ec", commit, cwd=source)
    workspace, inside = install_and_init(shell, tmp_path, f"git+{source.as_uri()}")
    params = workspace / "params.yaml"
    params.write_text(params.read_text().replace("target: 1.0e-05", "target: 1.0e-02"))
    inside("dvc", "repro", "check_params", "solve@kuhn_poker")
    solution = json.loads((workspace / "reports/kuhn_poker/solve/solution.json").read_text())
    assert solution["value"] == pytest.approx(-1 / 18, abs=0.02)

    # verl is not installed with the package. With two nodes, no GPU is looked for here.
    changed = params.read_text().replace("recipe: grpo}", "recipe: paper}").replace("nodes: 1", "nodes: 2")
    params.write_text(changed)
    refused = inside("python", "-m", "stages.check_params", expect=2)
    assert "install 'verl[vllm]==" in refused.stderr and "Traceback" not in refused.stderr

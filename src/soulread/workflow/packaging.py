"""`make packaged`: renew the trained agents that come with the package, from a workspace's run."""

import hashlib
import json
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path
from typing import Any

import click

from soulread.agents.config import language_models
from soulread.agents.holdem.loading import DEEP_BLUEPRINT, DEEP_RULES, MODELS
from soulread.agents.holdem.tables.config import BlueprintConfig, BucketsConfig, SamplingConfig
from soulread.core.errors import SoulreadError, exit_on_user_error
from soulread.core.files import read_json, replacing, write_json
from soulread.core.git import git, resolve
from soulread.core.machine import RECORDS, this_machine
from soulread.core.packaged import PACKAGED, PROVENANCE_FILE
from soulread.core.params import current_workspace, read_params, template_root
from soulread.games.config import BUILT_IN
from soulread.opponents.config import WindowsConfig
from soulread.training.blueprint.training import train_blueprint

MAX_BYTES = 15 * 10**6
HOLDEM = {"ppo": "agent", "paper": "paper", "adaptive": "adaptive"}  # Each one's folder in a workspace.
# A run writes these, so a change in them does not set it apart from its commit.
RESULTS = ("dvc.lock", "reports/", "src/soulread/packaged/")
DEEP, DEEP_SEED = f"holdem/{DEEP_BLUEPRINT}", 0
# Its tree is far larger than the usual one, so its buckets are coarse.
DEEP_CONFIG = BlueprintConfig(
    boards=300_000,
    buckets=BucketsConfig(clusters=(32, 20, 12), textures=(False, False, False), boards=200),
    sampling=SamplingConfig(threshold=0.6),
    test_boards=2000,
)


def package(workspace: Path, target: Path = PACKAGED, retrain: bool = False) -> None:
    """Replace `target` whole. The deep blueprint is trained if its recipe is new, or with `retrain`."""
    with replacing(target) as scratch:
        with chdir(workspace), chdir(current_workspace()):
            pipeline = _copy_outputs(scratch)
        deep = _keep_deep_blueprint(target, scratch) if not retrain else None
        records = {"pipeline": pipeline, DEEP_BLUEPRINT: deep or _train_deep_blueprint(scratch)}
        write_json(scratch / PROVENANCE_FILE, records)
        if (size := sum(file.stat().st_size for file in _files(scratch, ["."]))) > MAX_BYTES:
            raise SoulreadError(f"The agents come to {size:,} bytes, and the limit is {MAX_BYTES:,}.")
    print(f"Wrote {size / 10**6:.1f} MB to {target}.")


def outputs() -> dict[str, Path]:
    """Each place in the package, with the output of the current workspace that goes there."""
    names = []
    for game in BUILT_IN:
        names.append(f"{game}/profilers/k{WindowsConfig.of(game).lengths[0]}.safetensors")
        names += [f"{game}/probabilities/{model}.parquet" for model in language_models(game)]
    holdem = {f"holdem/{name}": MODELS / folder for name, folder in HOLDEM.items()}
    return {name: Path("models", name) for name in names} | holdem


def hashes(root: Path, names: Iterable[str]) -> dict[str, str]:
    return {
        file.relative_to(root).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in _files(root, names)
    }


def _files(root: Path, names: Iterable[str]) -> list[Path]:
    return sorted(
        path for name in names for path in (root / name, *(root / name).rglob("*")) if path.is_file()
    )


def _copy_outputs(target: Path) -> dict[str, Any]:
    found, params, commit = outputs(), read_params(), _commit(Path.cwd())
    _require_up_to_date(found.values())
    for name, source in found.items():
        for file in _files(source, ["."]):
            copy = target / name / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    machines = [read_json(path) for path in sorted(RECORDS.glob("*.json"))]
    return commit | {
        "seed": params["seed"],
        "preset": params["preset"],
        "machines": [machine for n, machine in enumerate(machines) if machine not in machines[:n]],
        "sha256": hashes(target, found),
        "params": params,
    }


def _require_up_to_date(paths: Iterable[Path]) -> None:
    """Otherwise the record would name params and code that did not make these files."""
    command = [sys.executable, "-m", "dvc", "status", "--json", "--with-deps", *map(str, paths)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SoulreadError(f"`dvc status` failed: {' '.join(done.stderr.split())}")
    if stale := json.loads(done.stdout):
        raise SoulreadError(f"These stages are not up to date: {', '.join(stale)}. Run the pipeline first.")


def _commit(folder: Path) -> dict[str, Any]:
    if (commit := resolve(folder, "HEAD")) is None:
        raise SoulreadError(f"{folder} has no commit for the record to name. Commit its files first.")
    changed = git(folder, "diff", "--name-only", "--relative", "HEAD").splitlines()
    return {"commit": commit, "uncommitted": [path for path in changed if not path.startswith(RESULTS)]}


def deep_recipe() -> dict[str, Any]:
    params = {"rules": DEEP_RULES.model_dump(mode="json"), "blueprint": DEEP_CONFIG.model_dump(mode="json")}
    return {"seed": DEEP_SEED, "params": params}


def _keep_deep_blueprint(old: Path, target: Path) -> dict[str, Any] | None:
    """Copy it and return its record, if that has today's recipe and these very files."""
    record = (
        read_json(old / PROVENANCE_FILE).get(DEEP_BLUEPRINT, {}) if (old / PROVENANCE_FILE).is_file() else {}
    )
    if not (deep_recipe() | {"sha256": hashes(old, [DEEP])}).items() <= record.items():
        return None
    shutil.copytree(old / DEEP, target / DEEP)
    print(f"Kept {DEEP_BLUEPRINT}, whose recipe has not changed.")
    return record


def _train_deep_blueprint(target: Path) -> dict[str, Any]:
    commit = _commit(template_root())
    blueprint, _, log = train_blueprint(DEEP_CONFIG, DEEP_RULES, DEEP_SEED)
    blueprint.save(target / DEEP)
    won = f"{log[-1]['mbb_per_hand']:.0f} ± {log[-1]['ci95']:.0f}"
    print(f"Trained {DEEP_BLUEPRINT}. It wins {won} mbb a hand from its half-trained self.")
    return commit | deep_recipe() | {"machines": [this_machine()], "sha256": hashes(target, [DEEP])}


@click.command()
@click.argument("workspace", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--retrain", is_flag=True, help="Train the deep blueprint even if its recipe has not changed.")
def main(workspace: Path, retrain: bool) -> None:
    with exit_on_user_error():
        package(workspace, retrain=retrain)


if __name__ == "__main__":
    main()

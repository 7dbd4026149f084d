"""Fill in the light install from the project's own pyproject.toml, so that the two cannot differ."""

import tomllib
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[1]
FULL = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


class Metadata(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        ranges = {Requirement(line).name: line for line in FULL["project"]["dependencies"]}
        metadata.update({field: FULL["project"][field] for field in metadata["dynamic"]})
        metadata["dependencies"] = [ranges[name] for name in self.config["libraries"]]


class Files(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        wheel = FULL["tool"]["hatch"]["build"]["targets"]["wheel"]
        places = {path: Path(path).name for path in wheel["packages"]} | wheel["force-include"]
        build_data["force_include"].update({str(ROOT / path): place for path, place in places.items()})

"""A workspace's files as they were at a commit, tag or DVC experiment, without checking anything out."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from dvc.exceptions import DvcException
from dvc.repo import Repo

from soulread.core.errors import SoulreadError
from soulread.core.git import git, git_files, resolve
from soulread.core.machine import RECORDS, record_path
from soulread.core.param_keys import DATA_FOLDER
from soulread.core.params import PARAMS_FILE, read_params, read_yaml, validate
from soulread.games.config import GameEntry
from soulread.games.specs import GameSpec, listed_spec
from soulread.reporting.diff.changes import Side
from soulread.reporting.results.declaration import Declaration, declaration, files_in
from soulread.reporting.results.measures import Measure
from soulread.reporting.results.reading import Figure, read_figures
from soulread.reporting.spread.training import Training

PIPELINE_FILE, LOCK_FILE = "dvc.yaml", "dvc.lock"
WORKING_TREE = "workspace"  # DVC's name for it.
CACHED_FOLDERS = ("data/", "models/")
INPUTS = (PARAMS_FILE, PIPELINE_FILE, LOCK_FILE, DATA_FOLDER)


class Revision:
    """The working tree. `folder` holds params.yaml, dvc.yaml, dvc.lock and reports/."""

    def __init__(self, side: Side, folder: Path) -> None:
        self.side, self.folder = side, folder
        self.absent_reports: list[str] = []
        self.is_experiment = False

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Name the revision in an error, in place of the folder that holds its files."""
        try:
            yield
        except SoulreadError as error:
            cause = str(error).replace(str(self.folder / "_")[:-1], "")
            raise SoulreadError(f"In {self.side.name}: {cause}") from None

    @cached_property
    def params(self) -> dict[str, Any]:
        with self.reading():
            return read_params(self.folder)

    @property
    def games(self) -> dict[str, Any]:
        games = self.params.get("games")
        return games if isinstance(games, dict) else {}

    def spec(self, game: str) -> GameSpec:
        """The game that this revision's params mean by a name."""
        entry = self.games.get(game)
        with self.reading():
            return listed_spec(game, **validate(GameEntry, entry, PARAMS_FILE, f"games.{game}").model_dump())

    def title(self, game: str) -> str:
        try:
            return self.spec(game).title
        except SoulreadError:  # Results outlive their game's entry, and compare without it.
            return game

    @cached_property
    def report_files(self) -> list[str]:
        return files_in(self.folder / "reports")

    @cached_property
    def declared(self) -> Declaration:
        with self.reading():
            return declaration(self.folder / "reports")

    @cached_property
    def training(self) -> Training:
        return Training(self.params)

    def figures(self, measure: Measure) -> dict[str, Figure]:
        files = self.report_files
        with self.reading():
            return read_figures(self.folder / "reports", measure, files)

    def _stages_in(self, file: str) -> dict[str, Any]:
        if not (self.folder / file).is_file():
            return {}
        with self.reading():
            stages = read_yaml(self.folder / file).get("stages") or {}
            if not isinstance(stages, dict) or not all(isinstance(s, dict) for s in stages.values()):
                raise SoulreadError(f"{file} is not as DVC reads it.")
        return stages

    @cached_property
    def stages(self) -> dict[str, Any]:
        """What dvc.lock records of each stage that has run."""
        return self._stages_in(LOCK_FILE)

    @cached_property
    def definitions(self) -> dict[str, Any]:
        return self._stages_in(PIPELINE_FILE)

    @cached_property
    def outputs(self) -> dict[str, Any]:
        """The lock's entry for each output that DVC caches, by path."""
        cached = (path for path in self._recorded if path.startswith(CACHED_FOLDERS))
        return {path: self._recorded[path] for path in cached if Path(path).parent != RECORDS}

    def machine_hash(self, stage: str) -> str | None:
        """Of the stage's record of its processor and libraries."""
        return self._recorded.get(record_path(stage).as_posix(), {}).get("md5")

    @cached_property
    def _recorded(self) -> dict[str, Any]:
        outs = (out for stage in self.stages.values() for out in stage.get("outs", ()))
        return {out["path"]: out for out in outs if "md5" in out}

    def hash_of(self, output: str) -> str | None:
        return self._recorded.get(output, {}).get("md5")

    def keep_only(self, is_kept: Callable[[str], bool]) -> None:
        """From now on, pass over the other results and outputs. `is_kept` takes a path in the workspace."""
        self.report_files = [file for file in self.report_files if is_kept(f"reports/{file}")]
        self.outputs = {path: out for path, out in self.outputs.items() if is_kept(path)}
        self.absent_reports = list(filter(is_kept, self.absent_reports))

    def files(self, output: str) -> dict[str, Path] | None:
        """Where to read each file of an output, by its path in the workspace. None if it is not at hand."""
        place = self.folder / output
        if not place.exists():
            return None
        found = sorted(place.rglob("*")) if place.is_dir() else [place]
        return {file.relative_to(self.folder).as_posix(): file for file in found if file.is_file()}

    def restore(self, output: str) -> Path | None:
        """An output under its own names."""
        return self.folder / output if self.files(output) else None


class Commit(Revision):
    """Git's files are copied into a scratch folder, and outputs come from DVC's local cache."""

    def __init__(self, repo: Repo, name: str, folder: Path) -> None:
        root = Path(repo.root_dir)
        commit = _resolve(root, name)
        super().__init__(Side(name, commit), folder)
        self._cache = repo.cache.local
        self.is_experiment = not any(resolve(root, f"{at}{name.strip()}") for at in ("", "origin/"))
        for file, content in git_files(root, commit, [*INPUTS, "reports"], skip=(".png", ".html")).items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(content)
        if not (folder / PARAMS_FILE).is_file():
            raise SoulreadError(f"{name} has no {PARAMS_FILE}. Name a revision that holds the pipeline.")
        # A user's stage may leave its results in DVC's cache. DVC then lists them in a .gitignore.
        for path in self._recorded:
            ignored = folder / Path(path).with_name(".gitignore")
            if path.startswith("reports/") and ignored.is_file() and not (folder / path).exists():
                is_cached = f"/{Path(path).name}" in ignored.read_text(errors="replace").splitlines()
                if is_cached and not path.endswith((".png", ".html")) and not self.restore(path):
                    self.absent_reports.append(path)

    def files(self, output: str) -> dict[str, Path] | None:
        if output not in self._recorded:
            return None
        hashes = {output: self._recorded[output]["md5"]}
        listing = Path(self._cache.oid_to_path(hashes[output]))
        if listing.suffix == ".dir" and listing.is_file():
            hashes = {f"{output}/{e['relpath']}": e["md5"] for e in json.loads(listing.read_bytes())}
        files = {name: Path(self._cache.oid_to_path(md5)) for name, md5 in hashes.items()}
        return files if all(file.is_file() for file in files.values()) else None

    def restore(self, output: str) -> Path | None:
        files = self.files(output)
        for name, cached in (files or {}).items():
            if ".." not in Path(name).parts:
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(cached, self.folder / name)
        return self.folder / output if files else None


def _resolve(workspace: Path, name: str) -> str:
    if not resolve(workspace, "HEAD"):
        raise SoulreadError("This workspace has no commit yet. Commit it with git after a run.")
    wanted = name.strip()
    # An empty name may be an unset variable in CI, and git reads `A:B` as a file.
    is_name = wanted and not wanted.startswith("-") and ":" not in wanted
    if is_name and (commit := resolve(workspace, wanted) or resolve(workspace, f"origin/{wanted}")):
        return commit
    refs = git(workspace, "for-each-ref", "--format=%(objectname) %(refname)", "refs/exps").splitlines()
    found = [line.split(" ") for line in refs if line.count("/") == 4 and line.endswith(f"/{wanted}")]
    # As in DVC, an experiment on HEAD wins over those of the same name on other commits.
    head = git(workspace, "rev-parse", "HEAD")
    found = [pair for pair in found if f"/{head[:2]}/{head[2:]}/" in pair[1]] or found
    if len(found) == 1:
        return found[0][0]
    raise SoulreadError(
        f"{name!r:.80} {'names more than one' if found else 'is no'} commit, tag or experiment. "
        "See `git log` and `dvc exp list -A --sha`."
    )


@contextmanager
def open_revisions(workspace: Path, names: Sequence[str | None]) -> Iterator[list[Revision]]:
    try:
        repo = Repo(str(workspace))
    except DvcException as error:
        raise SoulreadError(f"DVC cannot open {workspace}: {error}") from None
    with repo, tempfile.TemporaryDirectory(prefix="soulread-diff-") as scratch:
        yield [
            Revision(Side(WORKING_TREE, None), Path(repo.root_dir))
            if name is None or name == WORKING_TREE
            else Commit(repo, name, Path(scratch, str(number)))
            for number, name in enumerate(names)
        ]

"""A workspace's files as they were at a commit, tag or DVC experiment, without checking anything out."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc.scm import NoSCM, resolve_rev
from scmrepo.exceptions import SCMError

from soulread.core.errors import SoulreadError
from soulread.core.params import PARAMS_FILE, read_yaml
from soulread.reporting.diff.changes import Side

PIPELINE_FILE, LOCK_FILE = "dvc.yaml", "dvc.lock"
WORKING_TREE = "workspace"  # DVC's name for it.
CACHED_FOLDERS = ("data/", "models/")


class Revision:
    """The working tree. `folder` holds params.yaml, dvc.yaml, dvc.lock and reports/."""

    def __init__(self, side: Side, folder: Path) -> None:
        self.side, self.folder = side, folder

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
            return read_yaml(self.folder / PARAMS_FILE)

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
        outs = (out for stage in self.stages.values() for out in stage.get("outs", ()))
        return {out["path"]: out for out in outs if "md5" in out and out["path"].startswith(CACHED_FOLDERS)}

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
        commit = _resolve(repo, name)
        super().__init__(Side(name, commit), folder)
        self._cache = repo.cache.local
        tree = repo.scm.get_fs(commit)
        root = Path("/", Path(repo.root_dir).relative_to(repo.scm.root_dir))
        if not tree.exists((root / PARAMS_FILE).as_posix()):
            raise SoulreadError(f"{name} has no {PARAMS_FILE}. Name a revision that holds the pipeline.")
        for tracked in (PARAMS_FILE, PIPELINE_FILE, LOCK_FILE, "reports"):
            for file in tree.find((root / tracked).as_posix()):
                copy = folder / Path(file).relative_to(root)
                if copy.suffix not in (".png", ".html") and ".." not in Path(file).parts:
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(tree.cat_file(file))

    def files(self, output: str) -> dict[str, Path] | None:
        if output not in self.outputs:
            return None
        hashes = {output: self.outputs[output]["md5"]}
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


def _resolve(repo: Repo, name: str) -> str:
    if isinstance(repo.scm, NoSCM) or repo.scm.no_commits:
        raise SoulreadError("This workspace has no commit yet. Commit it with git after a run.")
    try:
        if not name.strip():  # DVC would take it for HEAD, and an unset variable in CI would pass.
            raise ValueError
        return repo.scm.resolve_rev(resolve_rev(repo.scm, name.strip()) + "^{commit}")
    except (DvcException, SCMError, ValueError) as error:
        problem = "names more than one" if "ambiguous" in str(error) else "is no"
        raise SoulreadError(
            f"{name!r:.80} {problem} commit, tag or experiment. See `git log` and `dvc exp list -A --sha`."
        ) from None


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

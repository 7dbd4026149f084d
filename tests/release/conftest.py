import tarfile
from pathlib import Path

import pytest

import soulread

RELEASE = Path(__file__).with_name("7f901aa")


@pytest.fixture(scope="session")
def unpack(tmp_path_factory):
    """Make a copy of the release's workspace, as it is once this package has been installed over that one."""

    def make():
        folder = tmp_path_factory.mktemp("released")
        for name in ("workspace.tar.xz", "files.tar.xz"):
            with tarfile.open(RELEASE / name) as tar:
                tar.extractall(folder, filter="data")
        (folder / "src/soulread").symlink_to(Path(soulread.__file__).parent)
        return folder

    return make

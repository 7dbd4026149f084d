import numpy as np
import pytest

from soulread.core.params import template_root
from soulread.formats.match_logs.dealer import deal, log_lines


@pytest.fixture(scope="session")
def shared_acpc():
    folder = template_root().parent / "shared" / "data" / "acpc"
    if not folder.is_dir():
        pytest.skip("The reference ACPC files are not in ../shared.")
    return folder


@pytest.fixture
def dealt(tmp_path):
    """Write a dealer's log of Ann against Bob."""

    def write(game, ann, bob, hands, seed=0, mucking=(), names=("Ann", "Bob")):
        endings = deal(game, ann, bob, hands, np.random.default_rng(seed))
        path = tmp_path / "match.log"
        path.write_text("".join(log_lines(game, endings, names, mucking)))
        return path

    return write

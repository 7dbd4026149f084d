import pytest

import soulread
from soulread.core.params import template_root
from soulread.formats.hand_histories.log import HandLog
from soulread.formats.hand_histories.money import chips


@pytest.fixture(scope="session")
def real_hands():
    folder = template_root().parent / "shared" / "data" / "hands"
    if not folder.is_dir():
        pytest.skip("The real hand histories are not in ../shared.")
    return folder


@pytest.fixture
def saved(tmp_path):
    def save(text, name="hands.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.fixture
def nets(tmp_path):
    """Each hand's nets by name, without those of 0. They must also survive `convert`."""

    def read(path):
        return [
            {
                name: net and chips(net)
                for seat, name in enumerate(one.hand.names)
                if (net := one.net(seat)) != 0
            }
            for one in HandLog(path)
        ]

    def read_and_convert(path):
        found = read(path)
        (tmp_path / ".converted.phhs").unlink(missing_ok=True)
        soulread.convert_hands(path, tmp_path / ".converted.phhs")
        assert read(tmp_path / ".converted.phhs") == found
        return found

    return read_and_convert

import os

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from soulread.core.errors import SoulreadError
from soulread.core.files import replacing, write_csv, write_text
from soulread.core.stats import mean_ci95


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    target = tmp_path / "result.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"


def test_writing_follows_a_link_and_leaves_a_special_file_alone(tmp_path):
    (tmp_path / "link").symlink_to("real")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_text() == "new"
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(SoulreadError, match="not an ordinary file"):
        write_text(tmp_path / "pipe", "new")
    assert (tmp_path / "pipe").is_fifo()


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    write_csv(tmp_path / "t.csv", pd.DataFrame({"reply": ["=1+1", "@x", "fine"], "chips": [-1.5, 0, 2]}))
    assert (tmp_path / "t.csv").read_text() == "reply,chips\n'=1+1,-1.5\n'@x,0\nfine,2\n"


def test_the_interval_is_students():
    samples = np.random.default_rng(0).normal(size=7)
    mean, half_width = mean_ci95(samples)
    assert (mean - half_width, mean + half_width) == pytest.approx(
        stats.ttest_1samp(samples, 0).confidence_interval()
    )

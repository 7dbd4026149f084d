import numpy as np
import pytest
from scipy.sparse import csr_array

from soulread.core.errors import SoulreadError
from soulread.core.params import param
from soulread.games.game import Terminal
from soulread.games.visible import opponent_moves, visible_hand
from soulread.opponents.posterior import log_likelihoods
from soulread.opponents.profiler import Profiler, load_profiler, save_profiler
from soulread.training.profiler.assessment import accuracy, read_test_windows
from soulread.training.profiler.config import ProfilerConfig, WindowsConfig
from soulread.training.profiler.training import as_layers, fit_mlp, train_profiler
from soulread.training.profiler.windows import play_windows

CONFIG = param("profiler.kuhn_poker", ProfilerConfig).model_copy(update={"max_epochs": 8})


@pytest.fixture(scope="module")
def trained(kuhn):
    windows = play_windows(
        kuhn.suitless, WindowsConfig(lengths=[10], matches=6000, windows_per_match=4), seed=5
    )
    return train_profiler(kuhn.suitless, windows, 10, CONFIG, seed=5), windows


def test_a_folded_card_stays_hidden_and_a_called_one_shows():
    folded = Terminal(("K", "J"), "Q", (("check", "bet", "call"), ("bet", "fold")))
    called = Terminal(("K", "J"), "", (("bet", "call"),))
    assert opponent_moves(visible_hand(folded, 0), 0) == [
        "against K: check,bet",
        "against K on Q: check,bet,call/bet,fold",
    ]
    assert opponent_moves(visible_hand(called, 1), 1) == ["holding K: bet"]


def test_the_likelihood_of_a_fold_sums_over_the_hidden_card(kuhn):
    terminal = kuhn.game.terminals.index(Terminal(("K", "J"), "", (("bet", "fold"),)))
    gto3 = [opponent.name for opponent in kuhn.opponents].index("gto3")
    # The jack always folds and the queen two times in three; each deal has chance 1/6.
    assert np.exp(log_likelihoods(kuhn, 0)[terminal, gto3]) == pytest.approx((1 + 2 / 3) / 6)


def test_the_profiler_comes_near_the_known_bayes_limit(kuhn, trained):
    table = accuracy(read_test_windows(kuhn.suitless, *trained)).query("observer == 'gto'")
    assert list(table["bayes_limit"]) == pytest.approx([0.59, 0.71], abs=0.04)
    assert table["gap"].abs().max() < 0.03


@pytest.mark.parametrize("classes", [2, 4])
def test_plain_arrays_predict_as_scikit_learn_does(classes):
    features = np.random.default_rng(0).poisson(1, (400, 6)).astype(np.float32)
    mlp = fit_mlp(features, features[:, :classes].argmax(axis=1), CONFIG, seed=0)
    profiler = Profiler(10, tuple("abcd"[:classes]), CONFIG.confidence, (as_layers(mlp),) * 2)
    evidence = profiler.evidence(0, csr_array(features))
    assert np.allclose(profiler.probabilities(0, evidence), mlp.predict_proba(features), atol=1e-5)
    for number, chances in zip(profiler.read_numbers(0, evidence), mlp.predict_proba(features), strict=True):
        level = "sure" if chances.max() >= 0.8 else "likely" if chances.max() >= 0.55 else "unsure"
        assert profiler.reads[number] == ("abcd"[chances.argmax()], level)


def test_a_profiler_survives_its_file(trained, tmp_path):
    path, profiler = tmp_path / "profiler.safetensors", trained[0]
    save_profiler(path, profiler)
    loaded, evidence = load_profiler(path), np.random.default_rng(0).normal(size=(5, 128))
    assert loaded.reads == profiler.reads
    assert np.array_equal(loaded.probabilities(1, evidence), profiler.probabilities(1, evidence))
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(SoulreadError, match="Cannot load the profiler"):
        load_profiler(path)

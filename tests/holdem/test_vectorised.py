"""The samplers, the sparse product and the compiled features, each against a plain version."""

import os
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.network import Network
from soulread.agents.holdem.ppo.features import SAMPLES, features
from soulread.agents.holdem.products import layer_gradient, product
from soulread.core.simd import load_row, store_row
from soulread.holdem.cards import NO_CARD, parse_cards
from soulread.holdem.engine import CALL, FOLD, deal
from soulread.holdem.preflop import preflop_outlook
from soulread.holdem.reads import blank_reads, update_reads
from soulread.holdem.sampled_equity import LANES, _lane_ranks, equity_against, outlook, strength
from soulread.holdem.showdown import CLASS_SHIFT, hand_ranks
from soulread.holdem.texture import texture
from soulread.holdem.vector_env import VectorEnv


@njit
def lane_ranks(suits, size):
    ranks = np.empty((len(suits) // 4, LANES), np.uint32)
    for row in range(len(ranks)):
        c, d = load_row(suits, 4 * row, LANES), load_row(suits, 4 * row + 1, LANES)
        h, s = load_row(suits, 4 * row + 2, LANES), load_row(suits, 4 * row + 3, LANES)
        store_row(ranks, row, _lane_ranks((c, d, h, s), size))
    return ranks.ravel()


@pytest.mark.parametrize("size", [2, 5, 6, 7])
def test_ranks_in_lanes_have_the_order_of_the_plain_ones(size):
    rng = np.random.default_rng(size)
    decks = (
        range(52),
        range(32, 52),
        range(40, 52),
        [*range(20), *range(48, 52)],
        range(0, 52, 2),
        range(0, 52, 4),
    )
    hands = np.vstack([rng.permuted(np.tile(deck, (400 * LANES, 1)), axis=1)[:, :size] for deck in decks])
    suits = np.stack([((hands % 4 == suit) << hands // 4).sum(axis=1) for suit in range(4)])
    suits = suits.reshape(4, -1, LANES).swapaxes(0, 1).reshape(-1, LANES).astype(np.uint16, order="C")
    ours, plain = lane_ranks(suits, size), hand_ranks(hands.astype(np.int8))
    assert len(np.unique(plain >> CLASS_SHIFT)) == (2 if size == 2 else 9)
    assert np.array_equal(*(np.unique(ranks, return_inverse=True)[1] for ranks in (ours, plain)))
    assert np.array_equal(ours >> CLASS_SHIFT, np.minimum(plain >> CLASS_SHIFT, 7))


def shares(first, second, board):
    ranks = (hand_ranks(np.hstack([hole, board], dtype=np.int8)) for hole in (first, second))
    return (np.sign(next(ranks) - next(ranks)) + 1) / 2


def exact_outlook(hole, board):
    """By enumeration, and the variance of one sample's share."""
    rest = np.setdiff1d(range(52), hole + board)
    pairs, runouts = (np.array(list(combinations(rest, n)), np.int8) for n in (2, 5 - len(board)))
    theirs, runout = pairs.repeat(len(runouts), axis=0), np.tile(runouts, (len(pairs), 1))
    possible = (theirs[:, :, None] != runout[:, None]).all(axis=(1, 2))
    theirs, runout = theirs[possible], runout[possible]
    mine, shown = (np.tile(np.int8(cards), (len(theirs), 1)) for cards in (hole, board))
    last = shares(mine, theirs, np.hstack([shown, runout]))
    hit = hand_ranks(np.hstack([theirs, shown])) >> CLASS_SHIFT > hand_ranks(shown[:1]) >> CLASS_SHIFT
    return [last.mean(), last[hit].mean(), shares(mine, theirs, shown).mean()], last.var()


def rows_of(hole, board, count):
    return (np.tile(np.int8(cards), (count, 1)) for cards in (hole, board + [NO_CARD] * (5 - len(board))))


@pytest.mark.parametrize(
    ("hole", "board"),
    [("5h4h", "6h7hKs"), ("2cAs", "2d3c4cAh"), ("QdJd", "TdTs9d2c"), ("8s8d", "2c5c9cJh3d")],
)
def test_samples_have_the_exact_mean_and_are_independent(hole, board):
    hole, board, count = parse_cards(hole), parse_cards(board), 20_000
    exact, variance = exact_outlook(hole, board)
    assert outlook(*rows_of(hole, board, 1), np.array([3]), 4_000_000)[0] == pytest.approx(exact, abs=0.0012)
    for samples in (1, 20, LANES + 1, 96):
        sampled = strength(*rows_of(hole, board, count), np.arange(count), samples)
        assert sampled.mean() == pytest.approx(exact[0], abs=4 * (variance / samples / count) ** 0.5)
        assert sampled.var() == pytest.approx(variance / samples, rel=0.05)
        assert abs(np.corrcoef(sampled[1:], sampled[:-1])[0, 1]) < 4 / count**0.5


@given(st.integers(0, 70), st.integers(1, 200), st.integers(1, 200), st.booleans(), st.integers(0, 10**6))
def test_the_sparse_products_are_numpys(rows, units, width, gated, seed):
    rng = np.random.default_rng(seed)
    shapes = (rows, units), (units, width), (1, width), (rows * gated, width)
    inputs, weight, bias, gate = (rng.standard_normal(shape, np.float32) for shape in shapes)
    inputs *= rng.random(inputs.shape) < rng.random()
    plain = inputs @ weight + bias
    expected = plain * (gate > 0) if gated else np.maximum(plain, 0)
    np.testing.assert_allclose(
        product(inputs, weight, bias, -np.inf if gated else 0.0, gate), expected, atol=1e-4
    )
    gradient = np.full((units + 1, width), np.nan, np.float32)
    layer_gradient(inputs, plain, gradient)
    np.testing.assert_allclose(gradient, np.vstack([inputs.T @ plain, plain.sum(axis=0)]), atol=1e-3)


def test_a_networks_row_does_not_depend_on_its_batch_and_a_fault_is_not_hidden():
    rng = np.random.default_rng(0)
    network, inputs = Network.random([70, 130, 5], rng), rng.standard_normal((1100, 70), np.float32)
    inputs[7, 69] = np.nan
    outputs = network(inputs)
    assert np.flatnonzero(np.isnan(outputs).any(axis=1)).tolist() == [7]
    assert np.array_equal(outputs[1099:], network(inputs[1099:]))
    assert network.given(inputs[0, 50:])(inputs[:1, :50]) == pytest.approx(outputs[:1], abs=1e-6)
    with pytest.raises(ValueError, match="mismatch"):
        network(inputs[:, 1:])


def plain_texture(board):
    ranks, suits = np.divmod(board[board != NO_CARD], 4)
    if not len(ranks):
        return [0] * 5
    connected = max(len({rank % 13 for rank in range(low, low + 5)} & set(ranks)) for low in range(-1, 9))
    repeats = len(ranks) - len(set(ranks))
    return [
        ranks.max() / 12,
        ranks.mean() / 12,
        repeats / 2,
        (np.bincount(suits).max() - 1) / 3,
        (connected - 1) / 3,
    ]


def plain_features(view):
    """Of a view with one row."""
    hand, hole, read = view.betting[0], view.hole[0], view.read[0]
    before = preflop_outlook(view.hole)[0]
    now = outlook(view.hole, view.board, view.seed, SAMPLES)[0] if hand["street"] else before
    low, high = sorted(hole // 4)
    cards = [*(4 * now - 2), *(3 * now[:2] ** 6), 8 * before[0] - 4, high / 6 - 1, low / 6 - 1]
    cards += [high == low, hole[0] % 4 == hole[1] % 4, *plain_texture(view.board[0])]
    pot, owed = float(view.pot[0]), float(view.to_call[0])
    stakes = [*np.eye(4)[hand["street"]], hand["seat"], pot / 100, np.log(pot) / 2 - 1, (pot - owed) / 100]
    stakes += [4 * owed / (pot + owed), np.log1p(owed / (pot - owed)), pot + owed == 200]
    history = np.zeros((4, 2, 4))
    for turn, action in enumerate(hand["turn_action"][: hand["turn"]]):
        block = history[hand["turn_street"][turn], int(hand["turn_seat"][turn] != hand["seat"])]
        if action > CALL:
            block[:2] = block[0] + 1, (action - 2) / 2
        else:
            block[3 if hand["turn_to_call"][turn] else 2] = 1
    counts, (shown, total) = read[:-4].reshape(6, 5), read[-4:].reshape(2, 2).T
    seen = counts.sum(axis=1, keepdims=True)
    known = 2 * (counts - seen / 5) / (seen + 3), seen / (seen + 12), 6 * (total - shown / 2) / (shown + 3)
    return np.concatenate([cards, stakes, history, *known], axis=None)


class Compared:
    def probabilities(self, view):
        plain = [plain_features(view.take(np.array([row]))) for row in range(len(view.hole))]
        np.testing.assert_allclose(features(view), plain, atol=1e-5)
        return 0.5 * BOTS["random"].probabilities(view) + 0.5 * BOTS["always-call"].probabilities(view)


def test_features_and_textures_are_the_plain_ones():
    rng = np.random.default_rng(0)
    env, boards = VectorEnv(24, rng), deal(500, rng)[:, 4:].copy()
    for _ in range(6):
        env.play(Compared(), Compared())
    np.testing.assert_allclose(texture(boards), [plain_texture(board) for board in boards], atol=1e-6)


def test_a_read_counts_each_action_in_its_spot_and_the_last_shown_raise_and_call():
    rng = np.random.default_rng(0)
    hands, reads = VectorEnv(400, rng).play(BOTS["random"], BOTS["random"]), blank_reads(400)
    update_reads(reads, hands, rng)
    counts, shown = np.zeros((400, 6, 5)), np.full((400, 2), -1)
    for row, turn in zip(*np.nonzero(hands.turns), strict=True):
        hand = hands.betting[row]
        action, facing = hand["turn_action"][turn], int(hand["turn_to_call"][turn] > 0)
        spot = 0 if turn == 0 else 1 + facing + 2 * (hand["turn_street"][turn] > 0)
        is_all_in = hand["turn_pot"][turn] + hand["turn_to_call"][turn] == 200
        counts[row, 5 if is_all_in else spot, action] += 1
        if hands.showdown[row] and action != FOLD and (action > CALL or facing):
            shown[row, int(action == CALL)] = turn
    assert np.array_equal(reads[:, :-4], counts.reshape(400, -1))
    assert np.array_equal(reads[:, -4::2], shown >= 0)
    rows, kinds = np.nonzero(shown >= 0)
    close = strength(hands.hole[rows], hands.board_at(rows, shown[rows, kinds]), rows, 2000)
    assert (reads[rows, 2 * kinds - 3] - close).std() < 0.5 / 16**0.5


def results():
    rng = np.random.default_rng(0)
    cards, seeds = deal(200, rng), np.arange(200)
    board = np.where(np.arange(5) < rng.choice([0, 3, 4, 5], (200, 1)), cards[:, 4:], np.int8(NO_CARD))
    sampled = (
        outlook(cards[:, :2], board, seeds, 40),
        equity_against(cards[:, :2], cards[:, 2:4], board, seeds, 40),
    )
    whole = rng.integers(-2, 3, (3, 70, 70)).astype(np.float32)  # No sum of these is rounded.
    return np.concatenate([*sampled, product(whole[0], whole[1], whole[2, :1], 0.0, whole[2])], axis=None)


@pytest.mark.slow
def test_a_processor_with_no_wide_registers_gets_the_same_results(tmp_path):
    script = "import runpy, sys; runpy.run_path(sys.argv[1])['results']().tofile(sys.argv[2])"
    plain = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script, __file__, tmp_path / "results"], env=plain, check=True)
    assert np.array_equal(np.fromfile(tmp_path / "results", np.float32), results())

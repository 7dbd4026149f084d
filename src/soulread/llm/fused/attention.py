"""Attention in which a node meets its ancestors alone: about a hundred, of a batch's thousands of nodes.

Queries are [node, head, feature], already scaled. Keys and values are [row, shared head, feature].
`width` is a tuple as long as a head.
"""

import numpy as np
from numba import njit
from numpy import float32
from numpy.typing import NDArray

from soulread.llm.fused.kernels import compiled, exp
from soulread.llm.fused.vectors import add_scaled, dot, load, store, zeros
from soulread.llm.paths import NO_ROW

Width = tuple[int, ...]
# Softmax runs over a multiple of this many scores, so that its loops have no slow remainder.
ROUND = 16


def rounded(count: int) -> int:
    return -(-count // ROUND) * ROUND


@njit(inline="always")
def _list_rows(paths: NDArray, node: int, rows: NDArray) -> int:
    count = 0
    for position in range(paths.shape[1]):
        if paths[node, position] != NO_ROW:
            rows[count] = paths[node, position]
            count += 1
    return count


@compiled
def attend(
    paths: NDArray,
    width: Width,
    shares: NDArray,
    queries: NDArray,
    keys: NDArray,
    values: NDArray,
    out: NDArray,
) -> None:
    """`shares` [node, head, rounded length of a path] gets the softmax. With one row it is only scratch."""
    (nodes, heads, _), shared, zero = queries.shape, keys.shape[1], zeros(width)
    rows, scores = np.empty(paths.shape[1], np.int64), np.zeros(shares.shape[2], float32)
    for group in range(shared):
        for node in range(nodes):
            count, kept = _list_rows(paths, node, rows), np.uint64(node % len(shares))
            for head in range(group * heads // shared, (group + 1) * heads // shared):
                query, top, total = load(queries, node * heads + head, zero), float32(-np.inf), float32(0)
                for j in range(count):
                    scores[j] = dot(query, load(keys, rows[j] * shared + group, zero))
                    top = max(top, scores[j])
                for j in range(scores.size):
                    scores[j] = exp(scores[j] - top) if j < count else float32(0)
                    total += scores[j]
                for j in range(scores.size):
                    scores[j] = shares[kept, np.uint64(head), j] = scores[j] * (float32(1) / total)
                mixed = zero
                for j in range(count):
                    mixed = add_scaled(mixed, scores[j], load(values, rows[j] * shared + group, zero))
                store(out, node * heads + head, mixed)


@compiled
def attention_gradient(
    paths: NDArray,
    width: Width,
    shares: NDArray,
    inputs: tuple[NDArray, ...],
    d_out: NDArray,
    gradients: tuple[NDArray, ...],
) -> None:
    """Fills the gradients of the `inputs`, which are queries, keys and values. They must start as zeros."""
    (queries, keys, values), (d_queries, d_keys, d_values) = inputs, gradients
    (nodes, heads, _), shared, zero = queries.shape, keys.shape[1], zeros(width)
    rows, d_shares = np.empty(paths.shape[1], np.int64), np.empty(paths.shape[1], float32)
    for group in range(shared):
        for node in range(nodes):
            count = _list_rows(paths, node, rows)
            for head in range(group * heads // shared, (group + 1) * heads // shared):
                at, mean, d_query = node * heads + head, float32(0), zero
                query, d_mixed = load(queries, at, zero), load(d_out, at, zero)
                for j in range(count):
                    row, share = rows[j] * shared + group, shares[node, head, j]
                    d_shares[j] = dot(d_mixed, load(values, row, zero))
                    mean += share * d_shares[j]
                    store(d_values, row, add_scaled(load(d_values, row, zero), share, d_mixed))
                for j in range(count):
                    row, d_score = rows[j] * shared + group, shares[node, head, j] * (d_shares[j] - mean)
                    d_query = add_scaled(d_query, d_score, load(keys, row, zero))
                    store(d_keys, row, add_scaled(load(d_keys, row, zero), d_score, query))
                store(d_queries, at, d_query)

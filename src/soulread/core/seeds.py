"""Seeds derive from names, so adding one thing to a run changes the draws of no other."""

import hashlib

import numpy as np


def derive_seed(seed: int, *names: object) -> int:
    """A 32-bit seed, the widest that NumPy, numba, scikit-learn and torch all take."""
    digest = hashlib.sha256("\0".join(map(str, (seed, *names))).encode()).digest()
    return int.from_bytes(digest[:4], "little")


def generator(seed: int, *names: object) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, *names))

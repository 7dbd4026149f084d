"""Seeds derive from names, so adding one thing to a run changes the draws of no other."""

import hashlib

import numpy as np


def derive_seed(seed: int, *names: object) -> int:
    """A 32-bit seed, the widest that NumPy, numba, scikit-learn and torch all take."""
    digest = hashlib.sha256("\0".join(map(str, (seed, *names))).encode()).digest()
    return int.from_bytes(digest[:4], "little")


def generator(seed: int, *names: object) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, *names))


def private_generator(seed: object, *names: object) -> np.random.Generator:
    """A generator whose draws do not give `seed` away. One from 32 bits would, to whoever tried them all."""
    digest = hashlib.sha256("\0".join(map(str, ("private", seed, *names))).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest, "little"))

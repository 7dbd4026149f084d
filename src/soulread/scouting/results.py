"""What a player won, with intervals."""

from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from soulread.core.stats import mean_ci95
from soulread.games.sequence_form import Floats

Z = float(ndtri(0.975))


def mean_and_ci95(values: Floats) -> tuple[float, float | None]:
    """One hand gives no interval."""
    mean, ci95 = mean_ci95(values)
    return mean, ci95 if values.size > 1 else None


def ci95_within(values: Floats, groups: np.ndarray) -> float | None:
    """The interval of the mean where the groups' sizes are fixed, as those of alternating seats are."""
    parts = [values[groups == group] for group in np.unique(groups)]
    if min(part.size for part in parts) < 2:
        return mean_and_ci95(values)[1]
    error = np.sqrt(sum(part.size * part.var(ddof=1) for part in parts)) / values.size
    return float(stdtrit(values.size - len(parts), 0.975) * error)


def share_interval(parts: np.ndarray, wholes: np.ndarray) -> tuple[float, float]:
    """Wilson's 95% interval for a ratio of sums over hands.

    Choices within a hand go together, so the sample is only as large as its spread between hands shows.
    """
    total = float(wholes.sum())
    share = parts.sum() / total
    variance = ((parts - share * wholes) ** 2).sum() / total**2
    size = min(total, share * (1 - share) / variance) if variance > 0 else np.count_nonzero(wholes)
    centre, width = share + Z**2 / (2 * size), Z * np.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2))
    low, high = np.clip(np.array([centre - width, centre + width]) / (1 + Z**2 / size), 0, 1)
    return float(min(low, share)), float(max(high, share))


def seat_results(chips: Floats, seats: np.ndarray) -> list[dict[str, Any]]:
    """Both seats together, then each. A split pot is not a win."""
    rows = []
    for seat, chosen in {"both": seats >= 0, "0": seats == 0, "1": seats == 1}.items():
        if (won := chips[chosen]).size:
            low, high = share_interval(won > 0, np.ones(won.size, bool))
            rows.append(
                {
                    "seat": seat,
                    "hands": won.size,
                    "net_chips": int(won.sum()),
                    "chips_per_hand": float(won.mean()),
                    "ci95": ci95_within(won, seats[chosen]),
                    "win_rate": float((won > 0).mean()),
                    "win_rate_low": low,
                    "win_rate_high": high,
                }
            )
    return rows

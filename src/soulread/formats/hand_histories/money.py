"""Exact money: every amount is a whole number of hundred-millionths of a chip."""

import re
from decimal import Decimal, InvalidOperation

from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.memo import memoized

CHIP = 10**8
CENT = CHIP // 100
MAX_CHIPS = 10**15
UNKNOWN_STACK = 1000 * MAX_CHIPS * CHIP  # More than any bet can take.
WRITTEN = re.compile(r"[^\w\s.,+-]?(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?[^\w\s.,]?")


@memoized
def amount(value: object) -> int:
    """A number, or its digits."""
    try:
        number = Decimal(str(value))
        if number.copy_abs() <= MAX_CHIPS:
            return round(number * CHIP)
    except InvalidOperation:
        raise SoulreadError(f"{value!r:.30} is not an amount") from None
    raise SoulreadError(f"an amount is over the limit of {MAX_CHIPS:,}")


@memoized
def stack(value: object) -> int:
    return UNKNOWN_STACK if str(value).lower() in ("inf", "+inf", "infinity") else amount(value)


@memoized
def written_amount(text: str) -> int:
    """An amount as a site prints it, such as `$1,250.50`."""
    if not (found := WRITTEN.fullmatch(text)):
        raise SoulreadError(f"{text!r:.30} is not an amount such as 1,250.50")
    return amount(found[1].replace(",", "") + (found[2] or ""))


def digits(money: int) -> str:
    if money == UNKNOWN_STACK:
        return "inf"
    whole, part = divmod(abs(money), CHIP)
    return "-" * (money < 0) + f"{whole}.{part:08}".rstrip("0").rstrip(".")


def chips(money: int) -> float:
    return money / CHIP

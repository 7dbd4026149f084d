"""A player's results, plain and with all-ins paid at equity."""

import math
from array import array
from collections import Counter
from typing import Any

import numpy as np

from soulread.formats.hand_histories.money import chips
from soulread.formats.hand_histories.replay import Replay
from soulread.scouting.holdem.all_ins import expected_net, is_all_in
from soulread.scouting.results import mean_and_ci95


class Winnings:
    def __init__(self) -> None:
        # For each hand, in big blinds. NaN where the winner is unknown.
        self.plain, self.at_equity = array("d"), array("d")
        self._currency_of, self._currencies = array("I"), dict[str, int]()
        self._nets = Counter[str]()
        self._rake = Counter[str]()
        self.notes = Counter[str]()

    def add(self, played: Replay, seat: int) -> None:
        hand, net, notes = played.hand, played.net(seat), self.notes
        self._currency_of.append(self._currencies.setdefault(hand.currency, len(self._currencies)))
        expected = net
        if is_all_in(played, seat):
            equity = expected_net(played, seat)
            notes["all_ins_unseen" if equity is None else "all_ins"] += 1
            expected = net if equity is None else round(equity)
        self.plain.append(math.nan if net is None else net / hand.big_blind)
        self.at_equity.append(math.nan if expected is None else expected / hand.big_blind)
        self._nets[hand.currency] += net or 0
        if net is None:
            notes["unknown_winner"] += 1
        elif won := played.collected[seat]:
            notes["pots_before_rake" if played.rake is None else "pots_after_rake"] += 1
            if played.rake:
                self._rake[hand.currency] += played.rake * won // sum(filter(None, played.collected))
        if played.is_overruled:
            notes["overruled"] += 1

    def merge(self, later: "Winnings") -> None:
        places = [self._currencies.setdefault(name, len(self._currencies)) for name in later._currencies]
        self._currency_of.extend(map(places.__getitem__, later._currency_of))
        self.plain += later.plain
        self.at_equity += later.at_equity
        self._nets.update(later._nets)
        self._rake.update(later._rake)
        self.notes.update(later.notes)

    def summary(self) -> dict[str, Any]:
        """The first row of `results` has every hand. If currencies are mixed, a row for each follows."""
        names, places = list(self._currencies), np.array(self._currency_of)
        rows = [self._row(names, places >= 0)]
        if len(names) > 1:
            rows += [self._row([name], places == place) for place, name in enumerate(names)]
        counted = (
            "unknown_winner",
            "overruled",
            "pots_after_rake",
            "pots_before_rake",
            "all_ins",
            "all_ins_unseen",
        )
        notes = {name: self.notes[name] for name in counted}
        return {"results": rows, "rake_included": not notes["pots_before_rake"]} | notes

    def _row(self, currencies: list[str], chosen: np.ndarray) -> dict[str, Any]:
        chosen = chosen & np.isfinite(self.plain)

        def mean(values: "array[float]", times: int) -> tuple[float | None, float | None]:
            return mean_and_ci95(times * np.array(values)[chosen]) if chosen.any() else (None, None)

        return {
            "hands": int(chosen.sum()),
            "net_chips": chips(sum(self._nets[name] for name in currencies)),
            **dict(zip(("mbb_per_hand", "ci95"), mean(self.plain, 1000), strict=True)),
            **dict(zip(("bb_per_100", "bb_per_100_ci95"), mean(self.plain, 100), strict=True)),
            **dict(zip(("all_in_bb_per_100", "all_in_ci95"), mean(self.at_equity, 100), strict=True)),
            "rake_paid": chips(sum(self._rake[name] for name in currencies)),
            "currency": "mixed" if len(currencies) > 1 else currencies[0] or "chips",
        }

"""The release's fixed list of measures, which was for Kuhn, Leduc and hold'em."""

from soulread.reporting.results.declaration import built_in
from soulread.reporting.results.measures import CHIPS, MBB, POINTS, Measure, all_measures
from soulread.reporting.results.reading import NO_SPREAD, read_estimates

__all__ = ["CHIPS", "MBB", "MEASURES", "NO_SPREAD", "POINTS", "Measure", "read_estimates"]

MEASURES = tuple(all_measures(built_in(), {"kuhn_poker": "Kuhn poker", "leduc_poker": "Leduc poker"}))

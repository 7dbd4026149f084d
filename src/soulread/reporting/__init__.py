"""The report, the diff, the studies and the scout page."""

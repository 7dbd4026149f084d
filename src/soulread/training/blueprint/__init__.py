"""CFR on the abstraction: the blueprint, and restricted Nash responses."""

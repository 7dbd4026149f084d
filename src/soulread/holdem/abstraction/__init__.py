"""Hold'em made small enough to solve: the betting as a tree, and holdings in buckets."""

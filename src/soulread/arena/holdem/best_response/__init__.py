"""The true best response to a table: it sees its own cards and the board, with no buckets."""

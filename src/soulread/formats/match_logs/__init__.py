"""ACPC logs of Kuhn and Leduc."""

"""Agents that look their play up in a table of betting nodes by buckets."""

"""Matches between agents, and their scores."""

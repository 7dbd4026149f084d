"""The self-contained results page."""

"""Workspaces, data checks, and running the DVC stages through Prefect."""

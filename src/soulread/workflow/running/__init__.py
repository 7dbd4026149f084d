"""What a run needs from DVC, git and the system. Nothing here imports Prefect."""

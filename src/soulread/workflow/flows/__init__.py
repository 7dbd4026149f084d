"""The Prefect flows, their server and their deployments."""

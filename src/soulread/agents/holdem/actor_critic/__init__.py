"""The agent of "Bluffing with Precision" as it plays."""

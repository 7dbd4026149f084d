"""The PPO agent as it plays."""

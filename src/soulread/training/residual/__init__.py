"""PPO on top of the blueprint, to test what the paper's opponent model and bluff reward add to it."""

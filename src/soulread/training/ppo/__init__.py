"""The PPO agent and the league that it trains in."""

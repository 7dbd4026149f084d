"""What an agent is, how one is found by name, and the built-in ones."""

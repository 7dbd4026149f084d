"""Hold'em matches, and the attackers that need no training."""

"""Hold'em hand histories."""

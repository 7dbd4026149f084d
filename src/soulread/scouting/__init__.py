"""Reading a player from a log, and exploiting them within a budget."""

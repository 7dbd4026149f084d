"""The function behind each command. Each returns what its command prints as JSON."""

"""A language model behind a URL as an agent, which reads the match so far as text."""

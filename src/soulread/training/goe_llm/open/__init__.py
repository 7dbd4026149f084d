"""goe-llm-open: a language model that is told its opponent's tendencies, and is trained on generated ones."""

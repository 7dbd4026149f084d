"""The kinds of section in params.yaml."""

# Each holds an entry for each game. Kuhn and Leduc need theirs; other games have defaults.
GAME_SECTIONS = ("solver", "population", "styles", "windows", "profiler", "evaluation", "fights")
# Each may be empty or left out.
OPTIONAL_SECTIONS = ("mixtures", "untuned_agents", "trained_agents", "agents", "benchmark")

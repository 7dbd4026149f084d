"""The blocks of Llama and its relatives on a CPU: torch multiplies matrices, and numba does the rest."""

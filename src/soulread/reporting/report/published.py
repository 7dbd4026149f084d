"""Figures from the GOE-LLM paper (Qwen2.5-3B), to show beside ours."""

# Chips a hand in seat 0 and seat 1, averaged over its opponents: Tables 2 and 3.
CHIPS = {
    "kuhn_poker": {
        "random": (-0.145, -0.137),
        "gto": (-0.025, 0.076),
        "best-response": (0.142, 0.181),
        "llm": (-0.077, -0.073),
        "llm-om": (-0.100, -0.114),
        "gto-llm": (-0.001, 0.021),
        "goe-llm": (0.021, 0.133),
    },
    "leduc_poker": {
        "llm": (-0.577, -0.343),
        "llm-om": (-0.790, -0.285),
        "goe-llm": (0.083, 0.034),
    },
}

CAVEAT = {
    "kuhn_poker": "The paper does not list its opponents; the default ones here are fitted to its tables.",
    "leduc_poker": (
        "The paper's Leduc figures come from other opponents and other rules, and its 600 hands leave about "
        "± 0.28 on each cell, so they do not compare directly."
    ),
}

PROFILER_ACCURACY = 0.96

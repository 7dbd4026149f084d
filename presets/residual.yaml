# The paper's opponent model and bluff reward on top of the blueprint. See docs/holdem-residual.md.
holdem.residual.seeds: [0, 1, 2, 3, 4]

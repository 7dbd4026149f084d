# What a prompt says of each style. Play uses the first wording. A mixture with `vary_wording`
# trains on them all, and `held_out` is never trained on.
# params.yaml includes this file under styles.leduc_poker.

random: {wordings: [plays at random.]}
gto: {wordings: [plays a balanced equilibrium.]}
tight: {wordings: [is tight and folds weak hands.]}
loose: {wordings: [is loose and hates to fold.]}
passive: {wordings: [is passive and rarely raises.]}
aggressive: {wordings: [is aggressive and raises a lot.]}

# Opponents that nothing is trained on, milder and wilder than those of their style.
# params.yaml includes this file under evaluation.leduc_poker.held_out.

tight-mild: {style: tight, rule: tight, args: {t: 0.2}}
tight-wild: {style: tight, rule: tight, args: {t: 0.85}}
loose-mild: {style: loose, rule: loose, args: {t: 0.2}}
loose-wild: {style: loose, rule: loose, args: {t: 0.85}}
passive-mild: {style: passive, rule: passive, args: {t: 0.2}}
passive-wild: {style: passive, rule: passive, args: {t: 0.85}}
aggressive-mild: {style: aggressive, rule: aggressive, args: {t: 0.2}}
aggressive-wild: {style: aggressive, rule: aggressive, args: {t: 0.85}}

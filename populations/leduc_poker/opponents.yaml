# A style's rule moves a share t of some of the equilibrium's probability.
# params.yaml includes this file under population.leduc_poker.opponents.

random: {style: random, rule: uniform}
gto: {style: gto, rule: equilibrium}
tight1: {style: tight, rule: tight, args: {t: 0.3}}
tight2: {style: tight, rule: tight, args: {t: 0.5}}
tight3: {style: tight, rule: tight, args: {t: 0.7}}
loose1: {style: loose, rule: loose, args: {t: 0.3}}
loose2: {style: loose, rule: loose, args: {t: 0.5}}
loose3: {style: loose, rule: loose, args: {t: 0.7}}
passive1: {style: passive, rule: passive, args: {t: 0.3}}
passive2: {style: passive, rule: passive, args: {t: 0.5}}
passive3: {style: passive, rule: passive, args: {t: 0.7}}
aggressive1: {style: aggressive, rule: aggressive, args: {t: 0.3}}
aggressive2: {style: aggressive, rule: aggressive, args: {t: 0.5}}
aggressive3: {style: aggressive, rule: aggressive, args: {t: 0.7}}

# A table gives [seat 0, seat 1] by [J, Q, K]. The paper does not list its opponents;
# these are fitted to its Tables 2 and 10.
# params.yaml includes this file under population.kuhn_poker.opponents.

random: {style: random, rule: uniform}
gto1:
  style: gto
  rule: table
  args:
    bet: [[0, 0, 0], [0.333333333333, 0, 1]]
    call: [[0, 0.333333333333, 1], [0, 0.333333333333, 1]]
gto2:
  style: gto
  rule: table
  args:
    bet: [[0.166666666667, 0, 0.5], [0.333333333333, 0, 1]]
    call: [[0, 0.5, 1], [0, 0.333333333333, 1]]
gto3:
  style: gto
  rule: table
  args:
    bet: [[0.333333333333, 0, 1], [0.333333333333, 0, 1]]
    call: [[0, 0.666666666667, 1], [0, 0.333333333333, 1]]
bluff1: {style: bluff, rule: table, args: {bet: [[0.65, 0, 1], [0.45, 0.3, 1]], call: [[0, 0.8, 1], [0, 0.333333333333, 1]]}}
bluff2: {style: bluff, rule: table, args: {bet: [[0.65, 0, 1], [0.65, 0.6, 1]], call: [[0, 0.8, 1], [0, 0.333333333333, 1]]}}
bluff3: {style: bluff, rule: table, args: {bet: [[0.75, 0, 1], [0.45, 0.3, 1]], call: [[0, 0.85, 1], [0, 0.333333333333, 1]]}}
bluff4: {style: bluff, rule: table, args: {bet: [[0.75, 0, 1], [0.65, 0.6, 1]], call: [[0, 0.85, 1], [0, 0.333333333333, 1]]}}
bluff5: {style: bluff, rule: table, args: {bet: [[0.85, 0, 1], [0.45, 0.3, 1]], call: [[0, 0.9, 1], [0, 0.333333333333, 1]]}}
bluff6: {style: bluff, rule: table, args: {bet: [[0.85, 0, 1], [0.65, 0.6, 1]], call: [[0, 0.9, 1], [0, 0.333333333333, 1]]}}
bluff7: {style: bluff, rule: table, args: {bet: [[1, 0, 1], [0.45, 0.3, 1]], call: [[0, 0.95, 1], [0, 0.333333333333, 1]]}}
bluff8: {style: bluff, rule: table, args: {bet: [[1, 0, 1], [0.65, 0.6, 1]], call: [[0, 0.95, 1], [0, 0.333333333333, 1]]}}
value1: {style: value, rule: table, args: {bet: [[0, 0, 0], [0, 0.7, 1]], call: [[0, 0.6, 1], [0, 0.75, 1]]}}
value2: {style: value, rule: table, args: {bet: [[0, 0, 0], [0, 0.8, 1]], call: [[0, 0.7, 1], [0, 0.85, 1]]}}
value3: {style: value, rule: table, args: {bet: [[0, 0, 0], [0, 0.9, 1]], call: [[0, 0.8, 1], [0, 0.95, 1]]}}
value4: {style: value, rule: table, args: {bet: [[0, 0, 0], [0, 1, 1]], call: [[0, 0.85, 1], [0, 1, 1]]}}
passive1: {style: passive, rule: table, args: {bet: [[0, 0, 0], [0, 0.3, 1]], call: [[0, 0.25, 1], [0, 0.3, 1]]}}
passive2: {style: passive, rule: table, args: {bet: [[0, 0, 0], [0, 0.27, 1]], call: [[0, 0.17, 1], [0, 0.27, 1]]}}
passive3: {style: passive, rule: table, args: {bet: [[0, 0, 0], [0, 0.22, 1]], call: [[0, 0.1, 1], [0, 0.22, 1]]}}
passive4: {style: passive, rule: table, args: {bet: [[0, 0, 0], [0, 0.17, 1]], call: [[0, 0, 1], [0, 0.17, 1]]}}
aggressive1: {style: aggressive, rule: table, args: {bet: [[0.45, 0, 1], [0.45, 0, 0.85]], call: [[0, 0.62, 1], [0, 0.3, 1]]}}
aggressive2: {style: aggressive, rule: table, args: {bet: [[0.5, 0, 1], [0.52, 0, 0.85]], call: [[0, 0.62, 1], [0, 0.27, 1]]}}
aggressive3: {style: aggressive, rule: table, args: {bet: [[0.57, 0, 1], [0.6, 0, 0.85]], call: [[0, 0.62, 1], [0, 0.24, 1]]}}
aggressive4: {style: aggressive, rule: table, args: {bet: [[0.65, 0, 1], [0.67, 0, 0.85]], call: [[0, 0.62, 1], [0, 0.2, 1]]}}

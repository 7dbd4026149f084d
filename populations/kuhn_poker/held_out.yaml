# Opponents that nothing is trained on, milder and wilder than those of their style.
# params.yaml includes this file under evaluation.kuhn_poker.held_out.

bluff-mild: {style: bluff, rule: table, args: {bet: [[0.55, 0, 1], [0.55, 0.2, 1]], call: [[0, 0.75, 1], [0, 0.35, 1]]}}
bluff-wild: {style: bluff, rule: table, args: {bet: [[0.95, 0.2, 1], [0.8, 0.7, 1]], call: [[0, 0.9, 1], [0, 0.45, 1]]}}
value-mild: {style: value, rule: table, args: {bet: [[0, 0, 0], [0, 0.6, 1]], call: [[0, 0.55, 1], [0, 0.65, 1]]}}
value-wild: {style: value, rule: table, args: {bet: [[0, 0.15, 0.3], [0.05, 1, 1]], call: [[0, 0.95, 1], [0, 1, 1]]}}
passive-mild: {style: passive, rule: table, args: {bet: [[0.03, 0, 0.1], [0.05, 0.3, 1]], call: [[0, 0.25, 1], [0, 0.3, 1]]}}
passive-wild: {style: passive, rule: table, args: {bet: [[0, 0, 0], [0, 0.1, 0.9]], call: [[0, 0, 1], [0, 0.1, 1]]}}
aggressive-mild: {style: aggressive, rule: table, args: {bet: [[0.4, 0, 1], [0.4, 0, 0.9]], call: [[0, 0.62, 1], [0, 0.32, 1]]}}
aggressive-wild: {style: aggressive, rule: table, args: {bet: [[0.75, 0.05, 1], [0.75, 0.05, 0.8]], call: [[0, 0.6, 1], [0, 0.15, 1]]}}

# Every stage on the real model, as briefly as it will go. The results mean nothing.
windows.kuhn_poker.matches: 200
windows.leduc_poker.matches: 100
profiler.kuhn_poker.max_epochs: 10
profiler.leduc_poker.max_epochs: 10
mixtures.kuhn-paper.rows: 1000
mixtures.kuhn-plus.rows: 1000
mixtures.kuhn-open.rows: 200
mixtures.kuhn-open.generated: {members: 10, reads: 2}
mixtures.leduc-paper.rows: 1000
mixtures.leduc-plus.rows: 1000
llm.max_reply_tokens: 11
recipes.grpo.warm_start.steps: 20
recipes.grpo.grpo.steps: 3
recipes.grpo.grpo.prompts: 4
trained_agents:
  kuhn-goe-llm: {game: kuhn_poker, name: goe-llm, model: main, mixture: kuhn-paper, recipe: grpo}
evaluation.kuhn_poker.matches: 2
evaluation.leduc_poker.matches: 2
fights.kuhn_poker.hands: 40
fights.kuhn_poker.matches: 4
fights.leduc_poker.hands: 40
fights.leduc_poker.matches: 4
fights.leduc_poker.budgeted.risks: []
fights.leduc_poker.curve_budgets: [0.1]
benchmark.hands: 20
benchmark.opponents: 2

holdem.paper.hands: 300
holdem.paper.hands_per_update: 20
holdem.paper.checkpoint_every: 100
holdem.paper.curriculum.pretrain_hands: 100
holdem.paper.curriculum.longest_stay: 100
holdem.paper.coach.every: 200
holdem.paper.coach.max_tokens: 12
holdem.paper.test.hands: 100
holdem.paper.test.match_hands: 20
holdem.agent.ppo.hands: 30000
holdem.agent.ppo.tables: 1000
holdem.agent.league.promotion_checks: [15]
holdem.agent.league.promotion_hands: 100
holdem.blueprint.boards: 256
holdem.blueprint.buckets: {clusters: [4, 4, 4], textures: [false, false, false], boards: 2}
holdem.blueprint.test_boards: 20
holdem.adaptive.buckets: {clusters: [2, 2, 2], textures: [false, false, false], boards: 2}
holdem.adaptive.base_boards: 64
holdem.adaptive.boards: 1
holdem.adaptive.test_boards: 2
holdem.leaks: {players: 1, sittings: 1, length: 4}
holdem.attacked: {adaptive: 0.1}
holdem.true_best_response: null # It takes over a minute at any size.
holdem.exploit.sitting_share: 0 # Its shortest training is 16,400 hands.
holdem.matches.hands: 60
holdem.matches.cross_play_hands: 20
holdem.prediction.train_hands: 1000
holdem.prediction.test_hands: 200
holdem.prediction.candidates: 30
holdem.exploit.lbr_hands: 10
holdem.exploit.learner.hands: 2000
holdem.exploit.learner.tables: 200
holdem.exploit.test_hands: 100

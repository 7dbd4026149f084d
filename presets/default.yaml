# The default value of every key that another preset changes. `soulread preset` applies these first.
# `absent` marks a key that only another preset adds.
windows.kuhn_poker.matches: 8000
windows.leduc_poker.matches: 8000
profiler.kuhn_poker.max_epochs: 200
profiler.leduc_poker.max_epochs: 200
mixtures.kuhn-paper.rows: 64000
mixtures.kuhn-plus.rows: 6000
mixtures.kuhn-open.rows: 6000
mixtures.kuhn-open.generated: {members: 300, reads: 24}
mixtures.leduc-paper.rows: 80000
mixtures.leduc-plus.rows: 80000
llm.max_reply_tokens: 20
recipes.grpo.warm_start.steps: 60
recipes.grpo.grpo.steps: 120
recipes.grpo.grpo.prompts: 48
trained_agents:
  kuhn-goe-llm: {game: kuhn_poker, name: goe-llm, model: main, mixture: kuhn-paper, recipe: grpo}
  kuhn-goe-llm-plus: {game: kuhn_poker, name: goe-llm-plus, model: main, mixture: kuhn-plus, recipe: supervised-style}
  kuhn-goe-llm-open: {game: kuhn_poker, name: goe-llm-open, model: main, mixture: kuhn-open, recipe: open}
  leduc-goe-llm-plus: {game: leduc_poker, name: goe-llm-plus, model: main, mixture: leduc-plus, recipe: supervised}
evaluation.kuhn_poker.matches: 10
evaluation.leduc_poker.matches: 20
fights.kuhn_poker.hands: 3000
fights.kuhn_poker.matches: 100
fights.leduc_poker.hands: 600
fights.leduc_poker.matches: 50
fights.leduc_poker.budgeted.risks: [0.1, 0.3, 0.8]
fights.leduc_poker.curve_budgets: [0, 0.02, 0.1, 0.3, 0.6, 1, 2]
benchmark.hands: 600
benchmark.opponents: 24
models.main: HuggingFaceTB/SmolLM2-135M-Instruct
llm.prompt: compact
llm.micro_batch: 48
untuned_agents:
  kuhn-llm: {game: kuhn_poker, name: llm, model: main, read: none}
  leduc-llm: {game: leduc_poker, name: llm, model: main, read: none}
evaluation.kuhn_poker.play: likeliest
evaluation.leduc_poker.play: likeliest
holdem.paper.hands: 10000
holdem.paper.hands_per_update: 10
holdem.paper.checkpoint_every: 500
holdem.paper.curriculum.pretrain_hands: 2000
holdem.paper.curriculum.longest_stay: 4000
holdem.paper.coach.every: 500
holdem.paper.coach.max_tokens: 24
holdem.paper.test.hands: 1000
holdem.paper.test.match_hands: 4000
holdem.agent.ppo.hands: 4000000
holdem.agent.ppo.tables: 4000
holdem.agent.league.promotion_checks: [4, 8, 12, 16, 24, 32, 64, 128]
holdem.agent.league.promotion_hands: 8000
holdem.blueprint.boards: 900000
holdem.blueprint.buckets: {clusters: [40, 24, 16], textures: [true, true, true], boards: 60}
holdem.blueprint.test_boards: 10000
holdem.adaptive.buckets: {clusters: [32, 24, 16], textures: [false, false, false], boards: 200}
holdem.adaptive.base_boards: 160000
holdem.adaptive.boards: 10000
holdem.adaptive.test_boards: 300
holdem.leaks: {players: 2, sittings: 100, length: 200}
holdem.attacked: {paper: 0.1, blueprint: 1, adaptive: 1}
holdem.true_best_response: {flops: 6, preflop_boards: 30000}
holdem.exploit.sitting_share: 0.4
holdem.residual.seeds: []
holdem.matches.hands: 100000
holdem.matches.cross_play_hands: 20000
holdem.prediction.train_hands: 40000
holdem.prediction.test_hands: 3000
holdem.prediction.candidates: 200
holdem.exploit.lbr_hands: 8000
holdem.exploit.learner.hands: 3000000
holdem.exploit.learner.tables: 4000
holdem.exploit.test_hands: 100000
holdem.paper.coach.kind: model
holdem.exploited: [agent]
holdem.study.seeds: []
holdem.study.conditions: {}
holdem.paper.environment: soulread
holdem.paper.coach.chat.model: HuggingFaceTB/SmolLM2-135M-Instruct
holdem.paper.coach.chat.url: null
holdem.paper.coach.chat.key_variable: SOULREAD_API_KEY
holdem.paper.adherence.every: 500
mixtures.kuhn-gto: absent
mixtures.kuhn-no-profiler: absent
mixtures.kuhn-ntdc: absent
mixtures.leduc-gto: absent
mixtures.leduc-no-profiler: absent
mixtures.leduc-ntdc: absent
mixtures.kuhn-neither: absent
mixtures.kuhn-cycle-only: absent
mixtures.kuhn-conflict-only: absent
mixtures.kuhn-cycle-and-conflict: absent
mixtures.kuhn-plus-no-passive: absent
recipes.plus-grpo: absent
recipes.plus-both: absent
recipes.plus-both-style: absent
models.smaller: absent
models.larger: absent
models.untuned: absent
mixtures.kuhn-open-think: absent
mixtures.leduc-open: absent
recipes.open-long: absent
windows.kuhn_poker.lengths: [10]
games.dice: absent
games.goofspiel: absent
mixtures.dice: absent
mixtures.goofspiel: absent
recipes.short: absent
recipes.shorter: absent
windows.goofspiel: absent

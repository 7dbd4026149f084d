# Every variant and ablation of both papers.
include: [ablations, open]

# GOE-LLM: three seeds on Kuhn and one on Leduc.
windows.kuhn_poker.lengths: [10, 3, 50]
models.larger: HuggingFaceTB/SmolLM2-360M-Instruct
mixtures.kuhn-plus-no-passive:
  game: kuhn_poker
  read: uncertain
  rows: 5000
  vary_wording: true
  explore: 0.3
  allow_cycles: true
  matchups:
    - {opponent: random, agent: counter-random, size: 1}
    - {opponent: gto, agent: counter-gto, size: 1}
    - {opponent: bluff, agent: counter-bluff, size: 1}
    - {opponent: value, agent: counter-value, size: 1}
    - {opponent: aggressive, agent: counter-aggressive, size: 1}
# A cycle and conflicting labels, varied apart. Labels conflict where a prompt leaves out the style.
mixtures.kuhn-neither:
  game: kuhn_poker
  read: style
  rows: 64000
  matchups:
    - {opponent: bluff, agent: counter-bluff, size: 1}
    - {opponent: passive, agent: counter-passive, size: 1}
    - {opponent: aggressive, agent: counter-aggressive, size: 1}
mixtures.kuhn-cycle-only:
  game: kuhn_poker
  read: style
  rows: 64000
  allow_cycles: true
  matchups:
    - {opponent: bluff, agent: counter-bluff, size: 1}
    - {opponent: passive, agent: counter-passive, size: 1}
    - {opponent: value, agent: counter-value, size: 1}
mixtures.kuhn-conflict-only:
  game: kuhn_poker
  read: none
  rows: 64000
  matchups:
    - {opponent: bluff, agent: counter-bluff, size: 1}
    - {opponent: passive, agent: counter-passive, size: 1}
    - {opponent: aggressive, agent: counter-aggressive, size: 1}
mixtures.kuhn-cycle-and-conflict:
  game: kuhn_poker
  read: none
  rows: 64000
  allow_cycles: true
  matchups:
    - {opponent: bluff, agent: counter-bluff, size: 1}
    - {opponent: passive, agent: counter-passive, size: 1}
    - {opponent: value, agent: counter-value, size: 1}
recipes.plus-grpo:
  trained_blocks: 2
  candidate_tokens: 24
  warm_start: {steps: 40, prompts: 4, learning_rate: 0.001, decay: 1}
  grpo: {steps: 120, prompts: 48, learning_rate: 0.0003, decay: 0.5, group: 8, min_probability: 0.003, updates_per_batch: 1, clip: 0.2, kl_coefficient: 0.3, kl_clamp: null, averaging: sequence}
recipes.plus-both:
  trained_blocks: 2
  candidate_tokens: 24
  warm_start: {steps: 40, prompts: 4, learning_rate: 0.001, decay: 1}
  supervised: {steps: 800, prompts: 32, learning_rate: 0.0005, decay: 0.6}
  grpo: {steps: 60, prompts: 48, learning_rate: 0.0001, decay: 0.5, group: 8, min_probability: 0.003, updates_per_batch: 1, clip: 0.2, kl_coefficient: 0.3, kl_clamp: null, averaging: sequence}
recipes.plus-both-style:
  trained_blocks: 2
  candidate_tokens: 24
  name_style: true
  warm_start: {steps: 40, prompts: 4, learning_rate: 0.001, decay: 1}
  supervised: {steps: 400, prompts: 32, learning_rate: 0.0005, decay: 0.6}
  grpo: {steps: 60, prompts: 48, learning_rate: 0.0001, decay: 0.5, group: 8, min_probability: 0.003, updates_per_batch: 1, clip: 0.2, kl_coefficient: 0.3, kl_clamp: null, averaging: sequence}
untuned_agents:
  kuhn-llm: {game: kuhn_poker, name: llm, model: main, read: none}
  kuhn-llm-om: {game: kuhn_poker, name: llm-om, model: main, read: style}
  kuhn-llm-large: {game: kuhn_poker, name: llm-large, model: untuned, read: none, examples: 4}
  kuhn-llm-large-om: {game: kuhn_poker, name: llm-large-om, model: untuned, read: style, examples: 4}
  leduc-llm: {game: leduc_poker, name: llm, model: main, read: none}
  leduc-llm-om: {game: leduc_poker, name: llm-om, model: main, read: style}
trained_agents:
  kuhn-gto-llm: {game: kuhn_poker, name: gto-llm, model: main, mixture: kuhn-gto, recipe: grpo, runs: 3}
  kuhn-goe-llm: {game: kuhn_poker, name: goe-llm, model: main, mixture: kuhn-paper, recipe: grpo, runs: 3}
  kuhn-goe-llm-no-profiler: {game: kuhn_poker, name: goe-llm-no-profiler, model: main, mixture: kuhn-no-profiler, recipe: grpo, runs: 3}
  kuhn-goe-llm-ntdc: {game: kuhn_poker, name: goe-llm-ntdc, model: main, mixture: kuhn-ntdc, recipe: grpo, runs: 3}
  kuhn-goe-llm-larger: {game: kuhn_poker, name: goe-llm-larger, model: larger, mixture: kuhn-paper, recipe: grpo, runs: 3}
  kuhn-neither: {game: kuhn_poker, name: neither, model: main, mixture: kuhn-neither, recipe: grpo, runs: 3}
  kuhn-cycle-only: {game: kuhn_poker, name: cycle-only, model: main, mixture: kuhn-cycle-only, recipe: grpo, runs: 3}
  kuhn-conflict-only: {game: kuhn_poker, name: conflict-only, model: main, mixture: kuhn-conflict-only, recipe: grpo, runs: 3}
  kuhn-cycle-and-conflict: {game: kuhn_poker, name: cycle-and-conflict, model: main, mixture: kuhn-cycle-and-conflict, recipe: grpo, runs: 3}
  kuhn-goe-llm-plus: {game: kuhn_poker, name: goe-llm-plus, model: main, mixture: kuhn-plus, recipe: supervised-style, runs: 3}
  kuhn-goe-llm-plus-grpo: {game: kuhn_poker, name: goe-llm-plus-grpo, model: main, mixture: kuhn-plus, recipe: plus-grpo, runs: 3}
  kuhn-goe-llm-plus-both: {game: kuhn_poker, name: goe-llm-plus-both, model: main, mixture: kuhn-plus, recipe: plus-both-style, runs: 3}
  kuhn-goe-llm-plus-no-passive: {game: kuhn_poker, name: goe-llm-plus-no-passive, model: main, mixture: kuhn-plus-no-passive, recipe: supervised-style, runs: 3}
  leduc-gto-llm: {game: leduc_poker, name: gto-llm, model: main, mixture: leduc-gto, recipe: grpo}
  leduc-goe-llm: {game: leduc_poker, name: goe-llm, model: main, mixture: leduc-paper, recipe: grpo}
  leduc-goe-llm-no-profiler: {game: leduc_poker, name: goe-llm-no-profiler, model: main, mixture: leduc-no-profiler, recipe: grpo}
  leduc-goe-llm-ntdc: {game: leduc_poker, name: goe-llm-ntdc, model: main, mixture: leduc-ntdc, recipe: grpo}
  leduc-goe-llm-plus: {game: leduc_poker, name: goe-llm-plus, model: main, mixture: leduc-plus, recipe: supervised}
  leduc-goe-llm-plus-grpo: {game: leduc_poker, name: goe-llm-plus-grpo, model: main, mixture: leduc-plus, recipe: plus-grpo}
  leduc-goe-llm-plus-both: {game: leduc_poker, name: goe-llm-plus-both, model: main, mixture: leduc-plus, recipe: plus-both}
  kuhn-goe-llm-open: {game: kuhn_poker, name: goe-llm-open, model: main, mixture: kuhn-open, recipe: open}
  kuhn-goe-llm-open-think: {game: kuhn_poker, name: goe-llm-open-think, model: main, mixture: kuhn-open-think, recipe: open}
  leduc-goe-llm-open: {game: leduc_poker, name: goe-llm-open, model: main, mixture: leduc-open, recipe: open-long}

# Hold'em: five seeds.
holdem.paper.coach.kind: none  # The conditions below are changes to this, the paper's best agent.
holdem.paper.curriculum.longest_stay: null
holdem.exploited: [agent, paper, random, always-call, always-all-in, equity-bot]
holdem.study.seeds: [0, 1, 2, 3, 4]
holdem.study.conditions:
  bluff-0: {bluff: {reward: 0, win_bonus: 0}}
  bluff-0_5: {bluff: {reward: 0.5}}
  bluff-1: {bluff: {reward: 1}}
  bluff-1_5: {bluff: {reward: 1.5}}
  bluff-2: {}
  bluff-2_5: {bluff: {reward: 2.5}}
  no-opponent-model: {opponent_model: {enabled: false}}
  update-every-hand: {hands_per_update: 1}
  # The paper runs all of the rest at w_b = 1.
  static-weak: {bluff: {reward: 1}, curriculum: {opponent: weak}}
  static-medium: {bluff: {reward: 1}, curriculum: {opponent: medium}}
  static-strong: {bluff: {reward: 1}, curriculum: {opponent: strong}}
  coach-model: {bluff: {reward: 1}, coach: {kind: model}}
  coach-model-shuffled: {bluff: {reward: 1}, coach: {kind: model, shuffled: true}}
  coach-rules: {bluff: {reward: 1}, coach: {kind: rules}}
  coach-rules-shuffled: {bluff: {reward: 1}, coach: {kind: rules, shuffled: true}}
  adherence-model: {bluff: {reward: 1}, coach: {kind: model}, adherence: {scorer: model}}
  adherence-loss: {bluff: {reward: 1}, coach: {kind: rules}, adherence: {scorer: computed, every: 10}}
  adherence-always: {bluff: {reward: 1}, coach: {kind: rules}, adherence: {scorer: computed, every: 10, when: always}}
  adherence-0-to-1: {bluff: {reward: 1}, coach: {kind: rules}, adherence: {scorer: computed, every: 10, scale: 0 to 1}}
  adherence-0-to-5: {bluff: {reward: 1}, coach: {kind: rules}, adherence: {scorer: computed, every: 10, scale: 0 to 5}}

# The part of `study` that docs/goe-llm-open.md reports, and the larger untuned baseline.
models.untuned: HuggingFaceTB/SmolLM2-1.7B-Instruct
mixtures.kuhn-open-think: {game: kuhn_poker, read: tendencies, rows: 6000, generated: {members: 300, reads: 24, think: true}}
mixtures.leduc-open: {game: leduc_poker, read: tendencies, rows: 40000, generated: {members: 300, reads: 5, held_out: 0.1}}
recipes.open-long:
  trained_blocks: 2
  candidate_tokens: 24
  warm_start: {steps: 30, prompts: 4, learning_rate: 0.001, decay: 1}
  supervised: {steps: 500, prompts: 24, learning_rate: 0.0005, decay: 0.6}
  grpo: {steps: 20, prompts: 32, learning_rate: 0.00005, decay: 0.5, group: 8, min_probability: 0.003, updates_per_batch: 1, clip: 0.2, kl_coefficient: 0.3, kl_clamp: null, averaging: sequence}
untuned_agents:
  kuhn-llm-large: {game: kuhn_poker, name: llm-large, model: untuned, read: none, examples: 4}
  kuhn-llm-large-om: {game: kuhn_poker, name: llm-large-om, model: untuned, read: style, examples: 4}
trained_agents:
  kuhn-goe-llm-open: {game: kuhn_poker, name: goe-llm-open, model: main, mixture: kuhn-open, recipe: open}
  kuhn-goe-llm-open-think: {game: kuhn_poker, name: goe-llm-open-think, model: main, mixture: kuhn-open-think, recipe: open}
  leduc-goe-llm-open: {game: leduc_poker, name: goe-llm-open, model: main, mixture: leduc-open, recipe: open-long}

# Both papers at their own settings. It needs two GPUs of 80 GB and verl (docs/gpu.md), and has never been run.
include: [ablations]
models.main: Qwen/Qwen2.5-3B-Instruct
models.smaller: Qwen/Qwen2.5-1.5B-Instruct
models.larger: Qwen/Qwen2.5-7B-Instruct
llm.prompt: full
llm.max_reply_tokens: 512
llm.micro_batch: 4
untuned_agents:
  kuhn-llm: {game: kuhn_poker, name: llm, model: main, read: none}
  kuhn-llm-om: {game: kuhn_poker, name: llm-om, model: main, read: style}
  leduc-llm: {game: leduc_poker, name: llm, model: main, read: none}
  leduc-llm-om: {game: leduc_poker, name: llm-om, model: main, read: style}
trained_agents:
  kuhn-gto-llm: {game: kuhn_poker, name: gto-llm, model: main, mixture: kuhn-gto, recipe: paper}
  kuhn-goe-llm: {game: kuhn_poker, name: goe-llm, model: main, mixture: kuhn-paper, recipe: paper}
  kuhn-goe-llm-no-profiler: {game: kuhn_poker, name: goe-llm-no-profiler, model: main, mixture: kuhn-no-profiler, recipe: paper}
  kuhn-goe-llm-ntdc: {game: kuhn_poker, name: goe-llm-ntdc, model: main, mixture: kuhn-ntdc, recipe: paper}
  leduc-gto-llm: {game: leduc_poker, name: gto-llm, model: main, mixture: leduc-gto, recipe: paper}
  leduc-goe-llm: {game: leduc_poker, name: goe-llm, model: main, mixture: leduc-paper, recipe: paper}
  leduc-goe-llm-no-profiler: {game: leduc_poker, name: goe-llm-no-profiler, model: main, mixture: leduc-no-profiler, recipe: paper}
  leduc-goe-llm-ntdc: {game: leduc_poker, name: goe-llm-ntdc, model: main, mixture: leduc-ntdc, recipe: paper}
  kuhn-goe-llm-smaller: {game: kuhn_poker, name: goe-llm-smaller, model: smaller, mixture: kuhn-paper, recipe: paper}
  kuhn-goe-llm-larger: {game: kuhn_poker, name: goe-llm-larger, model: larger, mixture: kuhn-paper, recipe: paper}
evaluation.kuhn_poker.play: sampled
evaluation.leduc_poker.play: sampled

# As published: an update and new advice after every hand. Set MISTRAL_API_KEY; it makes 9,999 calls.
holdem.paper.environment: pettingzoo
holdem.paper.hands_per_update: 1
holdem.paper.curriculum.longest_stay: null
holdem.paper.coach.every: 1
holdem.paper.coach.max_tokens: 50
holdem.paper.coach.chat.model: mistral-medium-latest
holdem.paper.coach.chat.url: https://api.mistral.ai/v1
holdem.paper.coach.chat.key_variable: MISTRAL_API_KEY
holdem.paper.adherence.every: 1

# The settings of the pipeline. docs/params.md describes each key.
preset: default
seed: 0

# Any other game is one more entry, with defaults for the sections below:
#   dice: {openspiel: "liars_dice(dice_sides=3)", rules: "Its rules in words, for the prompt."}
games:
  kuhn_poker: {}
  leduc_poker: {}

solver: # algorithm: cfr, cfr+ or dcfr. target: the exploitability to reach.
  kuhn_poker: {algorithm: dcfr, target: 1.0e-05, max_iterations: 3000000}
  leduc_poker: {algorithm: dcfr, target: 1.0e-05, max_iterations: 3000000}

# `include` reads a table from a file. An entry beside it is added to the table, or replaces one of its name.
population:
  kuhn_poker:
    average_over: styles
    gto: gto3
    opponents:
      include: populations/kuhn_poker/opponents.yaml
  leduc_poker:
    average_over: opponents
    gto: gto
    opponents:
      include: populations/leduc_poker/opponents.yaml

styles: # What a prompt says of each style.
  kuhn_poker:
    include: populations/kuhn_poker/styles.yaml
  leduc_poker:
    include: populations/leduc_poker/styles.yaml

windows: # Agents read the last lengths[0] hands. Further lengths are an ablation.
  kuhn_poker: {lengths: [10], matches: 8000, windows_per_match: 8}
  leduc_poker: {lengths: [50], matches: 8000, windows_per_match: 6}

profiler: # The paper's Table 6. `confidence` gives the probability from which each level starts.
  kuhn_poker:
    hidden_layers: [128, 64]
    l2: 0.0001
    batch: 64
    learning_rate: 0.001
    max_epochs: 200
    patience: 10
    confidence: {sure: 0.8, likely: 0.55, unsure: 0}
  leduc_poker:
    hidden_layers: [128, 64]
    l2: 0.0001
    batch: 64
    learning_rate: 0.001
    max_epochs: 200
    patience: 10
    confidence: {sure: 0.7, unsure: 0}

# Chips a hand within which two strategies count as even.
counter_tolerance: 0.0001

mixtures:
  # The paper's Table 4. Sizes are its generated samples, and `rows` those that it keeps.
  kuhn-paper:
    game: kuhn_poker
    read: style
    rows: 64000
    allow_cycles: false
    matchups:
      - {opponent: random, agent: gto, size: 32000}
      - {opponent: gto, agent: gto, size: 64000}
      - {opponent: bluff, agent: counter-bluff, size: 32000}
  leduc-paper:
    game: leduc_poker
    read: style
    rows: 80000
    allow_cycles: false
    matchups:
      - {opponent: random, agent: gto, size: 24000}
      - {opponent: gto, agent: gto, size: 32000}
      - {opponent: tight, agent: loose, size: 24000, label_winner: true}
  kuhn-plus:
    game: kuhn_poker
    read: uncertain
    rows: 6000
    vary_wording: true
    explore: 0.3
    allow_cycles: true
    matchups:
      - {opponent: random, agent: counter-random, size: 1}
      - {opponent: gto, agent: counter-gto, size: 1}
      - {opponent: bluff, agent: counter-bluff, size: 1}
      - {opponent: value, agent: counter-value, size: 1}
      - {opponent: passive, agent: counter-passive, size: 1}
      - {opponent: aggressive, agent: counter-aggressive, size: 1}
  leduc-plus:
    game: leduc_poker
    read: style
    rows: 80000
    explore: 0.3
    allow_cycles: true
    matchups:
      - {opponent: random, agent: counter-random, size: 2}
      - {opponent: gto, agent: counter-gto, size: 2}
      - {opponent: tight, agent: counter-tight, size: 3}
      - {opponent: loose, agent: counter-loose, size: 3}
      - {opponent: passive, agent: counter-passive, size: 3}
      - {opponent: aggressive, agent: counter-aggressive, size: 3}
  # Generated opponents, described by their tendencies: see docs/goe-llm-open.md.
  kuhn-open: {game: kuhn_poker, read: tendencies, rows: 6000, generated: {members: 300, reads: 24}}

models: # Hugging Face names or folders.
  main: HuggingFaceTB/SmolLM2-135M-Instruct

llm:
  dtype: auto # bfloat16 where the processor has it, else float32.
  threads: 1
  device: auto # A GPU if there is one. Or cpu.
  prompt: compact
  max_prompt_characters: 3000
  max_prompt_tokens: 1024
  max_reply_tokens: 20
  micro_batch: 48

recipes: # Phases run in the order warm_start, supervised, grpo. Leave out those that you do not want.
  grpo:
    trained_blocks: 1
    candidate_tokens: 24
    warm_start: {steps: 60, prompts: 4, learning_rate: 0.001, decay: 1}
    grpo:
      steps: 120
      prompts: 48
      learning_rate: 0.0003
      decay: 0.5
      group: 8
      min_probability: 0.003
      updates_per_batch: 1
      clip: 0.2
      kl_coefficient: 0.3
      kl_clamp: null
      averaging: sequence
  supervised:
    trained_blocks: 2
    candidate_tokens: 24
    warm_start: {steps: 40, prompts: 4, learning_rate: 0.001, decay: 1}
    supervised: {steps: 800, prompts: 32, learning_rate: 0.0005, decay: 0.6}
  supervised-style:
    trained_blocks: 2
    candidate_tokens: 24
    name_style: true
    warm_start: {steps: 40, prompts: 4, learning_rate: 0.001, decay: 1}
    supervised: {steps: 400, prompts: 32, learning_rate: 0.0005, decay: 0.6}
  open:
    trained_blocks: 2
    candidate_tokens: 24
    warm_start: {steps: 30, prompts: 4, learning_rate: 0.001, decay: 1}
    supervised: {steps: 600, prompts: 24, learning_rate: 0.0005, decay: 0.6}
    grpo: {steps: 20, prompts: 32, learning_rate: 0.00005, decay: 0.5, group: 8, min_probability: 0.003, updates_per_batch: 1, clip: 0.2, kl_coefficient: 0.3, kl_clamp: null, averaging: sequence}
  paper: # The paper's Table 7. It needs GPUs: see docs/gpu.md.
    trainer: verl
    grpo: {steps: 100, prompts: 512, learning_rate: 1.0e-06, decay: 0, group: 5, min_probability: 0, updates_per_batch: 1, clip: 0.2, kl_coefficient: 0.001, kl_clamp: 10, averaging: sequence}

verl: # The paper's Table 8, but for gpu_memory (0.9) and micro_batch (16), which do not fit: see docs/gpu.md.
  python: .venv-verl/bin/python
  nodes: 1
  gpus_per_node: 2
  tensor_parallel: 2
  gpu_memory: 0.35
  mini_batch: 128
  micro_batch: 2
  flash_attention: false # Faster, but flash-attn must be installed beside verl.
  save_every: 20
  check_memory: true

# For no language model, remove these two sections or set each to {}.
untuned_agents:
  kuhn-llm: {game: kuhn_poker, name: llm, model: main, read: none}
  leduc-llm: {game: leduc_poker, name: llm, model: main, read: none}

trained_agents:
  kuhn-goe-llm: {game: kuhn_poker, name: goe-llm, model: main, mixture: kuhn-paper, recipe: grpo}
  kuhn-goe-llm-plus: {game: kuhn_poker, name: goe-llm-plus, model: main, mixture: kuhn-plus, recipe: supervised-style}
  kuhn-goe-llm-open: {game: kuhn_poker, name: goe-llm-open, model: main, mixture: kuhn-open, recipe: open}
  leduc-goe-llm-plus: {game: leduc_poker, name: goe-llm-plus, model: main, mixture: leduc-plus, recipe: supervised}

# Your own agents, such as `mine: {agent: "opponents.mine:Mine", games: [kuhn_poker]}`.
agents: {}

# play: likeliest or sampled. matches: simulated for each opponent and seat.
# held_out: opponents that nothing is trained on.
evaluation:
  kuhn_poker:
    play: likeliest
    matches: 10
    held_out:
      include: populations/kuhn_poker/held_out.yaml
  leduc_poker:
    play: likeliest
    matches: 20
    held_out:
      include: populations/leduc_poker/held_out.yaml

fights: # Opponents that switch, learn and feign: see docs/fights.md.
  kuhn_poker:
    hands: 3000
    matches: 100
    relearn_every: 10
    half_life: 200
    budgeted: {budget: 0.005, risks: [0.02, 0.05, 0.1, 0.2], pace: 10}
    curve_budgets: [0, 0.005, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3]
  leduc_poker:
    hands: 600
    matches: 50
    relearn_every: 10
    half_life: 200
    budgeted: {budget: 0.02, risks: [0.1, 0.3, 0.8], pace: 10}
    curve_budgets: [0, 0.02, 0.1, 0.3, 0.6, 1, 2]

benchmark: # Against generated families of opponents, in every game.
  hands: 600
  matches: 2
  opponents: 24

holdem:
  # Saved with each agent. Bet sizes are fractions of the pot, and all in is always offered too.
  rules: {stack: 100, small_blind: 1, big_blind: 2, bet_sizes: [0.5, 1.0]}
  # The agent of "Bluffing with Precision": models/holdem/paper.
  paper:
    environment: soulread # Or pettingzoo: texas_holdem_no_limit_v6, with its rules.
    hands: 10000
    hands_per_update: 10
    checkpoint_every: 500
    learner:
      hidden: [128]
      learning_rate: 0.01
      discount: 0.99
      entropy_coefficient: 0.5 # In big blinds, like the rewards.
    curriculum:
      opponent: curriculum # Or one tier throughout: weak, medium or strong.
      promote_at: [0.70, 0.65] # Win rates over the window.
      window: 100
      longest_stay: 4000 # Hands after which a tier ends anyway. The paper has no such limit: null.
      pretrain_hands: 2000 # Of the medium opponent, against the weak one.
    bluff:
      reward: 2.0 # w_b, in big blinds.
      win_bonus: 0.2
      threshold: 0.4
      samples: 20
    opponent_model:
      enabled: true
      width: 32
      heads: 2
      layers: 1
      learning_rate: 0.003
    coach:
      kind: model # Or rules, or none.
      shuffled: false # A control: the advice of an unshuffled run, in random order.
      every: 500
      window: 100 # Hands that the statistics cover.
      max_tokens: 24
      embedder: sentence-transformers/all-MiniLM-L6-v2
      chat:
        model: HuggingFaceTB/SmolLM2-135M-Instruct
        url: null # Or an OpenAI-compatible base, such as https://api.mistral.ai/v1.
        key_variable: SOULREAD_API_KEY
        attempts: 5
        timeout: 60
    adherence:
      scorer: none # Or model, or computed.
      scale: -5 to 5 # Or 0 to 1, or 0 to 5.
      when: loss # Or always.
      weight: 10
      every: 500
    test:
      hands: 1000
      bluff_reward: 2.0 # Of the run that the test's opponent starts from.
      match_hands: 4000 # Against each bot.
  # The PPO agent: models/holdem/agent.
  agent:
    ppo:
      hands: 4000000
      tables: 4000
      hidden: [128, 128]
      critic_hidden: [64, 64]
      epochs: 1
      minibatch: 1024
      learning_rate: 0.002
      entropy_coefficient: [0.1, 0.01] # At the start and at the end.
      clip: 0.2
      gae_lambda: 0.95
    league:
      shares: {bots: 0.14, past: 0.06, perturbed: 0.26, perturbed_passive: 0.32, mirror: 0.06, best_response_learner: 0.16}
      perturbation: 3.0 # The largest spread of the bias on a perturbed past policy's logits.
      # Updates after which the agent may join the league. Early policies play plainly, which teaches it to exploit.
      promotion_checks: [4, 8, 12, 16, 24, 32, 64, 128]
      promotion_hands: 8000
  # CFR on an abstraction: models/holdem/blueprint. Clusters and textures are by flop, turn and river.
  blueprint:
    boards: 900000
    buckets: {clusters: [40, 24, 16], textures: [true, true, true], boards: 60}
    sampling: {holdings: 64, threshold: 0.35, batch: 128}
    test_boards: 10000
  # The blueprint with responses to types of opponent: models/holdem/adaptive.
  adaptive:
    buckets: {clusters: [32, 24, 16], textures: [false, false, false], boards: 200}
    base_boards: 160000
    boards: 10000
    test_boards: 300
    choice: {trust: 0.4, switching: 0.002, caution: 0.1, allowance: 40}
  matches:
    hands: 100000 # Each trained agent against each bot.
    cross_play_hands: 20000
  leaks: {players: 2, sittings: 100, length: 200} # Of each held-out family, and with each player.
  # The opponent model against known bots, beside the best possible.
  prediction:
    train_hands: 40000
    test_hands: 3000
    candidates: 200 # Holdings sampled for the best possible prediction.
  exploit:
    lbr_hands: 8000
    lbr_interval: 100 # It plays on until its 95% interval is under this many mbb.
    candidates: 96 # Holdings that local best response weighs.
    learner:
      hands: 3000000
      tables: 4000
      hidden: [128, 128]
      critic_hidden: [64, 64]
      epochs: 1
      minibatch: 1024
      learning_rate: 0.002
      entropy_coefficient: [0.03, 0.0]
      clip: 0.2
      gae_lambda: 0.8
    test_hands: 100000
    off_tree_share: 0.4 # Hands of the off-tree attacker, as a multiple of local best response's.
    sitting_share: 0.4 # Training of the whole-sitting attacker, as a multiple of the learner's.
  exploited: [agent] # Also paper, or any bot.
  attacked: {paper: 0.1, blueprint: 1, adaptive: 1} # A stage each, at this multiple of the budgets above.
  true_best_response: {flops: 6, preflop_boards: 30000} # To the blueprint. null leaves it out.
  study:
    seeds: []
    conditions: {} # Each a set of changes to holdem.paper: see presets/study.yaml.
  # PPO on top of the blueprint, with and without the paper's additions: see presets/residual.yaml.
  residual:
    seeds: []
    ppo:
      hands: 160000
      tables: 1600
      hidden: [64]
      critic_hidden: [64]
      epochs: 1
      minibatch: 512
      learning_rate: 0.003
      entropy_coefficient: [0, 0]
      clip: 0.2
      gae_lambda: 0.8
    anchor: 0.01
    model_hands: 2000
    sittings: 20
    lbr_hands: 1000

# For `soulread serve`, such as `nightly: {cron: "0 2 * * *", timezone: Europe/Paris}`. See docs/serve.md.
schedules: {}

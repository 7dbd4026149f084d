# Every setting of the pipeline: see docs/params.md.
preset: default
seed: 0
games: [kuhn_poker, leduc_poker]

solver: # algorithm: cfr, cfr+ or dcfr. target: the exploitability to reach.
  kuhn_poker: {algorithm: dcfr, target: 1.0e-05, max_iterations: 3000000}
  leduc_poker: {algorithm: dcfr, target: 1.0e-05, max_iterations: 3000000}

population:
  kuhn_poker:
    average_over: styles
    gto: gto3
    # A table gives [seat 0, seat 1] by [J, Q, K]. The paper does not list its opponents;
    # these are fitted to its Tables 2 and 10.
    opponents:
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
  leduc_poker:
    average_over: opponents
    gto: gto
    opponents: # A style's rule moves a share t of some of the equilibrium's probability.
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

# What a prompt says of each style. Play uses the first wording. A mixture with `vary_wording`
# trains on them all, and `held_out` is never trained on.
styles:
  kuhn_poker:
    random:
      wordings:
        - plays at random.
        - picks every move by chance.
        - is erratic, with no plan at all.
        - ignores their card and flips a coin.
        - acts randomly whatever they hold.
        - is chaotic and unpredictable.
        - makes arbitrary choices.
        - guesses blindly on each turn.
        - shows no pattern in any decision.
        - might do anything, like a dice roll.
        - has no idea what they are doing.
        - is a monkey pressing buttons.
        - behaves with no logic or method.
        - is scattered and inconsistent.
        - picks moves out of a hat.
        - is all noise and no sense.
      held_out:
        - chooses actions haphazardly, without thought.
        - leaves each decision to pure luck.
    gto:
      wordings:
        - plays a balanced equilibrium.
        - is game-theory optimal.
        - has no weakness to exploit.
        - mixes their moves perfectly.
        - follows a Nash strategy.
        - is a flawless, balanced expert.
        - plays like a solver.
        - never makes a mistake.
        - is unexploitable.
        - keeps every frequency correct.
        - is a world-class professional.
        - plays with mathematical precision.
        - has mastered the game.
        - gives nothing away and has no leak.
        - is as sound as a computer.
        - finds the ideal play in every spot.
      held_out:
        - uses a theoretically perfect strategy.
        - is a well-balanced player who cannot be beaten.
    bluff:
      wordings:
        - bluffs far too often.
        - bets weak cards to fool you.
        - is a habitual bluffer.
        - often pretends to be strong.
        - fires at the pot with nothing.
        - loves to bluff with the worst card.
        - lies with most of their bets.
        - tries to steal pots with bad cards.
        - over-bluffs all the time.
        - is deceptive and fakes good hands.
        - is a liar who bets with air.
        - tries to trick you with losing cards.
        - is full of empty threats.
        - puts on an act with a hopeless hand.
        - is a sneaky con artist.
        - claims a big card far too often.
      held_out:
        - cannot resist bluffing when holding junk.
        - keeps representing strength that is not there.
    value:
      wordings:
        - bets only for value and calls a lot.
        - is honest and never bluffs.
        - bets good cards and pays off bets.
        - is a straightforward value bettor.
        - has a real hand whenever they bet.
        - is sticky and bets just for value.
        - calls down often and does not bluff.
        - plays their cards face up.
        - puts chips in with decent cards only.
        - is solid, truthful and hard to push out.
        - is sincere and stubborn.
        - has the goods and sees hands through.
        - is trustworthy, and will look you up.
        - tells the truth and stays to the showdown.
        - is an ABC player who hates folding.
        - backs real cards and matches your bets.
      held_out:
        - value-bets honestly and likes to call.
        - means it when betting, and seldom lets go of a fair card.
    passive:
      wordings:
        - is passive and folds too much.
        - gives up when you bet.
        - is timid and rarely bets.
        - checks and folds most hands.
        - is easy to scare off a pot.
        - plays meekly and seldom calls.
        - is weak and overly cautious.
        - backs down under pressure.
        - avoids risk and surrenders pots.
        - is shy about putting chips in.
        - is a pushover.
        - is nervous and runs from a bet.
        - caves in at the first sign of trouble.
        - is quiet, soft and submissive.
        - throws away hands too easily.
        - hesitates and seldom fights back.
      held_out:
        - is fearful and quick to fold.
        - sits back and lets you take the pot.
    aggressive:
      wordings:
        - is aggressive and often bluffs.
        - is aggressive and bets a lot.
        - keeps up the pressure.
        - attacks at every chance.
        - likes to take the lead in betting.
        - is a pushy, forceful player.
        - plays fast and hard.
        - bullies you with frequent bets.
        - would rather bet than call.
        - is bold and relentless.
        - drives the action with aggression.
        - is a maniac who keeps firing.
        - hammers away and never slows down.
        - is hostile and eager for a fight.
        - seizes the initiative at once.
        - is a daring, hot-headed attacker.
        - charges in and sets the pace.
      held_out:
        - comes at you aggressively in most hands.
        - is a fierce player, always on the offensive.
  leduc_poker:
    random: {wordings: [plays at random.]}
    gto: {wordings: [plays a balanced equilibrium.]}
    tight: {wordings: [is tight and folds weak hands.]}
    loose: {wordings: [is loose and hates to fold.]}
    passive: {wordings: [is passive and rarely raises.]}
    aggressive: {wordings: [is aggressive and raises a lot.]}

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

models: # Hugging Face names or folders.
  main: HuggingFaceTB/SmolLM2-135M-Instruct

llm:
  dtype: auto # bfloat16 where the processor has it, else float32.
  prompt: compact
  max_prompt_characters: 3000
  max_prompt_tokens: 1024
  max_reply_tokens: 20
  micro_batch: 24

recipes: # Phases run in the order warm_start, supervised, grpo. Leave out those that you do not want.
  grpo:
    trained_blocks: 1
    rivals: 24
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
    rivals: 24
    warm_start: {steps: 40, prompts: 4, learning_rate: 0.001, decay: 1}
    supervised: {steps: 800, prompts: 32, learning_rate: 0.0005, decay: 0.6}
  supervised-style:
    trained_blocks: 2
    rivals: 24
    name_style: true
    warm_start: {steps: 40, prompts: 4, learning_rate: 0.001, decay: 1}
    supervised: {steps: 400, prompts: 32, learning_rate: 0.0005, decay: 0.6}
  paper: # The paper's Table 7. It needs GPUs: see docs/gpu.md.
    trainer: verl
    grpo: {steps: 100, prompts: 512, learning_rate: 1.0e-06, decay: 0, group: 5, min_probability: 0, updates_per_batch: 1, clip: 0.2, kl_coefficient: 0.001, kl_clamp: 10, averaging: sequence}

verl: # The paper's Table 8.
  python: .venv-verl/bin/python
  nodes: 1
  gpus_per_node: 2
  tensor_parallel: 2
  gpu_memory: 0.9
  mini_batch: 128
  micro_batch: 16
  flash_attention: false # Faster, but flash-attn must be installed beside verl.

untuned_agents:
  kuhn-llm: {game: kuhn_poker, name: llm, model: main, read: none}
  leduc-llm: {game: leduc_poker, name: llm, model: main, read: none}

trained_agents:
  kuhn-goe-llm: {game: kuhn_poker, name: goe-llm, model: main, mixture: kuhn-paper, recipe: grpo}
  kuhn-goe-llm-plus: {game: kuhn_poker, name: goe-llm-plus, model: main, mixture: kuhn-plus, recipe: supervised-style}
  leduc-goe-llm-plus: {game: leduc_poker, name: goe-llm-plus, model: main, mixture: leduc-plus, recipe: supervised}

# play: likeliest or sampled. matches: simulated for each opponent and seat.
# held_out: opponents that nothing is trained on, milder and wilder than those of their style.
evaluation:
  kuhn_poker:
    play: likeliest
    matches: 10
    held_out:
      bluff-mild: {style: bluff, rule: table, args: {bet: [[0.55, 0, 1], [0.55, 0.2, 1]], call: [[0, 0.75, 1], [0, 0.35, 1]]}}
      bluff-wild: {style: bluff, rule: table, args: {bet: [[0.95, 0.2, 1], [0.8, 0.7, 1]], call: [[0, 0.9, 1], [0, 0.45, 1]]}}
      value-mild: {style: value, rule: table, args: {bet: [[0, 0, 0], [0, 0.6, 1]], call: [[0, 0.55, 1], [0, 0.65, 1]]}}
      value-wild: {style: value, rule: table, args: {bet: [[0, 0.15, 0.3], [0.05, 1, 1]], call: [[0, 0.95, 1], [0, 1, 1]]}}
      passive-mild: {style: passive, rule: table, args: {bet: [[0.03, 0, 0.1], [0.05, 0.3, 1]], call: [[0, 0.25, 1], [0, 0.3, 1]]}}
      passive-wild: {style: passive, rule: table, args: {bet: [[0, 0, 0], [0, 0.1, 0.9]], call: [[0, 0, 1], [0, 0.1, 1]]}}
      aggressive-mild: {style: aggressive, rule: table, args: {bet: [[0.4, 0, 1], [0.4, 0, 0.9]], call: [[0, 0.62, 1], [0, 0.32, 1]]}}
      aggressive-wild: {style: aggressive, rule: table, args: {bet: [[0.75, 0.05, 1], [0.75, 0.05, 0.8]], call: [[0, 0.6, 1], [0, 0.15, 1]]}}
  leduc_poker:
    play: likeliest
    matches: 20
    held_out:
      tight-mild: {style: tight, rule: tight, args: {t: 0.2}}
      tight-wild: {style: tight, rule: tight, args: {t: 0.85}}
      loose-mild: {style: loose, rule: loose, args: {t: 0.2}}
      loose-wild: {style: loose, rule: loose, args: {t: 0.85}}
      passive-mild: {style: passive, rule: passive, args: {t: 0.2}}
      passive-wild: {style: passive, rule: passive, args: {t: 0.85}}
      aggressive-mild: {style: aggressive, rule: aggressive, args: {t: 0.2}}
      aggressive-wild: {style: aggressive, rule: aggressive, args: {t: 0.85}}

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

holdem:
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
      entropy: 0.5 # In big blinds, like the rewards.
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
      entropy: [0.1, 0.01] # At the start and at the end.
      clip: 0.2
      trace: 0.95 # Lambda.
    league:
      shares: {bots: 0.14, past: 0.06, tilted: 0.26, timid: 0.32, mirror: 0.06, exploiter: 0.16}
      tilt: 3.0 # The largest spread of the bias on a tilted self's logits.
      # Updates after which the agent may join the league. Early selves play plainly, which teaches it to exploit.
      trials: [4, 8, 12, 16, 24, 32, 64, 128]
      trial_hands: 8000
  matches:
    hands: 100000 # Each trained agent against each bot.
    cross_play_hands: 20000
  # The opponent model against known bots, beside the best possible.
  prediction:
    train_hands: 40000
    test_hands: 3000
    candidates: 200 # Holdings sampled for the best possible prediction.
  exploit:
    lbr_hands: 4000
    candidates: 96 # Holdings that local best response weighs.
    learner:
      hands: 3000000
      tables: 4000
      hidden: [128, 128]
      critic_hidden: [64, 64]
      epochs: 1
      minibatch: 1024
      learning_rate: 0.002
      entropy: [0.03, 0.0]
      clip: 0.2
      trace: 0.8
    test_hands: 100000
  exploited: [agent] # Also paper, or any bot.
  study:
    seeds: []
    conditions: {} # Each a set of changes to holdem.paper: see presets/study.yaml.

# For `soulread serve`, such as `nightly: {cron: "0 2 * * *", timezone: Europe/Paris}`. See docs/serve.md.
schedules: {}

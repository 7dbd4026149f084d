# The holdem: params at sizes that suit tests.
paper:
  environment: soulread
  hands: 200
  hands_per_update: 20
  checkpoint_every: 100
  learner: {hidden: [32, 32], learning_rate: 0.01, discount: 0.99, entropy: 0.01}
  curriculum: {opponent: curriculum, promote_at: [0.2, 0.2], window: 40, longest_stay: null, pretrain_hands: 40}
  bluff: {reward: 2.0, win_bonus: 0.2, threshold: 0.4, samples: 20}
  opponent_model: {enabled: true, width: 32, heads: 2, layers: 1, learning_rate: 0.003}
  coach:
    kind: none
    shuffled: false
    every: 40
    window: 40
    max_tokens: 8
    embedder: sentence-transformers/all-MiniLM-L6-v2
    chat:
      model: HuggingFaceTB/SmolLM2-135M-Instruct
      url: null
      key_variable: SOULREAD_TEST_KEY
      attempts: 2
      timeout: 10
  adherence: {scorer: none, scale: -5 to 5, when: loss, weight: 10, every: 40}
  test: {hands: 40, bluff_reward: 2.0, match_hands: 8}
agent:
  ppo: &ppo
    hands: 40000
    tables: 1000
    hidden: [64, 64]
    critic_hidden: [32]
    epochs: 1
    minibatch: 512
    learning_rate: 0.003
    entropy: [0.03, 0.0]
    clip: 0.2
    trace: 0.8
  league:
    shares: {bots: 0.4, past: 0.1, tilted: 0.1, timid: 0.1, mirror: 0.1, exploiter: 0.2}
    tilt: 4.0
    trials: [20, 40]
    trial_hands: 2000
blueprint: {boards: 256, test_boards: 20, buckets: &buckets {clusters: [3, 3, 3], textures: [false, false, false], boards: 2}}
adaptive: {buckets: *buckets, base_boards: 64, boards: 1, test_boards: 2}
leaks: {players: 1, sittings: 1, length: 4}
attacked: {adaptive: 0.5}
true_best_response: null
matches: {hands: 20, cross_play_hands: 8}
prediction: {train_hands: 300, test_hands: 200, candidates: 10}
exploit: {lbr_hands: 20, candidates: 32, learner: *ppo, test_hands: 400, off_tree_share: 0, sitting_share: 0}
exploited: [always-fold]
study: {seeds: [], conditions: {}}

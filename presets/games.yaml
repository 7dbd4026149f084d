# Adds Liar's Dice and Goofspiel, each with a language model, and trains none for poker. See docs/own-games.md.
games.dice:
  openspiel: liars_dice(dice_sides=3)
  title: Liar's Dice
  rules: Liar's Dice with one die each, from 1 to 3. 3 is wild. The bid 2-1 claims two 1s.
games.goofspiel:
  openspiel: goofspiel(num_cards=3,imp_info=True,points_order=descending,returns_type=point_difference)
  rules: Goofspiel. Bid each card once, in secret. The higher bid wins the point card.
windows.goofspiel: {matches: 500}
mixtures.dice: {game: dice}
mixtures.goofspiel: {game: goofspiel, rows: 4000}
recipes.short:
  trained_blocks: 2
  candidate_tokens: 24
  warm_start: {steps: 25, prompts: 2, learning_rate: 0.001, decay: 1}
  supervised: {steps: 200, prompts: 16, learning_rate: 0.0005, decay: 0.6}
recipes.shorter:
  trained_blocks: 2
  candidate_tokens: 24
  warm_start: {steps: 20, prompts: 2, learning_rate: 0.001, decay: 1}
  supervised: {steps: 120, prompts: 8, learning_rate: 0.0005, decay: 0.6}
untuned_agents: {}
trained_agents:
  dice-goe-llm-plus: {game: dice, name: goe-llm-plus, model: main, mixture: dice, recipe: short}
  goofspiel-goe-llm-plus: {game: goofspiel, name: goe-llm-plus, model: main, mixture: goofspiel, recipe: shorter}

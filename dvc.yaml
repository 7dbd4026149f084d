# A stage's deps are its data, its script and the source folders that it imports.
# tests/workflow/test_graph.py holds them to that.
# A stage that computes also records its processor and libraries, in data/machines.

vars: # Sections that params.yaml may leave out.
  - {mixtures: {}, trained_agents: {}, untuned_agents: {}, holdem: {attacked: {}}}

stages:
  check_params:
    cmd: python -m stages.check_params
    deps: [opponents, populations,
           stages/check_params.py,
           src/soulread/agents, src/soulread/arena, src/soulread/core, src/soulread/formats, src/soulread/games,
           src/soulread/holdem/rules.py, src/soulread/llm, src/soulread/opponents, src/soulread/settings,
           src/soulread/training/goe_llm, src/soulread/training/profiler]
    params: [params.yaml: null]

  # Writes a game's params, defaults and data files included, as one small file for each topic. The stages below
  # depend on those files, so an edit reruns only what it bears on. `matrix` takes `games` as a list or a mapping.
  settings:
    matrix: {game: "${games}"}
    cmd: python -m stages.settings ${item.game}
    deps: [opponents, populations,
           stages/settings.py, stages/_paths.py,
           src/soulread/agents, src/soulread/arena, src/soulread/core, src/soulread/games, src/soulread/llm,
           src/soulread/opponents, src/soulread/settings, src/soulread/training/goe_llm, src/soulread/training/profiler,
           src/soulread/holdem/rules.py]
    params: [params.yaml: null]
    outs:
      - data/${item.game}/settings
      - models/${item.game}/probabilities/index.json

  solve:
    matrix: {game: "${games}"}
    cmd: python -m stages.solve ${item.game}
    deps: ["data/${item.game}/settings/solver.json",
           stages/solve.py, stages/_paths.py,
           src/soulread/core, src/soulread/games]
    outs:
      - models/${item.game}/equilibrium.json
      - reports/${item.game}/solve: {cache: false}
      - data/machines/solve@${item.game}.json

  opponents:
    matrix: {game: "${games}"}
    cmd: python -m stages.opponents ${item.game}
    deps: ["data/${item.game}/settings/population.json", "models/${item.game}/equilibrium.json", opponents,
           stages/opponents.py, stages/_paths.py,
           src/soulread/core, src/soulread/formats, src/soulread/games, src/soulread/opponents]
    outs:
      - data/${item.game}/opponents
      - data/machines/opponents@${item.game}.json

  windows:
    matrix: {game: "${games}"}
    cmd: python -m stages.windows ${item.game}
    deps: ["data/${item.game}/settings/windows.json", "data/${item.game}/opponents",
           stages/windows.py, stages/_paths.py, stages/_population.py,
           src/soulread/core, src/soulread/games, src/soulread/opponents, src/soulread/training/profiler]
    params: [seed]
    outs:
      - data/${item.game}/windows.parquet
      - data/machines/windows@${item.game}.json

  check_windows:
    matrix: {game: "${games}"}
    cmd: python -m stages.check_windows ${item.game}
    deps: ["data/${item.game}/settings/windows.json", "data/${item.game}/opponents",
           "data/${item.game}/windows.parquet",
           stages/check_windows.py, stages/_paths.py, stages/_population.py,
           src/soulread/core, src/soulread/games, src/soulread/opponents, src/soulread/training/profiler,
           src/soulread/workflow/checks]
    outs:
      - reports/${item.game}/checks/windows.json: {cache: false}

  profiler:
    matrix: {game: "${games}"}
    cmd: python -m stages.profiler ${item.game}
    deps: ["data/${item.game}/settings/profiler.json", "data/${item.game}/settings/windows.json",
           "data/${item.game}/opponents", "data/${item.game}/windows.parquet",
           "reports/${item.game}/checks/windows.json",
           stages/profiler.py, stages/_paths.py, stages/_population.py,
           src/soulread/core, src/soulread/games, src/soulread/opponents, src/soulread/training/profiler]
    params: [seed]
    outs:
      - models/${item.game}/profilers
      - reports/${item.game}/profiler: {cache: false}
      - data/machines/profiler@${item.game}.json

  mixture:
    foreach: ${mixtures}
    do:
      cmd: python -m stages.mixture ${key}
      deps: ["data/${item.game}/settings/prompt.json", "data/${item.game}/settings/styles.json",
             "data/${item.game}/opponents", "reports/${item.game}/profiler/calibration.csv",
             stages/mixture.py, stages/_paths.py, stages/_population.py,
             src/soulread/core, src/soulread/games, src/soulread/opponents, src/soulread/training/goe_llm]
      params: [seed, counter_tolerance, llm.prompt, "mixtures.${key}"]
      outs:
        - data/${item.game}/mixtures/${key}
        - reports/${item.game}/mixtures/${key}: {cache: false}
        - data/machines/mixture@${key}.json

  check_mixture:
    foreach: ${mixtures}
    do:
      cmd: python -m stages.check_mixture ${key}
      deps: ["data/${item.game}/mixtures/${key}", "reports/${item.game}/mixtures/${key}/summary.json",
             stages/check_mixture.py, stages/_paths.py,
             src/soulread/core, src/soulread/games, src/soulread/opponents, src/soulread/training/goe_llm,
             src/soulread/workflow/checks]
      params: [llm.max_prompt_characters, "mixtures.${key}"]
      outs:
        - reports/${item.game}/checks/mixture-${key}.json: {cache: false}

  train:
    foreach: ${trained_agents}
    do:
      cmd: python -m stages.train ${key}
      meta: {gpu: true, minutes: 4}
      deps: ["data/${item.game}/settings/prompt.json", "data/${item.game}/mixtures/${item.mixture}",
             "reports/${item.game}/checks/mixture-${item.mixture}.json",
             stages/train.py, stages/_paths.py,
             src/soulread/core, src/soulread/games, src/soulread/llm, src/soulread/opponents,
             src/soulread/training/goe_llm]
      params: [seed, llm, "models.${item.model}", "recipes.${item.recipe}", "trained_agents.${key}", verl]
      outs:
        - models/${item.game}/agents/${item.name}
        - reports/${item.game}/curves/${item.name}.csv: {cache: false}
        - data/machines/train@${key}.json

  tabulate_trained:
    foreach: ${trained_agents}
    do:
      cmd: python -m stages.tabulate_trained ${key}
      meta: {gpu: true, minutes: 1}
      deps: ["data/${item.game}/settings/prompt.json", "data/${item.game}/settings/styles.json",
             "data/${item.game}/settings/confidence.json", "models/${item.game}/agents/${item.name}",
             "data/${item.game}/mixtures/${item.mixture}",
             stages/tabulate_trained.py, stages/_paths.py,
             src/soulread/core, src/soulread/games, src/soulread/llm, src/soulread/opponents,
             src/soulread/training/goe_llm, src/soulread/training/profiler/config.py]
      params: [llm, "mixtures.${item.mixture}", "trained_agents.${key}"]
      outs:
        - models/${item.game}/probabilities/${item.name}.parquet
        - data/machines/tabulate_trained@${key}.json

  tabulate_untuned:
    foreach: ${untuned_agents}
    do:
      cmd: python -m stages.tabulate_untuned ${key}
      meta: {gpu: true, minutes: 0.7}
      deps: ["data/${item.game}/settings/prompt.json", "data/${item.game}/settings/styles.json",
             "models/${item.game}/equilibrium.json",
             stages/tabulate_untuned.py, stages/_paths.py,
             src/soulread/core, src/soulread/games, src/soulread/llm, src/soulread/opponents,
             src/soulread/training/goe_llm]
      params: [llm, "models.${item.model}", "untuned_agents.${key}"]
      outs:
        - models/${item.game}/probabilities/${item.name}.parquet
        - data/machines/tabulate_untuned@${key}.json

  matrix:
    matrix: {game: "${games}"}
    cmd: python -m stages.matrix ${item.game}
    deps: ["data/${item.game}/settings/evaluation.json", "data/${item.game}/settings/agents.json",
           "data/${item.game}/opponents", opponents, "models/${item.game}/probabilities",
           "models/${item.game}/profilers", "reports/${item.game}/profiler/calibration.csv",
           stages/matrix.py, stages/_paths.py, stages/_population.py,
           src/soulread/agents, src/soulread/arena, src/soulread/core, src/soulread/formats, src/soulread/games,
           src/soulread/opponents, src/soulread/training/goe_llm, src/soulread/training/profiler]
    params: [seed]
    outs:
      - models/${item.game}/tables
      - reports/${item.game}/averages.csv: {cache: false}
      - reports/${item.game}/by-style.csv: {cache: false}
      - reports/${item.game}/habits.csv: {cache: false}
      - reports/${item.game}/matrix.csv: {cache: false}
      - reports/${item.game}/reads.csv: {cache: false}
      - reports/${item.game}/replies.csv: {cache: false}
      - reports/${item.game}/strategies.csv: {cache: false}
      - data/machines/matrix@${item.game}.json

  fights:
    matrix: {game: "${games}"}
    cmd: python -m stages.fights ${item.game}
    meta: {minutes: 1}
    deps: ["data/${item.game}/settings/fights.json", "data/${item.game}/settings/agents.json",
           "data/${item.game}/opponents", opponents, "models/${item.game}/probabilities",
           "models/${item.game}/profilers", "reports/${item.game}/profiler/calibration.csv",
           stages/fights.py, stages/_paths.py, stages/_population.py,
           src/soulread/agents, src/soulread/arena, src/soulread/core, src/soulread/formats, src/soulread/games,
           src/soulread/opponents, src/soulread/training/goe_llm, src/soulread/training/profiler]
    params: [seed]
    outs:
      - reports/${item.game}/fights: {cache: false}
      - data/machines/fights@${item.game}.json

  benchmark:
    matrix: {game: "${games}"}
    cmd: python -m stages.benchmark ${item.game}
    meta: {minutes: 2}
    deps: ["data/${item.game}/settings/benchmark.json",
           "data/${item.game}/settings/fights.json", "data/${item.game}/settings/agents.json",
           "data/${item.game}/opponents", opponents, "models/${item.game}/probabilities",
           "models/${item.game}/profilers", "reports/${item.game}/profiler/calibration.csv",
           stages/benchmark.py, stages/_paths.py, stages/_population.py,
           src/soulread/agents, src/soulread/arena, src/soulread/core, src/soulread/formats, src/soulread/games,
           src/soulread/opponents, src/soulread/training/goe_llm, src/soulread/training/profiler]
    params: [seed]
    outs:
      - reports/${item.game}/benchmark: {cache: false}
      - data/machines/benchmark@${item.game}.json

  # A stage cannot list one dependency for each game, so `report` depends on the folder of these.
  digest:
    matrix: {game: "${games}"}
    cmd: python -m stages.digest ${item.game}
    deps: ["reports/${item.game}",
           stages/digest.py, stages/_paths.py,
           src/soulread/core]
    outs:
      - data/digests/${item.game}

  holdem_paper:
    cmd: python -m stages.holdem_paper
    meta: {minutes: 1.5}
    deps: [stages/holdem_paper.py,
           src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
           src/soulread/llm, src/soulread/training/actor_critic]
    params: [seed, holdem.rules, holdem.paper]
    outs:
      - models/holdem/paper
      - data/holdem/paper/hands.parquet
      - data/holdem/paper/matches.parquet
      - data/holdem/paper/advice.parquet: {persist: true}
      - data/machines/holdem_paper.json

  holdem_agent:
    cmd: python -m stages.holdem_agent
    meta: {minutes: 2}
    deps: [stages/holdem_agent.py,
           src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
           src/soulread/llm, src/soulread/training/ppo]
    params: [seed, holdem.rules, holdem.agent]
    outs:
      - models/holdem/agent
      - data/holdem/league.parquet
      - data/machines/holdem_agent.json

  holdem_check:
    cmd: python -m stages.holdem_check
    deps: [data/holdem/paper, data/holdem/league.parquet,
           stages/holdem_check.py,
           src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
           src/soulread/llm, src/soulread/training/actor_critic, src/soulread/workflow/checks]
    params: [holdem.rules, holdem.paper, holdem.agent.ppo]
    outs:
      - reports/holdem/checks.json: {cache: false}

  holdem_blueprint:
    cmd: python -m stages.holdem_blueprint
    meta: {minutes: 6}
    deps: [stages/holdem_blueprint.py,
           src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
           src/soulread/llm, src/soulread/training/blueprint]
    params: [seed, holdem.rules, holdem.blueprint]
    outs:
      - models/holdem/blueprint
      - models/holdem/blueprint-half
      - data/holdem/blueprint.parquet
      - data/machines/holdem_blueprint.json

  holdem_adaptive:
    cmd: python -m stages.holdem_adaptive
    meta: {minutes: 4}
    deps: [models/holdem/blueprint,
           stages/holdem_adaptive.py, stages/_holdem.py,
           src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
           src/soulread/llm, src/soulread/training/blueprint]
    params: [seed, holdem.adaptive]
    outs:
      - models/holdem/adaptive
      - data/holdem/adaptive.parquet
      - data/machines/holdem_adaptive.json

  holdem_check_tables:
    cmd: python -m stages.holdem_check_tables
    deps: [data/holdem/blueprint.parquet, data/holdem/adaptive.parquet,
           stages/holdem_check_tables.py,
           src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
           src/soulread/llm, src/soulread/training/actor_critic, src/soulread/workflow/checks]
    params: [holdem.rules, holdem.blueprint]
    outs:
      - reports/holdem/checks-tables.json: {cache: false}

  holdem_evaluate:
    cmd: python -m stages.holdem_evaluate
    meta: {minutes: 1.5}
    deps: [models/holdem/agent, models/holdem/paper, data/holdem/paper, data/holdem/league.parquet,
           models/holdem/blueprint, models/holdem/adaptive, data/holdem/blueprint.parquet,
           reports/holdem/checks.json, reports/holdem/checks-tables.json,
           stages/holdem_evaluate.py, stages/_holdem.py,
           src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
           src/soulread/llm, src/soulread/reporting/report/holdem_plots.py, src/soulread/training/actor_critic]
    params: [seed, holdem.rules, holdem.matches, holdem.prediction, holdem.paper.opponent_model, holdem.paper.bluff]
    outs:
      - reports/holdem/paper: {cache: false}
      - reports/holdem/matches.csv: {cache: false}
      - reports/holdem/cross-play.csv: {cache: false}
      - reports/holdem/earlier-selves.csv: {cache: false}
      - reports/holdem/prediction.csv: {cache: false}
      - reports/holdem/cross-play.png: {cache: false}
      - reports/holdem/curriculum.png: {cache: false}
      - reports/holdem/league.png: {cache: false}
      - reports/holdem/metrics.json: {cache: false}
      - data/machines/holdem_evaluate.json

  holdem_leaks:
    cmd: python -m stages.holdem_leaks
    meta: {minutes: 1}
    deps: [models/holdem/agent, models/holdem/paper, models/holdem/blueprint, models/holdem/adaptive,
           reports/holdem/checks.json, reports/holdem/checks-tables.json,
           stages/holdem_leaks.py, stages/_holdem.py,
           src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
           src/soulread/llm]
    params: [seed, holdem.leaks]
    outs:
      - reports/holdem/leaks.csv: {cache: false}
      - data/machines/holdem_leaks.json

  holdem_exploit:
    cmd: python -m stages.holdem_exploit
    meta: {minutes: 3}
    deps: [models/holdem/agent, models/holdem/paper, reports/holdem/checks.json,
           stages/holdem_exploit.py,
           src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
           src/soulread/llm, src/soulread/training/ppo]
    params: [seed, holdem.rules, holdem.exploit, holdem.exploited]
    outs:
      - reports/holdem/exploit.csv: {cache: false}
      - reports/holdem/exploit.json: {cache: false}
      - data/machines/holdem_exploit.json

  holdem_attack:
    foreach: ${holdem.attacked}
    do:
      cmd: python -m stages.holdem_attack ${key}
      meta: {minutes: 3}
      deps: ["models/holdem/${key}",
             stages/holdem_attack.py, stages/_holdem.py,
             src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
             src/soulread/llm, src/soulread/training/ppo]
      params: [seed, holdem.exploit, "holdem.attacked.${key}"]
      outs:
        - reports/holdem/attacks/${key}.csv: {cache: false}
        - data/machines/holdem_attack@${key}.json

  holdem_true_best_response:
    cmd: python -m stages.holdem_true_best_response
    meta: {minutes: 5}
    deps: [models/holdem/blueprint,
           stages/holdem_true_best_response.py, stages/_holdem.py,
           src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
           src/soulread/llm, src/soulread/training/blueprint]
    params: [seed, holdem.true_best_response]
    outs:
      - reports/holdem/true-best-response.csv: {cache: false}
      - data/machines/holdem_true_best_response.json

  holdem_residual:
    cmd: python -m stages.holdem_residual
    deps: [models/holdem/blueprint,
           stages/holdem_residual.py, stages/_holdem.py,
           src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
           src/soulread/llm, src/soulread/training/ppo, src/soulread/training/residual]
    params: [seed, holdem.residual, holdem.paper.opponent_model, holdem.paper.bluff]
    outs:
      - reports/holdem/residual.csv: {cache: false}
      - data/machines/holdem_residual.json

  holdem_study:
    foreach: ${holdem.study.seeds}
    do:
      cmd: python -m stages.holdem_study ${item}
      meta: {minutes: 30}
      deps: [stages/holdem_study.py,
             src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
             src/soulread/llm, src/soulread/training/actor_critic]
      params: [seed, holdem.rules, holdem.paper, holdem.study.conditions]
      outs:
        - data/holdem/study/seed-${item}/hands.parquet
        - data/holdem/study/seed-${item}/matches.parquet
        - data/holdem/study/seed-${item}/advice.parquet: {persist: true}
        - data/machines/holdem_study@${item}.json

  holdem_check_study:
    foreach: ${holdem.study.seeds}
    do:
      cmd: python -m stages.holdem_check_study ${item}
      deps: ["data/holdem/study/seed-${item}",
             stages/holdem_check_study.py,
             src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
             src/soulread/llm, src/soulread/training/actor_critic, src/soulread/workflow/checks]
      params: [holdem.rules, holdem.paper, holdem.study.conditions]
      outs:
        - reports/holdem/study/checks-${item}.json: {cache: false}

  holdem_summarise_study:
    foreach: ${holdem.study.seeds}
    do:
      cmd: python -m stages.holdem_summarise_study ${item}
      deps: ["data/holdem/study/seed-${item}", "reports/holdem/study/checks-${item}.json",
             stages/holdem_summarise_study.py,
             src/soulread/agents/holdem, src/soulread/arena/holdem, src/soulread/core, src/soulread/holdem,
             src/soulread/llm, src/soulread/training/actor_critic]
      params: [holdem.rules]
      outs:
        - reports/holdem/study/seed-${item}: {cache: false}
        - data/machines/holdem_summarise_study@${item}.json

  report:
    cmd: python -m stages.report
    deps: [data/digests, data/machines, reports/holdem, populations,
           stages/report.py,
           src/soulread/agents, src/soulread/arena, src/soulread/core, src/soulread/games, src/soulread/llm,
           src/soulread/opponents, src/soulread/reporting, src/soulread/scouting, src/soulread/settings,
           src/soulread/formats, src/soulread/holdem/rules.py, src/soulread/holdem/style.py,
           src/soulread/training/goe_llm, src/soulread/training/profiler]
    params: [params.yaml: null]
    outs:
      - reports/index.html: {cache: false}
      - reports/machines.json: {cache: false}
      - reports/pictures: {cache: false}
    metrics:
      - reports/metrics.json: {cache: false}

plots:
  - reports/kuhn_poker/curves/goe-llm.csv: {x: step, y: reward, title: GRPO reward of goe-llm on Kuhn}
  - reports/leduc_poker/solve/convergence.png
  - reports/pictures

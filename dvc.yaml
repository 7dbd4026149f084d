# Each stage lists the source folders that it imports; tests/pipeline/test_graph.py holds the lists to that.
stages:
  check_params:
    cmd: python -m stages.check_params
    deps:
      - stages/check_params.py
      - src/soulread/agents
      - src/soulread/arena
      - src/soulread/core
      - src/soulread/games
      - src/soulread/llm
      - src/soulread/opponents
      - src/soulread/settings
      - src/soulread/training/goe_llm
      - src/soulread/training/profiler
    params:
      - params.yaml:

  solve:
    foreach: ${games}
    do:
      cmd: python -m stages.solve ${item}
      deps:
        - stages/_paths.py
        - stages/solve.py
        - src/soulread/core
        - src/soulread/games
      params:
        - solver.${item}
      outs:
        - models/${item}/equilibrium.json
        - reports/${item}/solve: {cache: false}

  opponents:
    foreach: ${games}
    do:
      cmd: python -m stages.opponents ${item}
      deps:
        - models/${item}/equilibrium.json
        - opponents
        - stages/_paths.py
        - stages/opponents.py
        - src/soulread/core
        - src/soulread/formats
        - src/soulread/games
        - src/soulread/opponents
      params:
        - population.${item}
      outs:
        - data/${item}/opponents

  windows:
    foreach: ${games}
    do:
      cmd: python -m stages.windows ${item}
      deps:
        - data/${item}/opponents
        - stages/_paths.py
        - stages/_population.py
        - stages/windows.py
        - src/soulread/core
        - src/soulread/games
        - src/soulread/opponents
        - src/soulread/training/profiler
      params:
        - seed
        - windows.${item}
      outs:
        - data/${item}/windows.parquet

  check_windows:
    foreach: ${games}
    do:
      cmd: python -m stages.check_windows ${item}
      deps:
        - data/${item}/opponents
        - data/${item}/windows.parquet
        - stages/_paths.py
        - stages/_population.py
        - stages/check_windows.py
        - src/soulread/core
        - src/soulread/games
        - src/soulread/opponents
        - src/soulread/training/profiler
        - src/soulread/workflow/checks
      params:
        - windows.${item}
      outs:
        - reports/${item}/checks/windows.json: {cache: false}

  profiler:
    foreach: ${games}
    do:
      cmd: python -m stages.profiler ${item}
      deps:
        - data/${item}/opponents
        - data/${item}/windows.parquet
        - reports/${item}/checks/windows.json
        - stages/_paths.py
        - stages/_population.py
        - stages/profiler.py
        - src/soulread/core
        - src/soulread/games
        - src/soulread/opponents
        - src/soulread/training/profiler
      params:
        - seed
        - profiler.${item}
        - windows.${item}.lengths
      outs:
        - models/${item}/profilers
        - reports/${item}/profiler: {cache: false}

  mixture:
    foreach: ${mixtures}
    do:
      cmd: python -m stages.mixture ${key}
      deps:
        - data/${item.game}/opponents
        - reports/${item.game}/profiler/calibration.csv
        - stages/_paths.py
        - stages/_population.py
        - stages/mixture.py
        - src/soulread/core
        - src/soulread/games
        - src/soulread/opponents
        - src/soulread/training/goe_llm
      params:
        - seed
        - counter_tolerance
        - llm.prompt
        - mixtures.${key}
        - styles.${item.game}
      outs:
        - data/${item.game}/mixtures/${key}
        - reports/${item.game}/mixtures/${key}: {cache: false}

  check_mixture:
    foreach: ${mixtures}
    do:
      cmd: python -m stages.check_mixture ${key}
      deps:
        - data/${item.game}/mixtures/${key}
        - reports/${item.game}/mixtures/${key}/summary.json
        - stages/_paths.py
        - stages/check_mixture.py
        - src/soulread/core
        - src/soulread/games
        - src/soulread/opponents
        - src/soulread/training/goe_llm
        - src/soulread/workflow/checks
      params:
        - llm.max_prompt_characters
        - mixtures.${key}.rows
      outs:
        - reports/${item.game}/checks/mixture-${key}.json: {cache: false}

  train:
    foreach: ${trained_agents}
    do:
      cmd: python -m stages.train ${key}
      meta: {gpu: true, minutes: 9}
      deps:
        - data/${item.game}/mixtures/${item.mixture}
        - reports/${item.game}/checks/mixture-${item.mixture}.json
        - stages/_paths.py
        - stages/train.py
        - src/soulread/core
        - src/soulread/games
        - src/soulread/llm
        - src/soulread/opponents
        - src/soulread/training/goe_llm
      params:
        - seed
        - llm
        - models.${item.model}
        - recipes.${item.recipe}
        - trained_agents.${key}
        - verl
      outs:
        - models/${item.game}/agents/${item.name}
        - reports/${item.game}/curves/${item.name}.csv: {cache: false}

  tabulate_trained:
    foreach: ${trained_agents}
    do:
      cmd: python -m stages.tabulate_trained ${key}
      meta: {gpu: true, minutes: 1.5}
      deps:
        - models/${item.game}/agents/${item.name}
        - stages/_paths.py
        - stages/tabulate_trained.py
        - src/soulread/core
        - src/soulread/games
        - src/soulread/llm
        - src/soulread/opponents
        - src/soulread/training/goe_llm
      params:
        - llm
        - mixtures.${item.mixture}
        - profiler.${item.game}.confidence
        - styles.${item.game}
        - trained_agents.${key}
      outs:
        - models/${item.game}/probabilities/${item.name}.parquet

  tabulate_untuned:
    foreach: ${untuned_agents}
    do:
      cmd: python -m stages.tabulate_untuned ${key}
      meta: {gpu: true, minutes: 1}
      deps:
        - stages/_paths.py
        - stages/tabulate_untuned.py
        - src/soulread/core
        - src/soulread/games
        - src/soulread/llm
        - src/soulread/opponents
        - src/soulread/training/goe_llm
      params:
        - llm
        - models.${item.model}
        - styles.${item.game}
        - untuned_agents.${key}
      outs:
        - models/${item.game}/probabilities/${item.name}.parquet

  matrix:
    foreach: ${games}
    do:
      cmd: python -m stages.matrix ${item}
      deps:
        - data/${item}/opponents
        - models/${item}/probabilities
        - models/${item}/profilers
        - stages/_paths.py
        - stages/_population.py
        - stages/matrix.py
        - src/soulread/agents
        - src/soulread/arena
        - src/soulread/core
        - src/soulread/games
        - src/soulread/opponents
        - src/soulread/training/goe_llm
      params:
        - seed
        - evaluation.${item}
        - trained_agents
        - untuned_agents
        - windows.${item}.lengths
      outs:
        - models/${item}/tables
        - reports/${item}/averages.csv: {cache: false}
        - reports/${item}/by-style.csv: {cache: false}
        - reports/${item}/matrix.csv: {cache: false}
        - reports/${item}/replies.csv: {cache: false}
        - reports/${item}/strategies.csv: {cache: false}

  fights:
    foreach: ${games}
    do:
      cmd: python -m stages.fights ${item}
      deps:
        - data/${item}/opponents
        - models/${item}/probabilities
        - models/${item}/profilers
        - stages/_paths.py
        - stages/_population.py
        - stages/fights.py
        - src/soulread/agents
        - src/soulread/arena
        - src/soulread/core
        - src/soulread/games
        - src/soulread/opponents
      params:
        - seed
        - evaluation.${item}.play
        - fights.${item}
        - trained_agents
        - untuned_agents
        - windows.${item}.lengths
      outs:
        - reports/${item}/fights: {cache: false}

  holdem_paper:
    cmd: python -m stages.holdem_paper
    meta: {minutes: 3}
    deps:
      - stages/holdem_paper.py
      - src/soulread/agents/holdem
      - src/soulread/arena/holdem
      - src/soulread/core
      - src/soulread/holdem
      - src/soulread/llm
      - src/soulread/training/actor_critic
    params:
      - seed
      - holdem.paper
    outs:
      - models/holdem/paper
      - data/holdem/paper/hands.parquet
      - data/holdem/paper/matches.parquet
      - data/holdem/paper/advice.parquet: {persist: true}

  holdem_agent:
    cmd: python -m stages.holdem_agent
    meta: {minutes: 4}
    deps:
      - stages/holdem_agent.py
      - src/soulread/agents/holdem
      - src/soulread/arena/holdem
      - src/soulread/core
      - src/soulread/holdem
      - src/soulread/training/ppo
    params:
      - seed
      - holdem.agent
    outs:
      - models/holdem/agent
      - data/holdem/league.parquet

  holdem_check:
    cmd: python -m stages.holdem_check
    deps:
      - data/holdem/paper/hands.parquet
      - data/holdem/paper/matches.parquet
      - data/holdem/paper/advice.parquet
      - data/holdem/league.parquet
      - stages/holdem_check.py
      - src/soulread/agents/holdem
      - src/soulread/core
      - src/soulread/holdem
      - src/soulread/llm
      - src/soulread/training/actor_critic
      - src/soulread/workflow/checks
    params:
      - holdem.paper
      - holdem.agent.ppo
    outs:
      - reports/holdem/checks.json: {cache: false}

  holdem_evaluate:
    cmd: python -m stages.holdem_evaluate
    meta: {minutes: 3}
    deps:
      - models/holdem/agent
      - models/holdem/paper
      - data/holdem/paper/hands.parquet
      - data/holdem/paper/matches.parquet
      - data/holdem/paper/advice.parquet
      - data/holdem/league.parquet
      - reports/holdem/checks.json
      - stages/holdem_evaluate.py
      - src/soulread/agents/holdem
      - src/soulread/arena/holdem
      - src/soulread/core
      - src/soulread/holdem
      - src/soulread/llm
      - src/soulread/reporting/report
      - src/soulread/training/actor_critic
    params:
      - seed
      - holdem.matches
      - holdem.prediction
      - holdem.paper.opponent_model
      - holdem.paper.bluff
    outs:
      - reports/holdem/paper: {cache: false}
      - reports/holdem/matches.csv: {cache: false}
      - reports/holdem/cross-play.csv: {cache: false}
      - reports/holdem/prediction.csv: {cache: false}
      - reports/holdem/cross-play.png: {cache: false}
      - reports/holdem/curriculum.png: {cache: false}
      - reports/holdem/league.png: {cache: false}
      - reports/holdem/metrics.json: {cache: false}

  holdem_exploit:
    cmd: python -m stages.holdem_exploit
    meta: {minutes: 4}
    deps:
      - models/holdem/agent
      - models/holdem/paper
      - reports/holdem/checks.json
      - stages/holdem_exploit.py
      - src/soulread/agents/holdem
      - src/soulread/arena/holdem
      - src/soulread/core
      - src/soulread/holdem
      - src/soulread/llm
      - src/soulread/training/ppo
    params:
      - seed
      - holdem.exploit
      - holdem.exploited
    outs:
      - reports/holdem/exploit.csv: {cache: false}
      - reports/holdem/exploit.json: {cache: false}

  holdem_study:
    foreach: ${holdem.study.seeds}
    do:
      cmd: python -m stages.holdem_study ${item}
      meta: {minutes: 30}
      deps:
        - stages/holdem_study.py
        - src/soulread/agents/holdem
        - src/soulread/arena/holdem
        - src/soulread/core
        - src/soulread/holdem
        - src/soulread/llm
        - src/soulread/training/actor_critic
      params:
        - seed
        - holdem.paper
        - holdem.study.conditions
      outs:
        - data/holdem/study/seed-${item}/hands.parquet
        - data/holdem/study/seed-${item}/matches.parquet
        - data/holdem/study/seed-${item}/advice.parquet: {persist: true}

  holdem_check_study:
    foreach: ${holdem.study.seeds}
    do:
      cmd: python -m stages.holdem_check_study ${item}
      deps:
        - data/holdem/study/seed-${item}/hands.parquet
        - data/holdem/study/seed-${item}/matches.parquet
        - data/holdem/study/seed-${item}/advice.parquet
        - stages/holdem_check_study.py
        - src/soulread/agents/holdem
        - src/soulread/arena/holdem
        - src/soulread/core
        - src/soulread/holdem
        - src/soulread/llm
        - src/soulread/training/actor_critic
        - src/soulread/workflow/checks
      params:
        - holdem.paper
        - holdem.study.conditions
      outs:
        - reports/holdem/study/checks-${item}.json: {cache: false}

  holdem_summarise_study:
    foreach: ${holdem.study.seeds}
    do:
      cmd: python -m stages.holdem_summarise_study ${item}
      deps:
        - data/holdem/study/seed-${item}/hands.parquet
        - data/holdem/study/seed-${item}/matches.parquet
        - data/holdem/study/seed-${item}/advice.parquet
        - reports/holdem/study/checks-${item}.json
        - stages/holdem_summarise_study.py
        - src/soulread/agents/holdem
        - src/soulread/core
        - src/soulread/holdem
        - src/soulread/llm
        - src/soulread/training/actor_critic
      outs:
        - reports/holdem/study/seed-${item}: {cache: false}

  report:
    cmd: python -m stages.report
    deps:
      - reports/holdem
      - reports/${games[0]}
      - reports/${games[-1]}
      - stages/report.py
      - src/soulread/agents
      - src/soulread/arena
      - src/soulread/core
      - src/soulread/games
      - src/soulread/llm
      - src/soulread/opponents
      - src/soulread/reporting
      - src/soulread/scouting
      - src/soulread/settings
      - src/soulread/training/goe_llm
      - src/soulread/training/profiler
    params:
      - params.yaml:
    outs:
      - reports/index.html: {cache: false}
      - reports/pictures: {cache: false}
    metrics:
      - reports/metrics.json: {cache: false}

plots:
  - reports/kuhn_poker/curves/goe-llm.csv: {x: step, y: reward, title: GRPO reward of goe-llm on Kuhn}
  - reports/leduc_poker/solve/convergence.png
  - reports/pictures

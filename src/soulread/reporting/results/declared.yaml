# Every file under reports/. The diff, the sweep, the flows' artifacts and the report all read this list.
# docs/results-files.md explains the fields. A workspace adds its own files in reports/declared.yaml.

"{game}/averages.csv":
  agents: &agent ["{agent}"]
  runs: run
  tables:
    - title: against the population
      name: "{agent}"
      rows: &standard {condition: standard, seat: both}
      figure: "{game}: {agent}, chips a hand"
      measures:
        chips_per_hand: {unit: chips a hand, interval: ci95, zero_is_exact: true, better: higher, headline: true}
        win_rate: &hands_won {label: hands won, unit: "%", scale: 100, interval: none}
    - title: by condition and seat
      name: "{agent}, {condition}, seat {seat}"
      except_rows: *standard
      measures: &chips
        chips_per_hand: {unit: chips a hand, interval: ci95, zero_is_exact: true, better: higher}
        win_rate: *hands_won

"{game}/by-style.csv":
  agents: *agent
  runs: run
  tables:
    - {title: against each style, name: "{agent} vs {style}", measures: *chips}

"{game}/matrix.csv":
  agents: *agent
  tables:
    - {title: against each opponent, name: "{agent} vs {opponent}, seat {seat}", measures: *chips}

"{game}/strategies.csv":
  agents: *agent
  tables:
    - title: exploitability
      name: "{agent} {style} {confidence}"
      measures:
        exploitability: &exploitability {unit: chips a hand, interval: exact, better: lower}
        invalid_share: {title: invalid replies, unit: "%", scale: 100, interval: exact, better: lower}

"{game}/reads.csv":
  agents: *agent
  runs: run
  context: {count: The number of reads.}
  tables:
    - title: reads of tendencies
      name: "{agent}, {reads} reads"
      measures:
        accuracy: &reads_right {label: best action, unit: "%", scale: 100, interval: exact, better: higher}
        stake_accuracy: {<<: *reads_right, label: best action by stake}
        exact_thoughts: {<<: *reads_right, label: exact thoughts, optional: true}

"{game}/habits.csv":
  no_result: What each agent does against each style in its commonest situations. by-style.csv scores that play.

"{game}/replies.csv":
  no_result: Samples of the models' replies. What the models play is scored in averages.csv.

"{game}/fights/summary.csv":
  agents: *agent
  tables:
    - title: against opponents that fight back
      name: "{agent} vs {opponent}"
      figure: "{game}: {agent} against {opponent}, chips a hand"
      measures:
        chips_per_hand: {unit: chips a hand, interval: chips_per_hand_ci95, better: higher, headline: true}
        after_turn: {label: after the turn, unit: chips a hand, interval: after_turn_ci95, better: higher}
        hands_to_recover:
          {label: recovery, unit: hands, interval: [recover_low, recover_high], better: lower, optional: true}

"{game}/fights/curves.csv":
  agents: *agent
  tables:
    - title: fights in all
      name: "{agent} vs {opponent}"
      last: hand
      measures:
        chips: {unit: chips, interval: ci95, better: higher}

"{game}/fights/risk.csv":
  agents: *agent
  tables:
    - title: gain when told the style
      name: "{agent}"
      except_rows: &frontier {agent: safe response}
      measures:
        gain: {unit: chips a hand, interval: exact, better: higher, headline: true}
        exploitability: {<<: *exploitability, title: risk when told the style, headline: true}
    - title: safe response
      name: "budget {number}"
      rows: *frontier
      measures:
        gain: {unit: chips a hand, interval: exact, better: higher}
        exploitability: {unit: chips a hand, interval: exact}

"{game}/benchmark/suites.csv":
  agents: *agent
  context:
    hands: The length of a match.
    matches: The size of the sample.
    seed: It decides the deals.
    family_ci95: A wider interval of gap_closed, for a claim about the whole family.
  tables:
    - title: benchmark
      name: "{agent} vs {suite}"
      figure: "" # A sweep shows summary.csv in its place.
      measures:
        chips_per_hand: {unit: chips a hand, interval: ci95, zero_is_exact: true, better: higher, headline: true}
        gap_closed: &gap_closed
          {label: gap closed, unit: "%", scale: 100, interval: gap_ci95, zero_is_exact: true, better: higher,
           optional: true}
        gain: {label: gain, unit: chips a hand, interval: gain_ci95, zero_is_exact: true, better: higher}
        worst_case: &worst_case
          {label: worst case, unit: chips a hand, interval: worst_case_ci95, zero_is_exact: true, better: higher}
        exploitability: &played {unit: chips a hand, interval: none, better: lower, optional: true}

"{game}/benchmark/summary.csv":
  agents: *agent
  tables:
    - title: benchmark's gap closed
      name: "{agent}"
      figure: "{game}: {agent}, gap closed on held-out families, %"
      measures:
        gap_held_out: {<<: *gap_closed, label: held-out families, interval: gap_held_out_ci95}
        gap_known: {<<: *gap_closed, label: known population, interval: gap_known_ci95}
        gap_tuning: {<<: *gap_closed, label: tuning families, interval: gap_tuning_ci95}
        worst_case: {<<: *worst_case, title: benchmark's worst case}
        exploitability: {<<: *played, title: exploitability over the benchmark}

"{game}/benchmark/differences.csv":
  no_result: Paired differences between the rows of suites.csv, which is compared.

"{game}/benchmark/by-hand.csv":
  agents: *agent
  tables:
    - title: benchmark gain late in a match
      name: "{agent} vs {suite}"
      last: hand
      measures:
        gain: {unit: chips a hand, interval: ci95, zero_is_exact: true, better: higher}

"{game}/profiler/accuracy.csv":
  agents: [the profiler]
  context: {windows: The size of the sample.}
  tables:
    - title: profiler accuracy
      name: "{length} hands, observer {observer}, seat {seat}"
      figure: "{game}: profiler accuracy, {length} hands, observer {observer}, seat {seat}, %"
      measures:
        accuracy: &accuracy {unit: "%", scale: 100, interval: accuracy_ci95, better: higher}
        bayes_limit: {label: Bayes limit, unit: "%", scale: 100, interval: bayes_limit_ci95}
        gap: &gap {label: points from the best, unit: "%", scale: 100, interval: gap_ci95, better: lower}

"{game}/profiler/calibration.csv":
  no_result: Counts of the profiler's reads, from which mixtures are drawn. accuracy.csv scores those reads.

"{game}/solve/solution.json":
  tables:
    - title: equilibrium
      name: value
      figure: "{game}: value of the game"
      measures:
        value: {unit: chips a hand, interval: exact}
    - title: equilibrium
      name: exploitability
      measures:
        exploitability: *exploitability
        iterations: {unit: iterations, interval: exact, better: lower}

"{game}/solve/convergence.csv":
  tables:
    - title: each solver's last exploitability
      name: "{algorithm}"
      last: iteration
      measures: {exploitability: *exploitability}

"{game}/mixtures/{mixture}/summary.json":
  trained: true # Its rows are drawn from the seed.
  context: {shares: "The weights of the matchups, which the params set."}
  tables:
    - title: rows with conflicting labels
      name: "{mixture}"
      figure: "{game}: {mixture}, rows with conflicting labels, %"
      measures:
        conflicted_rows: {unit: "%", scale: 100, interval: none}
        best_accuracy: {title: best accuracy on a mixture, unit: "%", scale: 100, interval: none}

"{game}/curves/{agent}.csv":
  agents: *agent
  runs: run
  tables:
    - title: last step of the fit
      name: "{agent}, {phase}"
      except_rows: {phase: grpo}
      last: step
      figure: "{game}: {agent}, last loss of {phase}"
      measures:
        loss: &loss {interval: none, better: lower, optional: true}
        gradient_norm: &sampled {interval: none, optional: true}
    - title: last step of GRPO
      name: "{agent}"
      rows: {phase: grpo}
      last: step
      figure: "{game}: {agent}, last reward of grpo"
      measures:
        reward, accuracy, valid_format: {<<: *sampled, better: higher}
        loss, kl, entropy, gradient_norm: *sampled

holdem/matches.csv:
  agents: *agent
  subject: Hold'em
  context: &hands {hands: The size of the sample.}
  tables:
    - title: against the bots
      name: "{agent} vs {opponent}"
      figure: "holdem: {agent} against {opponent}, mbb"
      measures:
        mbb_per_hand: {unit: mbb a hand, interval: ci95, better: higher, headline: true}
        win_rate: *hands_won

holdem/exploit.csv: &bounds
  agents: *agent
  trained: {attacker: [learner, whole-sitting]}
  subject: Hold'em
  context: {<<: *hands, training_hands: "The attacker's budget, which the params set."}
  tables:
    - title: won by attackers
      name: "{attacker} vs {agent}"
      figure: "holdem: {attacker} wins from {agent}, mbb"
      measures:
        mbb_per_hand: {unit: mbb a hand, interval: ci95, better: lower, headline: true}

holdem/attacks/*.csv: *bounds
holdem/true-best-response.csv: *bounds

holdem/leaks.csv:
  agents: *agent
  subject: Hold'em
  context: *hands
  tables:
    - title: against strong players with a leak
      name: "{agent} vs {family}"
      figure: "holdem: {agent} against leaky players ({family}), mbb"
      measures:
        mbb_per_hand: {unit: mbb a hand, interval: ci95, better: higher}
        gain: {label: over the blueprint, unit: mbb a hand, interval: gain_ci95, better: higher}

holdem/earlier-selves.csv:
  agents: [blueprint]
  subject: Hold'em
  tables:
    - title: the blueprint against its earlier selves
      name: "after {boards} boards"
      measures:
        mbb_per_hand: {unit: mbb a hand, interval: ci95}

holdem/residual.csv:
  trained: true
  subject: Hold'em residual study
  tables:
    - title: against strong players with a leak
      name: "{condition}, seed {seed}"
      figure: "holdem: on the blueprint, {condition}, seed {seed}, mbb"
      measures:
        mbb_per_hand: {unit: mbb a hand, interval: ci95, better: higher}
        risk: {label: won by local best response, unit: mbb a hand, interval: risk_ci95, better: lower}
        log_loss, baseline_log_loss: *loss

holdem/cross-play.csv:
  agents: ["{agent}", "{opponent}"]
  subject: Hold'em
  context: *hands
  tables:
    - title: cross-play
      name: "{agent} vs {opponent}"
      mirrored: [agent, opponent]
      measures:
        mbb_per_hand: {unit: mbb a hand, interval: ci95}

holdem/prediction.csv:
  trained: {predictor: [model, baseline]}
  subject: Hold'em
  tables:
    - title: actions predicted
      name: "{predictor} of {bot}"
      measures:
        accuracy: *accuracy
        log_loss: {interval: log_loss_ci95, better: lower}
        gap: *gap

holdem/paper/bots.csv:
  agents: [paper]
  subject: Hold'em paper agent
  context: *hands
  tables:
    - &bots
      title: against the bots
      name: "{run} vs {opponent}"
      measures:
        mbb_per_hand: &mbb {unit: mbb a hand, interval: ci95, better: higher}
        win_rate: *hands_won

holdem/paper/phases.csv: &phases
  agents: [paper]
  subject: Hold'em paper agent
  tables:
    - title: by phase
      name: "{run}, {phase}"
      measures:
        mbb_per_hand: *mbb
        win_rate: {title: hands won, unit: "%", interval: win_rate_ci95}
        hands: {unit: hands, interval: none}
        bluff_frequency, bluff_success, model_accuracy, baseline_accuracy: &share {<<: *sampled, unit: "%"}
        VPIP, PFR, AFq, WTSD: *share
        model_log_loss, baseline_log_loss: *loss
        reward_per_turn, VPIP_variance, PFR_variance, AFq_variance, WTSD_variance: *sampled

holdem/paper/advice.csv: &advice
  agents: [paper]
  subject: Hold'em paper agent
  tables:
    - title: the coach's advice
      name: "{run}"
      measures:
        advice, scores, unscored, exploit the opponent, none of these: &count {unit: pieces, interval: none}
        play tighter, play looser, raise more, raise less, more aggression, less aggression: *count
        bluff more, bluff less, more showdowns, fewer showdowns: *count
        mean_score: *sampled

holdem/study/seed-*/bots.csv:
  trained: true
  subject: Hold'em study
  context: *hands
  tables:
    - {<<: *bots, figure: "holdem study: {run} against {opponent}, mbb"}

holdem/study/seed-*/advice.csv: {<<: *advice, subject: Hold'em study, agents: [], trained: true}
holdem/study/seed-*/phases.csv: {<<: *phases, subject: Hold'em study, agents: [], trained: true}

"{game}/checks/*.json": &check {no_result: The expectations that a dataset met. A failed one stops the pipeline.}
holdem/checks.json: *check
holdem/checks-tables.json: *check
holdem/study/checks-*.json: *check
metrics.json: &copy {no_result: "Rounded copies of figures that are declared above, for `dvc metrics show`."}
holdem/metrics.json: *copy
holdem/exploit.json: *copy
machines.json: {no_result: The processor and libraries of each stage. The diff says when they differ.}
"**/spread.csv": {no_result: "The spread of the trained figures over seeds, from `soulread spread`."}
"**/spread.json": {no_result: The params and revisions that a spread was measured on.}
"**/*.png": {no_result: A picture.}
"**/*.html": {no_result: A page.}
declared.yaml: {no_result: A workspace's additions to this list.}

# The mixtures of GOE-LLM's ablations. `study` and `paper` include them, and list the agents that train on them.
mixtures.kuhn-gto:
  game: kuhn_poker
  read: none
  rows: 64000
  matchups:
    - {opponent: gto, agent: gto, size: 1}
mixtures.kuhn-no-profiler:
  game: kuhn_poker
  read: none
  rows: 64000
  matchups:
    - {opponent: random, agent: gto, size: 32000}
    - {opponent: gto, agent: gto, size: 64000}
    - {opponent: bluff, agent: counter-bluff, size: 32000}
mixtures.kuhn-ntdc:
  game: kuhn_poker
  read: style
  rows: 64000
  allow_cycles: true
  matchups:
    - {opponent: random, agent: gto, size: 32000}
    - {opponent: gto, agent: gto, size: 64000}
    - {opponent: bluff, agent: counter-bluff, size: 32000}
    - {opponent: value, agent: counter-value, size: 32000}
    - {opponent: passive, agent: counter-passive, size: 32000}
mixtures.leduc-gto:
  game: leduc_poker
  read: none
  rows: 80000
  matchups:
    - {opponent: gto, agent: gto, size: 1}
mixtures.leduc-no-profiler:
  game: leduc_poker
  read: none
  rows: 80000
  matchups:
    - {opponent: random, agent: gto, size: 24000}
    - {opponent: gto, agent: gto, size: 32000}
    - {opponent: tight, agent: loose, size: 24000, label_winner: true}
mixtures.leduc-ntdc:
  game: leduc_poker
  read: style
  rows: 80000
  allow_cycles: true
  matchups:
    - {opponent: random, agent: gto, size: 24000}
    - {opponent: gto, agent: gto, size: 32000}
    - {opponent: tight, agent: loose, size: 24000, label_winner: true}
    - {opponent: aggressive, agent: counter-aggressive, size: 24000}
    - {opponent: tight, agent: counter-tight, size: 24000}

"""An agent of Kuhn poker that bets and calls with a king and with nothing else."""


class KingsOnly:
    def __init__(self, game, seat, rng):
        pass

    def act(self, decision):
        is_king = decision.infostate[0] == "2"
        return {next(action for action in decision.legal if (action in ("bet", "call")) == is_king): 1}

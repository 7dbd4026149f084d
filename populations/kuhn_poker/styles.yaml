# What a prompt says of each style. Play uses the first wording. A mixture with `vary_wording`
# trains on them all, and `held_out` is never trained on.
# params.yaml includes this file under styles.kuhn_poker.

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
    - is aggressive and takes the initiative.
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

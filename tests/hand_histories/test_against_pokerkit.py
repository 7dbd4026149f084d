import json
import random
import tomllib
import warnings
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pokerkit import (
    Automation,
    CheckingOrCalling,
    FixedLimitTexasHoldem,
    HandHistory,
    Mode,
    NoLimitTexasHoldem,
)

from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories import phh
from soulread.formats.hand_histories.hand import CALL, CHECK
from soulread.formats.hand_histories.log import HandLog
from soulread.formats.hand_histories.money import CHIP, amount
from soulread.formats.hand_histories.phh_fields import plain_fields
from soulread.formats.hand_histories.phh_writer import hand_text

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
AUTOMATIONS = tuple(set(Automation) - {Automation.RUNOUT_COUNT_SELECTION})
RULES = HandHistory.required_field_names["NT"]
STEP = 120  # Every pot splits evenly. Rooms differ on the odd chips of side pots.


def new_table(rng):
    size = rng.randint(2, 9)
    antes = rng.choice([[0] * size, [2] * size, [0, 4], [rng.randint(0, 3) for _ in range(size)]])
    blinds = [2, 4] + [0] * (size - 2)
    if size > 2:  # Perhaps a straddle, or a newcomer's blind.
        blinds[rng.choice([2, size - 1])] = rng.choice([0, 0, 8, -4])
    stacks = [rng.choice([rng.randint(1, 12), rng.randint(13, 150)]) for _ in range(size)]
    is_trimmed = len(set(antes)) == 1 and rng.random() < 0.7
    rules = AUTOMATIONS, is_trimmed, [STEP * ante for ante in antes], [STEP * blind for blind in blinds]
    if rng.random() < 0.25:
        game = FixedLimitTexasHoldem(*rules, 4 * STEP, 8 * STEP, mode=Mode.CASH_GAME)
    else:
        game = NoLimitTexasHoldem(*rules, 4 * STEP, mode=Mode.CASH_GAME)
    random.seed(rng.random())  # PokerKit shuffles with the global generator.
    return game, game([STEP * stack for stack in stacks], size)


def logged(game, state):
    return HandHistory.from_game_state(game, state, ante_trimming_status=game.ante_trimming_status)


def take_a_turn(state, rng):
    if state.can_select_runout_count():
        state.select_runout_count(2 if state.total_pot_amount // STEP % 3 == 0 else 1)
    elif state.checking_or_calling_amount and rng.random() < 0.3:
        state.fold()
    elif state.can_complete_bet_or_raise_to() and rng.random() < 0.3:
        least, most = (
            state.min_completion_betting_or_raising_to_amount,
            state.max_completion_betting_or_raising_to_amount,
        )
        state.complete_bet_or_raise_to(rng.choice([least, least, rng.randrange(least, most + 1, STEP), most]))
    else:
        state.check_or_call()


@pytest.fixture(autouse=True)
def _keep_the_global_generator():
    state = random.getstate()
    yield
    random.setstate(state)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**32))
def test_pokerkits_own_hands_pay_the_same(seed):
    rng = random.Random(seed)
    game, state = new_table(rng)
    while state.status:
        take_a_turn(state, rng)
    played = phh.read(logged(game, state).dumps())
    assert [played.net(seat) / CHIP for seat in state.player_indices] == state.payoffs
    calls = [step.amount * CHIP for step in state.operations if isinstance(step, CheckingOrCalling)]
    assert [step.paid for step in played.betting.decisions if step.verb in (CHECK, CALL)] == calls
    assert phh.read(hand_text(played)).collected == played.collected


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**32))
def test_a_turn_or_raise_that_pokerkit_forbids_is_refused(seed):
    rng = random.Random(seed)
    game = NoLimitTexasHoldem(tuple(Automation), True, 0, (STEP, 2 * STEP), 2 * STEP)
    state = game(200 * STEP, size := rng.randint(2, 6))
    for _ in range(rng.randint(0, 8)):
        if state.actor_index is not None:
            take_a_turn(state, rng)
    if not state.can_complete_bet_or_raise_to():
        return
    actor, least = state.actor_index, state.min_completion_betting_or_raising_to_amount
    most = state.max_completion_betting_or_raising_to_amount
    history = logged(game, state)
    wrong = [f"p{(actor + 1) % size + 1} cc", f"p{actor + 1} cbr {least - 1}", f"p{actor + 1} cbr {most + 1}"]
    for action in (*wrong, "d db ??????"):
        history.actions.append(action)
        with pytest.raises(SoulreadError, match=f"action {len(history.actions)}, .* is not legal"):
            phh.read(history.dumps())
        history.actions.pop()


def test_pluribus_hands_end_on_their_finishing_stacks(real_hands):
    text = (real_hands / "pluribus.phhs").read_text()
    for fields, played in zip(
        tomllib.loads(text).values(), HandLog(real_hands / "pluribus.phhs"), strict=True
    ):
        ends = fields.pop("finishing_stacks")
        assert [10_000 + played.net(seat) / CHIP for seat in range(6)] == ends
        unaided = phh.read("".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items()))
        assert [10_000 + unaided.net(seat) / CHIP for seat in range(6)] == pytest.approx(ends, abs=0.5)


def test_every_handhq_hand_is_read_and_conserves_chips(real_hands):
    path = real_hands / "handhq-pokerstars.phhs"
    hands, listed = list(HandLog(path)), tomllib.loads(path.read_text(), parse_float=Decimal).values()
    assert len(hands) == 300
    compared = 0
    for played, fields in zip(hands, listed, strict=True):
        nets = [played.net(seat) for seat in range(len(played.paid))]
        assert 0 <= -sum(nets) == (played.rake or 0) <= min(3 * CHIP, sum(played.paid) // 20)
        assert not played.is_overruled
        if any(fields.get("winnings", ())):
            assert played.collected == list(map(amount, fields["winnings"]))
        if "sm ????" not in " ".join(fields["actions"]) and compared < 100:  # PokerKit refuses those.
            with warnings.catch_warnings(action="ignore"):
                *_, state = HandHistory(**{key: value for key, value in fields.items() if key in RULES})
            odd_chip = CHIP // 2 if played.collected.count(0) < len(nets) - 1 else 0
            before_rake = [net + (played.rake or 0) * (net > 0) for net in nets]
            assert before_rake == pytest.approx(list(map(amount, state.payoffs)), abs=odd_chip)
            compared += 1


def test_pokerkit_reads_what_convert_writes(real_hands):
    for played in [*HandLog(real_hands / "pokerstars"), *HandLog(real_hands / "ohh")]:
        history = HandHistory.loads(hand_text(played))
        *_, state = history
        ours = [played.net(seat) for seat in state.player_indices]
        if "_owes_full_blind" not in history.user_defined_fields:
            assert list(map(amount, state.payoffs)) == pytest.approx(ours, abs=played.rake)
        assert [
            amount(end - start)
            for start, end in zip(history.starting_stacks, history.finishing_stacks, strict=True)
        ] == ours


TEXT = st.text("a1,'\" \\[]#=é", max_size=4)
VALUES = st.one_of(TEXT.map("'{}'".format), TEXT.map('"{}"'.format), st.text("01-.", min_size=1, max_size=4))


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from(["key", "actions", "hand"]),
    st.one_of(VALUES, st.lists(VALUES, max_size=3).map(lambda items: f"[{', '.join(items)}]")),
)
def test_the_quick_parser_agrees_with_tomllib_or_declines(key, value):
    if (quick := plain_fields(f"{key} = {value}\n")) is not None:
        full = tomllib.loads(f"{key} = {value}\n", parse_float=str)[key]
        both = zip(quick[key], full, strict=True) if isinstance(full, list) else [(quick[key], full)]
        assert all(ours == theirs or int(ours) == theirs for ours, theirs in both)

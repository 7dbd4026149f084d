"""`holdem acpc` at the competition's own dealer, and at faulty ones. All listen on 127.0.0.1."""

import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest
from click.testing import CliRunner
from pokerkit import HandHistory

from soulread.agents.holdem.loading import load_agent
from soulread.cli.holdem import holdem
from soulread.commands.holdem import acpc
from soulread.core.errors import SoulreadError
from soulread.core.params import template_root
from soulread.formats.match_states import COMPETITION_RULES, read_match_state
from soulread.holdem.rules import DEFAULT_RULES, Rules
from tests.holdem.test_rules import untrained
from tests.holdem.test_translation import Wild, Witness

HOST = "127.0.0.1"
SOURCE = template_root().parent / "shared" / "data" / "acpc-dealer"
GAME = SOURCE / "holdem.nolimit.2p.reverse_blinds.game"
FIRST_TURN, FOLDED = b"MATCHSTATE:1:1::|AhKd\r\n", b"MATCHSTATE:0:0:f:AhKd|\r\n"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    if not SOURCE.is_dir() or not shutil.which("gcc"):
        pytest.skip("The ACPC dealer needs its source in ../shared, and gcc.")
    folder = tmp_path_factory.mktemp("acpc")
    for program in ("dealer", "example_player"):
        sources = [SOURCE / f"{name}.c" for name in ("game", "rng", "net", program)]
        subprocess.run(["gcc", "-w", "-o", folder / program, *sources], check=True)
    return folder


def at_real_dealer(programs, agent, hands, rival=None, **options):
    """The agent's result, once the dealer has found no fault and the same score."""
    command = [programs / "dealer", "match", GAME, str(hands), "7", "us", "them", "-q", "-l"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as dealer:
        ours, theirs = dealer.stdout.readline().split()
        play = rival or (lambda port: subprocess.run([programs / "example_player", GAME, HOST, str(port)]))
        other = threading.Thread(target=play, args=[int(theirs)])
        other.start()
        try:
            result = acpc(HOST, int(ours), agent, seed=0, timeout=60, **options)
            score, complaints = dealer.communicate(timeout=60)
        finally:
            dealer.kill()
            other.join()
    assert "WARNING" not in complaints and "ERROR" not in complaints
    assert score.strip() == f"SCORE:{result['net_chips']}|{-result['net_chips']}:us|them"
    assert result["hands"] == hands
    return result


@pytest.mark.parametrize(
    "agent", ["blueprint", "random", "equity-bot", "always-fold", Wild, untrained(Rules(stack=400))]
)
def test_no_action_is_illegal_and_the_score_is_the_dealers(programs, agent, capsys):
    at_real_dealer(programs, agent, 300)
    assert "Warning" not in capsys.readouterr().err


def test_an_agent_for_another_depth_plays_after_a_warning(programs, capsys, tmp_path):
    witness = Witness(DEFAULT_RULES)
    result = at_real_dealer(programs, witness, 100, export=tmp_path / "hands.phhs")
    assert "made for 50 big blinds" in capsys.readouterr().err
    assert sum(results.chips[0] for results in witness.results) * 50 == pytest.approx(result["net_chips"])
    for history in HandHistory.loads_all((tmp_path / "hands.phhs").read_text()):
        assert list(history)[-1].stacks == history.finishing_stacks


@pytest.mark.slow
def test_an_agent_with_memory_learns_at_the_dealer(programs):
    agent = load_agent("adaptive")
    result = at_real_dealer(programs, agent, 100)
    assert agent.won[0] == pytest.approx(result["net_chips"] / 100)
    assert agent.posterior[0, 0] < agent.prior[0]


def test_a_war_of_minimum_raises_stops_at_the_dealers_limit(programs):
    class Least:
        any_size, longest = True, 0

        def __init__(self, game, seat, rng):
            assert game == COMPETITION_RULES

        def act(self, decision):
            Least.longest = max(Least.longest, len(decision.actions))
            return {decision.raises[0] if decision.raises else "call": 1.0}

    at_real_dealer(programs, Least, 2, rival=lambda port: acpc(HOST, port, Least, timeout=60))
    assert Least.longest > 200


@contextmanager
def faulty_dealer(said, stalls=False):
    """Says its piece, and then closes or waits."""

    def serve():
        with server.accept()[0] as player, suppress(OSError):
            player.sendall(said)
            if not stalls:
                player.shutdown(socket.SHUT_WR)
            while player.recv(4096):
                pass

    with socket.create_server((HOST, 0)) as server:
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield server.getsockname()[1]
        thread.join()


@pytest.mark.parametrize(
    ("said", "message"),
    [
        (b"", "closed the connection before it dealt a hand"),
        (b"# A comment\r\n" + FOLDED + FIRST_TURN, r"middle of hand 1. The agent had \+50 chips from 1 fin"),
        (FOLDED + FIRST_TURN[:14], "no MATCHSTATE"),
        (FOLDED + FOLDED, "hand 0 is over"),
        (FIRST_TURN + FOLDED, "hand 1 is not over"),
        (b"HTTP/1.1 400 Bad Request\r\n", "no MATCHSTATE"),
        (b"\xff\x1b[2J\x00\n", "no MATCHSTATE"),
        (b"x" * 10_000, "more than 4,096 bytes"),
        (b"MATCHSTATE:0:0:r:AhKd|\r\n", "must deal no-limit hold'em with stacks of 20,000"),
    ],
    ids=lambda value: None if isinstance(value, str) else "",
)
def test_a_faulty_dealer_gets_one_line(said, message):
    with faulty_dealer(said) as port, pytest.raises(SoulreadError, match=message) as raised:
        acpc(HOST, port, "random")
    assert str(raised.value).isprintable()


def test_a_dealer_that_stalls_or_is_not_there():
    with faulty_dealer(b"MATCH", stalls=True) as port, pytest.raises(SoulreadError, match="has stalled"):
        acpc(HOST, port, "random", timeout=0.2)
    with socket.socket() as deaf, pytest.raises(SoulreadError, match="Cannot reach a dealer"):
        deaf.bind((HOST, 0))
        acpc(HOST, deaf.getsockname()[1], "random")
    with pytest.raises(SoulreadError, match="from 1 to 65535"):
        acpc(HOST, 65_536, "random")


def test_the_command_plays_at_a_dealer_with_other_stakes():
    with faulty_dealer(b"MATCHSTATE:0:0:r6f:AhKd|\r\n") as port:
        flags = "--agent random --stack 100 --blinds 1/2 --seed 3 --json"
        printed = CliRunner().invoke(holdem, f"acpc {HOST} {port} {flags}").output
    assert printed.startswith('{"hands": 1, "net_chips": -2, "mbb_per_hand": -1000.0')


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ("r150:AhKd|", "r150 is not legal"),
        ("r100:AhKd|", "r100 is not legal"),
        ("r20001:AhKd|", "r20001 is not legal"),
        ("cf:AhKd|", "f is not legal"),
        ("ccc:AhKd|", "c is not legal"),
        ("fc:AhKd|", "c is not legal"),
        ("cc/:AhKd|", "do not fit"),
        ("c:AhKd|/2c3c4c", "do not fit"),
        ("c:|AhKd", "missing"),
        ("r20000c///:AhKd|/2c3c4c/5c/6c", "missing"),
        ("cc/:AhKd|/2c3cAh", "twice"),
    ],
)
def test_an_impossible_state_is_refused(state, cause):
    with pytest.raises(ValueError, match=cause):
        read_match_state(f"MATCHSTATE:0:0:{state}", COMPETITION_RULES)

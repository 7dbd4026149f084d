"""`benchmark` with a model behind a URL, played by a scripted server whose results are known."""

import json
import re
import sys
import threading
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import soulread
from soulread.agents.served.player import most_questions
from soulread.agents.served.prompts import Memory
from soulread.cli import soulread as command
from soulread.core.errors import SoulreadError
from soulread.games.game import load_game
from tests.kings_only import KingsOnly
from tests.scripted_server import says, scripted_server

BEATS = {"Rock": "Paper", "Paper": "Scissors", "Scissors": "Rock"}


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Replies with `server.play(prompt)`: an action, or a whole response."""
    with scripted_server(monkeypatch, tmp_path / "cache") as server:

        def respond(request):
            played = server.play(request["messages"][-1]["content"])
            return (
                says(f"<think>Hm.</think><answer>[{played}]</answer>") if isinstance(played, str) else played
            )

        server.respond, server.agent, server.play = respond, f"m@{server.url}", kings_only
        server.benchmark = lambda game="kuhn_poker", also=(), **options: soulread.benchmark(
            game, [server.agent, *also], **{"opponents": "random", "hands": 5, "matches": 2} | options
        )
        yield server


def legal(prompt):
    return prompt.rpartition("Actions: ")[2].removesuffix(".").split(", ")


def kings_only(prompt):
    is_king = "You hold K" in prompt.rpartition("Now, ")[2]
    return next(action for action in legal(prompt) if (action in ("bet", "call")) == is_king)


class Cycler:
    """Rock, paper, scissors and so on, from a start of its own in each match."""

    def __init__(self, game, seat, rng):
        self.next = rng.choice(list(BEATS))

    def act(self, decision):
        return {str(self.next): 1}

    def observe(self, hand):
        self.next = BEATS[self.next]


def test_memory_reaches_the_model_and_is_that_of_its_own_match(server):
    def play(prompt):
        seen = re.findall(r"^Hand \d+:.* they (\w+)", prompt, re.MULTILINE)
        return BEATS[BEATS[seen[-1]]] if seen else "Rock"

    server.play, options = play, {"game": "matrix_rps", "opponents": Cycler, "hands": 6, "matches": 4}
    [row], [first] = (server.benchmark(**options | {"history": 2, "hands": hands}) for hands in (6, 1))
    # The first hand is a guess, and it wins every later one.
    assert 6 * row["chips_per_hand"] == pytest.approx(first["chips_per_hand"] + 5)
    assert row["replies"] == len(server.asked) == 2 * 4 * 6
    # With no memory it always plays rock, which two whole cycles draw.
    assert server.benchmark(history=0, **options)[0]["chips_per_hand"] == pytest.approx(0, abs=1e-9)


def test_it_scores_as_the_same_play_does_without_a_server(server):
    served, direct = server.benchmark(also=[KingsOnly], hands=20, matches=4)
    assert served["differences"]["KingsOnly"] == {"chips_per_hand": 0, "ci95": 0}
    assert served["by_hand"] == direct["by_hand"]
    assert (served["invalid_replies"], served["invalid_example"]) == (0, None)
    assert "replies" not in direct


def test_a_stopped_run_resumes_and_a_rerun_is_free(server, capsys):
    rng = np.random.default_rng(0)

    def play(prompt):
        return (404, "Gone") if len(server.asked) == 9 else str(rng.choice([*legal(prompt), "dance"]))

    server.play = play
    with pytest.raises(SoulreadError, match="HTTP 404"):
        server.benchmark(concurrency=1, matches=1)
    [row] = server.benchmark(concurrency=1, matches=1)
    assert len(server.asked) == row["replies"] + 1
    assert 0 < row["invalid_replies"] < row["replies"]
    capsys.readouterr()
    assert server.benchmark(matches=1) == [row]
    assert f"0 requests sent, and {row['replies']} replies from the cache" in capsys.readouterr().err
    [longer] = server.benchmark(hands=7, matches=1)
    assert len(server.asked) == longer["replies"] + 1
    server.benchmark(temperature=0.5, hands=1)
    assert server.asked[-1]["temperature"] == 0.5


def test_matches_are_asked_side_by_side_and_never_share_a_reply(server):
    together, lock, flying = threading.Barrier(3, timeout=60), threading.Lock(), Counter()

    def play(_):
        with lock:
            flying["now"] += 1
            flying["most"] = max(flying["most"], flying["now"])
        together.wait()
        with lock:
            flying["now"] -= 1
        return "Rock"

    server.play = play
    server.benchmark("matrix_rps", hands=1, matches=6, concurrency=3)
    assert (len(server.asked), flying["most"]) == (12, 3)


def test_the_requests_are_announced_and_capped_before_the_first(server, capsys):
    with pytest.raises(SoulreadError, match=r"up to 60 requests.*is 59.*--suite.*allow --hands 10\."):
        server.benchmark(hands=10, max_requests=59)
    with pytest.raises(SoulreadError, match=r"--max-requests is 5,000"):
        soulread.benchmark("kuhn_poker", server.agent, "known")
    assert not server.asked
    said = []
    server.play = lambda prompt: said.append(capsys.readouterr().err) or kings_only(prompt)
    server.benchmark(hands=10, max_requests=60, concurrency=1)
    assert "up to 60 requests" in said[0]
    assert 40 < len(server.asked) <= 60


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker", "liars_dice(dice_sides=2)"])
def test_the_bound_is_the_longest_run_of_choices_in_openspiel(name):
    def longest(state, seat):
        is_choice = state.current_player() == seat and len(state.legal_actions()) > 1
        return is_choice + max((longest(state.child(a), seat) for a in state.legal_actions()), default=0)

    game = load_game(name)
    assert most_questions(game) == sum(longest(game.spiel.new_initial_state(), seat) for seat in (0, 1))


def test_a_forced_move_is_not_asked(server):
    server.play = lambda prompt: legal(prompt)[0]
    server.benchmark("liars_dice(dice_sides=2)", hands=8)
    assert min(len(legal(request["messages"][-1]["content"])) for request in server.asked) > 1


def test_the_opponents_card_is_told_only_after_a_showdown(server):
    server.benchmark(hands=20, matches=1)
    lines = {line for request in server.asked for line in request["messages"][-1]["content"].splitlines()}
    hidden = {line for line in lines if line.startswith("Now") or re.match("Hand.* fold", line)}
    assert {len(re.findall(r"\b[JQK]\b", line)) for line in hidden} == {1}
    assert any("They show" in line for line in lines - hidden)


@given(history=st.integers(1, 9), hands=st.integers(1, 400), seat=st.integers(0, 1))
def test_a_prompt_is_bounded_and_accounts_for_every_hand(history, hands, seat):
    game = load_game("leduc_poker")
    memory, played = Memory(game, seat, history), np.random.default_rng(hands).choice(300, hands)
    for terminal in played:
        memory.add(terminal)
    prompt = memory.messages(game.form.seat_start[seat])[-1]["content"]
    assert len(prompt.splitlines()) <= 2 * history + 5
    counted = sum(map(int, re.findall(r"^(\d+) x ", prompt, re.MULTILINE)))
    listed = list(map(int, re.findall(r"^Hand (\d+):", prompt, re.MULTILINE)))
    assert listed == list(range(counted + 1, hands + 1))
    assert len(listed) == min(history, hands)
    assert float(re.search(r"so far: (\S+)\.", prompt)[1]) == game.form.payoff[played].sum() * (1 - 2 * seat)


class Uniform(KingsOnly):
    def act(self, decision):
        return dict.fromkeys(decision.legal, 1 / len(decision.legal))


def test_invalid_replies_play_at_random_and_are_counted_for_each_suite(server, capsys):
    server.play = lambda _: "raise"
    rows = server.benchmark(also=[Uniform], suites="switch", hands=4)
    assert [(row["agent"], row["suite"]) for row in rows] == [
        (agent, suite) for agent in (server.agent, "Uniform") for suite in ("switch", "custom")
    ]
    assert sum(row["replies"] for row in rows[:2]) == len(server.asked)
    for row in rows[:2]:
        assert (row["invalid_share"], row["differences"]["Uniform"]["chips_per_hand"]) == (1, 0)
    assert capsys.readouterr().err.count("are all invalid") == 1


def test_an_unanswered_reply_stops_the_run_unless_it_is_allowed(server):
    server.play = lambda prompt: says("<think>Well", "length") if "hand 2:" in prompt else kings_only(prompt)
    with pytest.raises(SoulreadError, match=r"cut off.*from 1024\. If few.*--allow-unanswered"):
        server.benchmark(matches=1)
    [row] = server.benchmark(matches=1, allow_unanswered=True)
    assert 2 <= row["unanswered_replies"] == row["invalid_replies"] <= 3
    server.asked.clear()
    assert server.benchmark(matches=1, allow_unanswered=True) == [row]
    assert not server.asked


def test_the_terminal_the_json_and_the_page_report_invalid_replies(server, tmp_path):
    server.play = lambda prompt: says("<script>\x1b[2J") if "hand 2:" in prompt else "Rock"
    words = [
        "benchmark",
        "matrix_rps",
        "--agent",
        f"{server.agent}?key=sesame",
        "random",
        "--opponent",
        "random",
    ]
    words += ["--hands", "4", "--matches", "1"]
    printed = (
        CliRunner().invoke(command, [*words, "--page", tmp_path / "p.html"], catch_exceptions=False).output
    )
    page = (tmp_path / "p.html").read_text()
    assert "2 of 8 (25.0%)" in printed
    assert "2 (25.0%)" in re.sub("<[^>]*>", "", page)
    assert "&lt;script&gt;" in page
    for text in (printed, page):
        assert "a random legal action" in text
        assert "sesame" not in text
        assert "\x1b" not in text
    rows = json.loads(CliRunner().invoke(command, [*words, "--json"]).stdout)
    assert rows == soulread.benchmark("matrix_rps", words[3:5], opponents="random", hands=4, matches=1)
    assert rows[0]["invalid_play"] == "a random legal action"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"agents": "{url}"}, "name for the model before its URL"),
        ({"agents": "@{url}"}, "name for the model before its URL"),
        ({"agents": "m@http://me:sesame@{host}/v1"}, "no user or password"),
        ({"agents": "http://me:sesame@{host}/v1"}, "name for the model before its URL"),
        ({"agents": "m@http://"}, "name a host"),
        ({"agents": "m@http://127.0.0.1:port/v1?key=sesame"}, "[Pp]ort"),
        ({"agents": "gto", "opponents": "m@{url}"}, "only be an --agent of `benchmark`"),
        ({"history": -1}, "history"),
        ({"concurrency": 0}, "concurrency"),
        ({"temperature": float("nan")}, "temperature"),
    ],
)
def test_a_mistake_is_named_before_any_request(server, options, message):
    place = {"url": server.url, "host": f"127.0.0.1:{server.server_port}"}
    options = {
        key: value.format(**place) if isinstance(value, str) else value for key, value in options.items()
    }
    with pytest.raises(SoulreadError, match=message) as caught:
        soulread.benchmark(
            "kuhn_poker", **{"agents": server.agent, "opponents": "random", "hands": 2} | options
        )
    assert "sesame" not in str(caught.value)
    assert not server.asked


def test_one_key_never_goes_to_two_servers(server, monkeypatch, tmp_path):
    with scripted_server(monkeypatch, tmp_path / "cache") as other:
        other.respond = server.respond
        monkeypatch.setenv("SOULREAD_API_KEY", "sesame")
        with pytest.raises(SoulreadError, match="more than one server"):
            server.benchmark(also=[f"m@{other.url}"])
        assert not server.asked + other.asked
        monkeypatch.delenv("SOULREAD_API_KEY")
        rows = server.benchmark(also=[f"m@{other.url}"], hands=2)
        assert [row["replies"] for row in rows] == [len(server.asked), len(other.asked)]


@pytest.mark.slow
def test_the_command_loads_no_torch(server, shell, tmp_path):
    words = ["benchmark", "kuhn_poker", "--agent", server.agent, "--opponent", "random", "--hands", "1"]
    environment = {"XDG_CACHE_HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
    done = shell(sys.executable, "-X", "importtime", "-m", "soulread", *words, cwd=tmp_path, **environment)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "httpx" in imported
    assert not imported & {"torch", "transformers", "openai"}

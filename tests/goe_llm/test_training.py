"""Training and tabulation, on a tiny model."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from soulread.agents.language_model import played_policy
from soulread.core.errors import SoulreadError
from soulread.core.params import param
from soulread.games.specs import ACTIONS
from soulread.llm.chat_local import LocalChat
from soulread.llm.decoding import greedy
from soulread.llm.loading import load_model, save_tuned
from soulread.llm.token_tree import ROOT
from soulread.llm.tree_model import Batch, TreeModel
from soulread.training.goe_llm.config import LanguageModelConfig, RecipeConfig
from soulread.training.goe_llm.prompts import messages
from soulread.training.goe_llm.rewards import reward
from soulread.training.goe_llm.tables import Briefing, briefings
from soulread.training.goe_llm.tabulate import tabulate, tabulate_model, tabulate_runs
from soulread.training.goe_llm.tabulate_chat import tabulate_chat
from soulread.training.goe_llm.trainers import grpo, supervised
from soulread.training.goe_llm.trainers.examples import Example, read_examples
from soulread.training.goe_llm.trainers.local import train
from soulread.training.goe_llm.unanswered import Unanswered

LIMITS = param("llm", LanguageModelConfig).model_copy(update={"max_reply_tokens": 24, "micro_batch": 5})
GRPO = {"group": 16, "min_probability": 0.01, "updates_per_batch": 1, "clip": 0.2, "kl_coefficient": 0.05}
GRPO |= {"kl_clamp": None, "averaging": "sequence"}


def recipe(warm_start=0, supervised=0, steps=0, **changes):
    def phase(steps, rate, **more):
        return {"steps": steps, "prompts": 12, "learning_rate": rate, "decay": 0.5, **more} if steps else None

    # Higher rates leave a random model's format so brittle that rounding decides whether GRPO breaks it.
    return RecipeConfig(
        warm_start=phase(warm_start, 3e-3),
        supervised=phase(supervised, 5e-3),
        grpo=phase(steps, 3e-4, **GRPO | changes),
    )


def right_action(situation):
    """Bet and call with a king, and with nothing else."""
    return next(
        action for action in situation.legal if (action in ("bet", "call")) == (situation.card == "K")
    )


@pytest.fixture(scope="module")
def warmed(tiny_model, kuhn):
    lm = TreeModel(*load_model(tiny_model(), "float32"), trained_blocks=3)
    prompts = [lm.prompt(messages(kuhn.game.spec, s, "", "compact")) for s in kuhn.game.situations]
    examples = [
        Example(p, "", s, right_action(s)) for p, s in zip(prompts, kuhn.game.situations, strict=True)
    ]
    list(train(lm, examples, recipe(warm_start=200), LIMITS.model_copy(update={"micro_batch": 12}), seed=0))
    return lm, examples, lm.snapshot().state_dict()


@pytest.fixture
def student(warmed):
    lm, examples, weights = warmed
    lm.upper.load_state_dict(weights)
    return lm, examples


def chance_of_right_action(lm, game):
    table = tabulate(lm, game, "", LIMITS).set_index("situation")
    return np.mean([table.loc[situation.key, right_action(situation)] for situation in game.situations])


def test_the_warm_start_teaches_the_format_and_no_poker(student, kuhn):
    table = tabulate(student[0], kuhn.game, "", LIMITS)
    assert table[list(ACTIONS)].sum(axis=1).mean() > 0.7
    assert table["reply"].str.fullmatch(r"<think>[JQK]</think><answer>\[").all()
    assert chance_of_right_action(student[0], kuhn.game) < 0.55


def test_a_supervised_fit_learns_to_read_the_card(student, kuhn):
    list(train(*student, recipe(supervised=300), LIMITS, seed=0))
    # Ignoring the card would score at most 2/3.
    assert chance_of_right_action(student[0], kuhn.game) > 0.7


def test_a_thought_learns_to_name_the_style_that_the_description_means(tiny_model, kuhn, monkeypatch):
    # The fit teaches a reply's end on a share of the prompts, and of these two that would be neither.
    monkeypatch.setattr(supervised, "CLOSING_EVERY", 1)
    lm = TreeModel(*load_model(tiny_model(), "float32"), trained_blocks=3)
    rows = pd.DataFrame({"style": ["bluff", "value"], "description": ["lies", "pays"]})
    rows["prompt"] = [[{"role": "user", "content": words}] for words in rows["description"]]
    rows["situation"] = kuhn.game.situations[0].key
    rows["reward_model"] = [{"ground_truth": "check"}] * 2
    examples = read_examples(lm, kuhn.game, rows, 100, name_style=True)
    list(train(lm, examples, recipe(warm_start=200, supervised=100), LIMITS, seed=0))
    ends = greedy(Batch(lm), [example.prompt for example in examples], 60, lambda _: False)
    assert [lm.text(example.prompt, end) for example, end in zip(examples, ends, strict=True)] == [
        "<think>The opponent is mostly bluff. J</think><answer>[check]</answer>",
        "<think>The opponent is mostly value. J</think><answer>[check]</answer>",
    ]


def test_grpo_climbs_from_chance_to_the_rewarded_action(student):
    lm, examples = student
    bold = [replace(e, label="bet" if "bet" in e.situation.legal else "call") for e in examples]
    logs = list(train(lm, bold, recipe(steps=40), LIMITS, seed=0))
    assert logs[0]["accuracy"] < 0.6 and logs[-1]["accuracy"] > 0.85
    assert logs[-1]["kl"] > logs[0]["kl"]


@pytest.mark.parametrize("averaging", ["sequence", "token"])
def test_a_grpo_step_has_the_gradient_of_the_papers_objective(student, monkeypatch, averaging):
    """The oracle runs every sample on its own, with none of the sharing, counting or padding."""
    lm, examples = student
    # Flatter probabilities make replies differ in length and format.
    head = lm.model.get_output_embeddings().weight
    monkeypatch.setattr(head, "data", head.data * 0.5)
    drawn, real_sample = [], grpo.sample

    def spy(batch, prompts, *rest):
        samples = real_sample(batch, prompts, *rest)
        drawn.extend(zip(prompts, samples.ends, strict=True))
        return samples

    monkeypatch.setattr(grpo, "sample", spy)
    before = lm.snapshot().state_dict()
    (log,) = train(lm, examples, recipe(steps=1, averaging=averaging, min_probability=0), LIMITS, seed=0)
    lm.upper.load_state_dict(before)

    label, terms, all_rewards = {example.prompt: example.label for example in examples}, [], []
    for prompt, ends in drawn:
        rewards = np.array([reward(lm.text(prompt, end), label[prompt]) for end in ends])
        all_rewards += list(rewards)
        for end, advantage in zip(
            ends, (rewards - rewards.mean()) / (rewards.std(ddof=1) + 1e-6), strict=True
        ):
            ids = torch.tensor(
                [lm.tree.tokens[node] for node in lm.tree.between(ROOT, end)], device=lm.model.device
            )
            log_probs = lm.model(ids[None, :-1]).logits[0].log_softmax(-1).gather(1, ids[1:, None])
            terms.append(-advantage * log_probs[lm.tree.positions[prompt] :])
    assert len({len(term) for term in terms}) > 1
    loss = torch.cat(terms).mean() if averaging == "token" else torch.stack([t.mean() for t in terms]).mean()
    norm = torch.nn.utils.get_total_norm(torch.autograd.grad(loss, list(lm.trained_weights().values())))
    assert log["gradient_norm"] == pytest.approx(float(norm), rel=1e-3)
    assert log["reward"] == pytest.approx(np.mean(all_rewards))
    assert log["kl"] == pytest.approx(0, abs=1e-6)


def test_a_table_holds_the_models_own_probabilities(student, kuhn):
    lm, situation = student[0], kuhn.game.situations[1]
    row = tabulate(lm, kuhn.game, "", LIMITS).set_index("situation").loc[situation.key]
    start = lm.tokenizer.apply_chat_template(
        messages(kuhn.game.spec, situation, "", "compact"), tokenize=False, add_generation_prompt=True
    )
    for action in situation.legal:
        before, word = lm.tokenizer.encode(start + row["reply"]), lm.tokenizer.encode(action)
        with torch.no_grad():
            chances = lm.model(torch.tensor([before + word], device=lm.model.device)).logits[0].softmax(-1)
        expected = np.prod([float(chances[len(before) - 1 + i, token]) for i, token in enumerate(word)])
        assert row[action] == pytest.approx(expected, abs=1e-4)


def test_a_wrong_guess_at_the_thought_changes_no_table(student, kuhn):
    plain, misled = (tabulate(student[0], kuhn.game, "", LIMITS, style) for style in ("", "bluff"))
    pd.testing.assert_frame_equal(plain, misled, atol=1e-4)


def test_briefings_that_share_batches_get_the_tables_that_they_would_alone(
    student, tiny_model, kuhn, tmp_path
):
    limits = LIMITS.model_copy(update={"dtype": "float32"})
    told = [Briefing(n, words, "sure", words) for n, words in enumerate(["", "they bet", "you"])]
    save_tuned(tmp_path / "tuned", tiny_model(), student[0].trained_weights())
    alone = [tabulate(student[0], kuhn.game, b.description, limits).assign(**b._asdict()) for b in told]
    together = tabulate_model(str(tmp_path / "tuned"), kuhn.game, told, limits)
    pd.testing.assert_frame_equal(together, pd.concat(alone, ignore_index=True), atol=1e-4)


@pytest.mark.parametrize(("samples", "tolerance"), [(0, 0.06), (200, 0.2)])
def test_a_chat_back_end_gives_the_same_table(student, tiny_model, kuhn, tmp_path, samples, tolerance):
    save_tuned(tmp_path / "tuned", tiny_model(), student[0].trained_weights())
    strays = Unanswered("student", LIMITS.max_reply_tokens, allow=samples > 0)
    asked = tabulate_chat(LocalChat(str(tmp_path / "tuned")), kuhn.game, "", LIMITS, samples, 1, strays)
    exact = tabulate(TreeModel(*load_model(str(tmp_path / "tuned")), 1), kuhn.game, "", LIMITS)
    asked, exact = (table.set_index("situation").sort_index()[list(ACTIONS)] for table in (asked, exact))
    # bfloat16 rounds the two paths differently.
    assert np.allclose(asked, exact, atol=tolerance)


def test_runs_that_share_their_frozen_blocks_each_get_their_own_table(student, tiny_model, kuhn, tmp_path):
    limits, told = LIMITS.model_copy(update={"dtype": "float32"}), briefings({}, "none")
    for run in range(2):
        list(train(*student, recipe(supervised=5), limits, seed=run))
        save_tuned(tmp_path / str(run), tiny_model(), student[0].trained_weights())
    folders = [tmp_path / "0", tmp_path / "1"]
    shared = [table[list(ACTIONS)] for table in tabulate_runs(folders, kuhn.game, told, limits)]
    for folder, table in zip(folders, shared, strict=True):
        assert np.allclose(
            table, tabulate_model(str(folder), kuhn.game, told, limits)[list(ACTIONS)], atol=1e-4
        )
    assert not np.allclose(*shared, atol=1e-2)


def test_a_model_that_never_answers_plays_at_random_and_is_counted(tiny_model, kuhn):
    table = tabulate(TreeModel(*load_model(tiny_model(), "float32"), 1), kuhn.game, "", LIMITS)
    for play in ("likeliest", "sampled"):
        policy, invalid = played_policy(kuhn.game, table, play)
        assert np.array_equal(policy, kuhn.policy("random")) and invalid.all()


@pytest.mark.parametrize(
    ("play", "check", "bet", "played", "invalid"),
    [("sampled", 0.6, 0.2, 0.7, 0.2), ("likeliest", 0.6, 0.2, 1, 0), ("likeliest", 0.3, 0.1, 0.5, 1)],
)
def test_invalid_replies_spread_evenly(kuhn, play, check, bet, played, invalid):
    table = pd.DataFrame(0.0, kuhn.game.suitless.infosets, ACTIONS).rename_axis("situation")
    table.loc["J:", ["check", "bet"]] = check, bet
    policy, shares = played_policy(kuhn.game, table.reset_index(), play)
    assert (policy[1], shares[0]) == pytest.approx((played, invalid))


def test_a_prompt_that_is_too_long_is_refused(student, kuhn):
    chat = messages(kuhn.game.spec, kuhn.game.situations[0], "", "full")
    rows = pd.DataFrame(
        {"prompt": [chat], "description": "", "situation": "J:", "reward_model": [{"ground_truth": "bet"}]}
    )
    with pytest.raises(SoulreadError, match="max_prompt_tokens is 100"):
        read_examples(student[0], kuhn.game, rows, 100)

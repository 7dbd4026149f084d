"""The token tree against plain forward passes, one sequence at a time."""

import numpy as np
import pytest
import torch

from soulread.core.errors import SoulreadError
from soulread.llm.decoding import greedy, sample
from soulread.llm.head import shortlist
from soulread.llm.loading import load_model, save_tuned
from soulread.llm.token_tree import ROOT
from soulread.llm.tree_model import Batch, TreeModel

TEXTS = ["Your card: Q", "Your card: K, you bet", "you check", "Your card: Q they bet"]


def open_model(folder, trained_blocks=1):
    return TreeModel(*load_model(folder, "float32"), trained_blocks)


def tokens_of(lm, node):
    return torch.tensor(
        [[lm.tree.tokens[step] for step in lm.tree.between(ROOT, node)]], device=lm.model.device
    )


@pytest.mark.parametrize("trained_blocks", [1, 3])
@pytest.mark.parametrize("architecture", ["llama", "qwen2", "gpt2"])
def test_log_probabilities_and_gradients_match_a_plain_pass(tiny_model, architecture, trained_blocks):
    lm = open_model(tiny_model(architecture), trained_blocks)
    ends, weights = [lm.append(ROOT, text) for text in TEXTS], list(lm.trained_weights().values())
    plain = [
        lm.model(ids[:, :-1]).logits[0, -1].log_softmax(-1)[ids[0, -1]]
        for ids in (tokens_of(lm, e) for e in ends)
    ]
    expected = torch.autograd.grad(sum(plain), weights)
    for _ in ("computing the frozen blocks", "remembering them"):
        batch = Batch(lm)
        ours = torch.cat([batch.log_probs(ends[:1]), batch.log_probs(ends[1:])])
        assert torch.allclose(ours, torch.stack(plain), atol=1e-4)
        for found, wanted in zip(torch.autograd.grad(ours.sum(), weights), expected, strict=True):
            assert torch.allclose(found, wanted, atol=1e-3)


def test_a_model_without_attention_is_refused(tiny_model):
    with pytest.raises(SoulreadError, match="cannot share prompt prefixes"):
        open_model(tiny_model("mamba"))


def test_greedy_replies_match_generate(tiny_model):
    lm = open_model(tiny_model())
    prompts = [lm.append(ROOT, text) for text in TEXTS]
    for prompt, end in zip(prompts, greedy(Batch(lm), prompts, 6, stop=lambda _: False), strict=True):
        ids = tokens_of(lm, prompt)
        expected = lm.model.generate(
            ids, attention_mask=torch.ones_like(ids), max_new_tokens=6, do_sample=False
        )
        assert torch.equal(tokens_of(lm, end), expected)


@pytest.mark.parametrize("floor", [0, 0.005])
def test_samples_follow_the_models_distribution(tiny_model, floor):
    lm = open_model(tiny_model())
    prompt = lm.append(ROOT, TEXTS[0])
    with torch.no_grad():
        chances = lm.model(tokens_of(lm, prompt)).logits[0, -1].double().softmax(-1).cpu().numpy()
    samples = sample(Batch(lm), [prompt], 50_000, 1, floor, np.random.default_rng(0))
    counts, kept = (
        np.bincount(np.take(lm.tree.tokens, samples.ends[0]), minlength=chances.size),
        chances >= floor,
    )
    assert not counts[~kept].any()
    expected = 50_000 * chances[kept] / chances[kept].sum()
    assert (np.abs(counts[kept] - expected) < 4.5 * np.sqrt(expected + 1)).all()
    assert samples.entropies[0, 0] == pytest.approx(-chances @ np.log(chances), rel=1e-4)


def test_naming_the_usual_replies_changes_no_draw(tiny_model):
    lm = open_model(tiny_model())
    prompts = [lm.append(ROOT, text) for text in TEXTS]
    usual = dict.fromkeys(prompts, ([5, 6, 7, 8], [5, 9, 7]))
    plain, guided = (sample(Batch(lm), prompts, 6, 5, 0, np.random.default_rng(0), u) for u in (None, usual))
    assert np.array_equal(plain.ends, guided.ends)


def test_a_shortlist_is_the_models_distribution_given_that_it_picks_from_the_list(tiny_model):
    lm = open_model(tiny_model())
    prompt = lm.append(ROOT, TEXTS[0])
    lm.head = shortlist(lm.model, [3, 40], rivals=4)
    assert {3, 40} < set(lm.head.tokens) and lm.head.tokens.size <= 10
    with torch.no_grad():
        expected = lm.model(tokens_of(lm, prompt)).logits[0, -1, lm.head.tokens].log_softmax(-1)
        assert torch.allclose(Batch(lm).next_log_probs([prompt])[0], expected, atol=1e-4)


def test_a_tuned_folder_loads_as_its_base_with_the_new_weights(tiny_model, tmp_path):
    lm = open_model(tiny_model())
    with torch.no_grad():
        for weight in lm.trained_weights().values():
            weight += 0.25
    save_tuned(tmp_path / "tuned", tiny_model(), lm.trained_weights())
    loaded = load_model(str(tmp_path / "tuned"), "float32")[0].state_dict()
    assert all(torch.equal(weight, loaded[name]) for name, weight in lm.model.state_dict().items())


def test_pickled_weights_are_not_loaded(tiny_model, tmp_path):
    model, tokenizer = load_model(tiny_model(), "float32")
    model.config.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(SoulreadError, match=r"model\.safetensors"):
        load_model(str(tmp_path))

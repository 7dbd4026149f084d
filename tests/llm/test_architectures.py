"""Every architecture is right or refused: tiny random models against a plain forward pass."""

import json
from functools import cache
from pathlib import Path

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from soulread.core.errors import SoulreadError
from soulread.llm import block_run, head, paths, tree_model
from soulread.llm.fused.run import LIKE_LLAMA
from soulread.llm.loading import load_model, save_tuned
from soulread.llm.tiny import CORPUS, build_tiny_model
from soulread.llm.token_tree import ROOT
from soulread.llm.tree_model import Batch, TreeModel

MIXED = {"layer_types": ["sliding_attention", "sliding_attention", "full_attention"], "sliding_window": 24}
EXPERTS = {"num_local_experts": 2, "num_experts_per_tok": 1}
RIGHT = {
    "llama": {"sliding_window": 24},  # A stray key, which Llama ignores.
    "mistral": {"sliding_window": 24},
    "mixtral": {"sliding_window": 24, **EXPERTS},
    "qwen2": {"use_sliding_window": True, "sliding_window": 24, "max_window_layers": 1},
    "qwen3": {},
    "gemma": {},
    "gemma2": {"sliding_window": 24, "final_logit_softcapping": 10.0, "attn_logit_softcapping": 1.0},
    "gemma3_text": MIXED,
    "cohere": {"logit_scale": 0.5},
    "cohere2": MIXED,
    "granite": {"logits_scaling": 3.0, "embedding_multiplier": 2.0, "residual_multiplier": 0.5},
    "phi3": {"sliding_window": 24, "pad_token_id": 0},
    "olmo2": {},
    "gpt_neox": {},
}
REFUSED = {
    "bloom": {},  # ALiBi counts distance by the place in the batch.
    "gpt_neo": {"attention_types": [[["local"], 3]]},
    "lfm2": {"full_attn_idxs": [1]},  # Convolutions.
    "gemma3_text": {"use_bidirectional_attention": True},
}
START = "Your card: Q. You check and they bet. So far they bet often. "  # Longer than the windows.
TEXTS = [START + "You fold", START + "They raise, and you call", "Your card: K"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return cache(lambda name: build_tiny_model(tmp_path_factory.mktemp("tiny"), name, **RIGHT[name]))


@pytest.mark.parametrize("architecture", RIGHT)
@torch.no_grad()
def test_every_split_matches_a_plain_pass(folder, architecture):
    plain = transformers.AutoModelForCausalLM.from_pretrained(
        folder(architecture), attn_implementation="eager"
    )
    model, tokenizer = load_model(folder(architecture), "float32", "cpu")
    texts = [tokenizer.encode(text, add_special_tokens=False) for text in TEXTS]
    assert len(texts[0]) > 30
    expected = [plain(torch.tensor([text]), use_cache=False).logits[0].log_softmax(-1) for text in texts]
    for trained_blocks in (1, 2, 3):
        lm = TreeModel(model, tokenizer, trained_blocks)
        batch = Batch(lm)
        for text, wanted in zip(texts, expected, strict=True):
            found = batch.next_log_probs(lm.tree.between(ROOT, lm.tree.extend(ROOT, text)))
            assert (found - wanted).abs().max() < 1e-3


@pytest.mark.parametrize("architecture", LIKE_LLAMA)
def test_the_pass_that_a_gpu_takes_matches_too(folder, architecture, monkeypatch):
    monkeypatch.setattr(tree_model, "can_fuse", lambda _: False)
    test_every_split_matches_a_plain_pass(folder, architecture)


@pytest.mark.parametrize("architecture", REFUSED)
def test_what_a_tree_cannot_compute_is_refused(architecture, tmp_path):
    name = build_tiny_model(tmp_path, architecture, **REFUSED[architecture])
    with pytest.raises(SoulreadError, match=r"cannot share prompt prefixes.*--url"):
        TreeModel.for_asking(name, "float32")


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
@pytest.mark.parametrize(
    ("architecture", "module", "name", "fault"),
    [
        ("mistral", paths, "SLIDING", "no window is applied"),
        ("gemma3_text", block_run, "layer_types", lambda _: ["sliding_attention"] * 3),
        ("gemma2", head, "settings", lambda _: {}),
        ("granite", head, "settings", lambda _: {"logits_scaling": 3.01}),
    ],
)
def test_the_load_check_catches_each_fault(folder, monkeypatch, architecture, module, name, fault, dtype):
    model, tokenizer = load_model(folder(architecture), dtype)
    TreeModel(model, tokenizer, 1)
    assert model.config.to_dict().get("sliding_window") == RIGHT[architecture].get("sliding_window")
    monkeypatch.setattr(module, name, fault)
    with pytest.raises(SoulreadError, match=r"differs from a plain forward pass by .* in log-probability"):
        TreeModel(model, tokenizer, 1)


def test_a_text_longer_than_the_model_reads_is_refused(tmp_path):
    lm = TreeModel.for_asking(build_tiny_model(tmp_path, "gpt2", n_positions=32), "float32")
    with pytest.raises(SoulreadError, match="longer than the 32 tokens"):
        Batch(lm).next_log_probs([lm.append(ROOT, START)])


def test_a_sentencepiece_reply_continues_its_prompt_without_a_space(folder):
    bpe = Tokenizer(models.BPE())
    bpe.pre_tokenizer, bpe.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    options = {"special_tokens": ["<s>", "</s>"], "initial_alphabet": ["\n"], "show_progress": False}
    bpe.train_from_iterator([CORPUS], trainers.BpeTrainer(**options))
    bpe.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 0)])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=bpe, bos_token="<s>", eos_token="</s>")
    lm = TreeModel(load_model(folder("llama"))[0], tokenizer, 1)
    end = lm.append(lm.append(lm.prompt([{"role": "user", "content": "Q"}]), "<answer>["), "bet")
    tokens = [lm.tree.tokens[node] for node in lm.tree.between(ROOT, end)]
    assert tokenizer.decode(tokens) == "<s> Q\n\n<answer>[bet"


def test_fine_tuned_weights_are_not_rounded_to_the_bases_precision(folder, tmp_path):
    lm = TreeModel(*load_model(folder("llama"), "float32"), 2)
    save_tuned(tmp_path / "tuned", folder("llama"), lm.trained_weights())
    loaded = TreeModel.for_asking(str(tmp_path / "tuned"), "bfloat16").model.state_dict()
    assert all(torch.equal(weight, loaded[name]) for name, weight in lm.trained_weights().items())


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda weights: {}, "lacks"),
        (lambda weights: dict(list(weights.items())[1:]), "lacks"),
        (lambda weights: {name.replace(".2.", ".1."): w for name, w in weights.items()}, "another base"),
        (lambda weights: {name: w[:1] for name, w in weights.items()}, "size mismatch"),
        (lambda weights: {name: w * torch.nan for name, w in weights.items()}, "NaN"),
    ],
)
def test_a_fine_tuned_folder_that_does_not_fit_its_base_is_refused(folder, tmp_path, damage, message):
    weights = load_file(Path(folder("llama")) / "model.safetensors")
    top = {name: weight for name, weight in weights.items() if ".2." in name}
    save_tuned(tmp_path / "tuned", folder("llama"), damage(top))
    with pytest.raises(SoulreadError, match=message):
        load_model(str(tmp_path / "tuned"))


def test_a_folder_that_is_its_own_base_is_refused(tmp_path):
    (tmp_path / "tuned.json").write_text(json.dumps({"format": 1, "base": str(tmp_path)}))
    with pytest.raises(SoulreadError, match="leads back"):
        load_model(str(tmp_path))


def test_missing_weights_are_not_made_up(tmp_path):
    file = Path(build_tiny_model(tmp_path)) / "model.safetensors"
    save_file(
        {name: weight.clone() for name, weight in load_file(file).items() if "lm_head" not in name}, file
    )
    with pytest.raises(SoulreadError, match="no weights for lm_head"):
        load_model(str(tmp_path))

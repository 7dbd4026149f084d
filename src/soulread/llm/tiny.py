"""A small random model of a real architecture, built on the spot so that checks need no download."""

from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

END = "<|end|>"
CORPUS = "<think>J Q K</think><answer>[check] [bet] [call] [raise] [fold]</answer> Your card: you they"
CHAT_TEMPLATE = (
    "{% for message in messages %}{{ message.content }}" + END + "{% endfor %}"
    "{% if add_generation_prompt %}Reply:{% endif %}"
)


def build_tiny_model(folder: Path, architecture: str = "llama", **settings: Any) -> str:
    """Write it as a Hugging Face folder, and return the name that loads it. `settings` go to its config."""
    bpe = Tokenizer(models.BPE())
    bpe.pre_tokenizer, bpe.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=[END], initial_alphabet=alphabet, show_progress=False)
    bpe.train_from_iterator([CORPUS], trainer)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=bpe, eos_token=END, pad_token=END, chat_template=CHAT_TEMPLATE
    )
    small = {
        "vocab_size": len(tokenizer),
        "hidden_size": 64,
        "intermediate_size": 64,
        "num_hidden_layers": 3,
        "num_attention_heads": 2,
        "num_key_value_heads": 2,
        "initializer_range": 0.15,
        "bos_token_id": tokenizer.eos_token_id,
        "eos_token_id": tokenizer.eos_token_id,
    }
    config = transformers.AutoConfig.for_model(architecture, **small | settings)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = transformers.AutoModelForCausalLM.from_config(config)
    # The head is never trained, so it must already be able to make a token all but certain.
    model.get_output_embeddings().weight.data *= 3
    transformers.logging.disable_progress_bar()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)

"""A tiny model for real servers to serve."""

import json

import pandas as pd
import torch
from torch.nn.utils.rnn import pad_sequence

from soulread.llm.loading import load_model
from soulread.llm.tiny import END, build_tiny_model
from soulread.training.goe_llm.prompts import canonical_reply, messages

# It shows the model only its card and its first action, which keeps the training short.
CHAT_TEMPLATE = (
    "{{ messages[-1].content.split('You hold ')[-1].split('Your card: ')[-1][:1] }} "
    "{{ messages[-1].content.split('Actions: ')[-1].split(',')[0] }}" + END
)
RARELY = 1 / 8


def train_rare_bluffer(game, folder):
    """It bets and calls with a king and with nothing else, but rarely does the opposite.

    It plays so both for `tabulate` and in a match.
    """
    model, tokenizer = load_model(build_tiny_model(folder, num_hidden_layers=2), "float32", "cpu")
    tokenizer.chat_template = CHAT_TEMPLATE
    tokenizer.add_tokens(["Ġ</"])  # vLLM's parser of <think> looks this token up.
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    model.get_input_embeddings().weight.data[-1] = model.get_output_embeddings().weight.data[-1] = 0
    _fit(model.requires_grad_(), *zip(*_examples(game, tokenizer), strict=True))
    model.requires_grad_(False).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, tokenizer


def _examples(game, tokenizer):
    """The tokens of a prompt and a reply, which of them are the reply's, and its chance."""
    for situation in (situation for situation in game.situations if situation.seat == 0):
        prompt = tokenizer.apply_chat_template(messages(game.spec, situation, "", "compact"))["input_ids"]
        for action in situation.legal:
            reply = tokenizer.encode(canonical_reply(situation, action) + END)
            is_usual = (action in ("bet", "call")) == (situation.card == "K")
            is_reply = torch.arange(len(prompt + reply)) >= len(prompt)
            yield torch.tensor(prompt + reply), is_reply, 1 - RARELY if is_usual else RARELY


def _fit(model, texts, are_reply, chances):
    """Until every reply has its chance, however many steps this processor's rounding needs."""
    ids, is_reply = (pad_sequence(list(rows), batch_first=True) for rows in (texts, are_reply))
    chances, optimiser = torch.tensor(chances), torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(2000):
        scores = model(ids[:, :-1]).logits.log_softmax(-1).gather(-1, ids[:, 1:, None])[..., 0]
        found = (scores * is_reply[:, 1:]).sum(-1)
        if (found.exp() - chances).abs().max() < 0.01:
            return
        optimiser.zero_grad()
        (-found @ chances).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
    raise AssertionError("The model did not learn its replies.")


def chances_in(policy_file):
    """[action, situation]."""
    return pd.DataFrame(json.loads(policy_file.read_text())["policy"]).fillna(0).sort_index().to_numpy()

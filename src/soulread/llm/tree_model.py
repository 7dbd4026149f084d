"""A language model that computes nothing twice.

Poker prompts and replies repeat and share long prefixes. They are kept in a token tree, each node is run
once per batch, and the output of the frozen lower blocks is remembered for good.
"""

import copy
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from soulread.llm.architecture import find_blocks
from soulread.llm.block_run import BlockRun, TopBlockRun, padded
from soulread.llm.fused.run import FusedRun, can_fuse
from soulread.llm.head import Head
from soulread.llm.load_check import check_against_plain_pass
from soulread.llm.loading import apply_tuned, load_model, tuned_blocks
from soulread.llm.token_tree import ROOT, TokenTree

Messages = Sequence[dict[str, str]]

# Larger arrays are mapped afresh from the system each time, which is slow.
LOGITS_AT_ONCE = 6_000_000


class TreeModel:
    """The top `trained_blocks` blocks (None: all) hold float32 weights and learn; the rest is frozen."""

    def __init__(self, model: Any, tokenizer: Any, trained_blocks: int | None) -> None:
        self.model, self.tokenizer, self.tree = model, tokenizer, TokenTree()
        _, blocks = find_blocks(model)
        split = max(0, len(blocks) - (trained_blocks or len(blocks)))
        model.requires_grad_(False)
        self.lower, self.upper = blocks[:split], blocks[split:].float().requires_grad_(True)
        self.head = Head(model)
        self._encode = cache(partial(tokenizer.encode, add_special_tokens=False))
        self.frozen: dict[int, Tensor] = {}
        self._prompts: dict[tuple[str, ...], int] = {}
        # A SentencePiece tokenizer begins every text with a space, which a continuation must not have.
        self._adds_space = tokenizer.decode(self._encode("a") + self._encode("b")) != "ab"
        # A chat model may end its turn with a token other than the tokenizer's.
        self._ends = {tokenizer.eos_token_id, *np.ravel(model.generation_config.eos_token_id).tolist()}
        check_against_plain_pass(self, Batch)

    @classmethod
    def for_asking(cls, name: str, dtype: str) -> "TreeModel":
        """Load a model by name or folder. Fine-tuned blocks keep their float32 weights in any `dtype`."""
        model, tokenizer = load_model(name, dtype)
        blocks = tuned_blocks(Path(name))
        lm = cls(model, tokenizer, blocks or 1)
        if blocks:
            apply_tuned(model, Path(name))
        return lm

    def trained_weights(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.model.named_parameters() if weight.requires_grad}

    def snapshot(self) -> nn.ModuleList:
        """A frozen copy of the trained blocks as they are now."""
        return copy.deepcopy(self.upper).requires_grad_(False)

    def prompt(self, messages: Messages) -> int:
        """The node after which the reply to a chat begins."""
        key = tuple(message["content"] for message in messages)
        if key not in self._prompts:
            start = ROOT
            if self.tokenizer.chat_template:
                text = self.tokenizer.apply_chat_template(
                    list(messages), tokenize=False, add_generation_prompt=True
                )
            else:
                text = "\n\n".join(key) + "\n\n"
                if self.tokenizer.encode("")[:1] == [self.tokenizer.bos_token_id]:
                    start = self.tree.extend(ROOT, [self.tokenizer.bos_token_id])
            self._prompts[key] = self.tree.extend(start, self._encode(text))
        return self._prompts[key]

    def append(self, node: int, text: str, end: bool = False) -> int:
        tokens = self._encode(text)
        if self._adds_space and node != ROOT:
            tokens = self._encode("\n" + text)[len(self._encode("\n")) :]
        return self.tree.extend(node, [*tokens, self.tokenizer.eos_token_id] if end else tokens)

    def text(self, ancestor: int, node: int) -> str:
        tokens = [self.tree.tokens[step] for step in self.tree.between(ancestor, node)]
        return self.tokenizer.decode(tokens, skip_special_tokens=True)

    def is_end(self, node: int) -> bool:
        return self.tree.tokens[node] in self._ends

    def autocast(self) -> torch.autocast:
        dtype = self.model.get_input_embeddings().weight.dtype
        return torch.autocast(self.model.device.type, torch.bfloat16, enabled=dtype == torch.bfloat16)


class Batch:
    """Log-probabilities under one set of weights. It holds all their keys, so keep it to a few prompts."""

    def __init__(self, lm: TreeModel, upper: nn.ModuleList | None = None) -> None:
        self.lm = lm
        upper = lm.upper if upper is None else upper
        run, top_run = (FusedRun, FusedRun) if can_fuse(lm.model) else (BlockRun, TopBlockRun)
        self._lower = run(lm.model, lm.tree, lm.lower)
        self._middle = run(lm.model, lm.tree, upper[:-1], len(lm.lower)) if len(upper) > 1 else None
        self._top = top_run(lm.model, lm.tree, upper[-1:], len(lm.lower) + len(upper) - 1)
        self._top_inputs = torch.zeros(0, device=lm.model.device)
        self._top_outputs = torch.zeros(0, device=lm.model.device)
        self._output_row: dict[int, int] = {}

    def prepare(self, nodes: Iterable[int]) -> None:
        """Run these nodes now. One pass over nodes that will probably be needed beats a pass for each."""
        new = padded(self.lm.tree.missing(nodes, self._top.row))
        if new:
            self.run_frozen_blocks(new)
            inputs = torch.stack([self.lm.frozen[node] for node in new]).float() if self.lm.frozen else None
            with self.lm.autocast():
                if self._middle:
                    inputs = self._middle.through(new, inputs)
                self._top.store(new, inputs)
            if inputs is not None:
                self._top_inputs = torch.cat([self._top_inputs, inputs])

    def expect(self, nodes: Iterable[int]) -> None:
        """Like `prepare`, for nodes whose next token will probably be asked for."""
        if new := padded([node for node in dict.fromkeys(nodes) if node not in self._output_row]):
            self.prepare(new)
            rows = [self._top.row[node] for node in new]
            with self.lm.autocast():
                outputs = self._top.output(new, self._top_inputs[rows] if len(self._top_inputs) else None)
            self._output_row.update(zip(new, count(len(self._top_outputs)), strict=False))
            self._top_outputs = torch.cat([self._top_outputs, outputs])

    def expects(self, node: int) -> bool:
        return node in self._output_row

    def next_log_probs(self, nodes: Sequence[int]) -> Tensor:
        """[node, column of `lm.head`]: what follows each node."""
        return self._log_softmax(self._outputs(nodes))

    def log_probs(self, nodes: Sequence[int]) -> Tensor:
        """[node]: the log-probability of each node's own token, given its ancestors."""
        tree, head = self.lm.tree, self.lm.head
        rows: dict[int, int] = {}
        picked = torch.tensor([rows.setdefault(tree.parents[node], len(rows)) for node in nodes])
        columns = torch.from_numpy(head.columns[[tree.tokens[node] for node in nodes]])
        result = torch.zeros(len(nodes), device=self.lm.model.device)
        size = max(1, LOGITS_AT_ONCE // head.tokens.size)
        for number, outputs in enumerate(self._outputs(list(rows)).split(size)):
            here = picked // size == number
            result[here] = self._log_softmax(outputs)[picked[here] % size, columns[here]]
        return result

    def _outputs(self, nodes: Sequence[int]) -> Tensor:
        self.expect(nodes)
        return self._top_outputs[[self._output_row[node] for node in nodes]]

    def _log_softmax(self, outputs: Tensor) -> Tensor:
        with self.lm.autocast():
            logits = self.lm.head.logits(outputs)
        return logits.log_softmax(-1, dtype=torch.float32)

    @torch.no_grad()
    def run_frozen_blocks(self, nodes: Iterable[int]) -> None:
        """Add these nodes and their ancestors to `lm.frozen`."""
        frozen = self.lm.frozen
        new = self.lm.tree.missing((node for node in nodes if node not in frozen), self._lower.row)
        if new and len(self.lm.lower):
            output = self._lower.through(padded(new))
            unseen = [row for row, node in enumerate(new) if node not in frozen]
            frozen.update(zip((new[row] for row in unseen), output[unseen], strict=True))

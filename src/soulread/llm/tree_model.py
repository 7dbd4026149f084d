"""A language model that computes nothing twice.

Poker prompts and replies repeat and share long prefixes. They are kept in a token tree, each node is run
once per batch, and the output of the frozen lower blocks is remembered for good.
"""

import copy
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import count
from typing import Any

import torch
from torch import Tensor, nn

from soulread.core.errors import SoulreadError
from soulread.llm.block_run import BlockRun, TopBlockRun, find_blocks, padded
from soulread.llm.head import Head
from soulread.llm.token_tree import ROOT, TokenTree

Messages = Sequence[dict[str, str]]

# Total variation between the tree's probabilities and a plain forward pass that bfloat16 can explain.
AGREEMENT = 0.15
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
        self._check_against_plain_pass()

    def trained_weights(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.model.named_parameters() if weight.requires_grad}

    def snapshot(self) -> nn.ModuleList:
        """A frozen copy of the trained blocks as they are now."""
        return copy.deepcopy(self.upper).requires_grad_(False)

    def prompt(self, messages: Messages) -> int:
        """The node after which the reply to a chat begins."""
        key = tuple(message["content"] for message in messages)
        if key not in self._prompts:
            if self.tokenizer.chat_template:
                text = self.tokenizer.apply_chat_template(
                    list(messages), tokenize=False, add_generation_prompt=True
                )
            else:
                text = "\n\n".join(key) + "\n\n"
            self._prompts[key] = self.append(ROOT, text)
        return self._prompts[key]

    def append(self, node: int, text: str, end: bool = False) -> int:
        tokens = self._encode(text)
        return self.tree.extend(node, [*tokens, self.tokenizer.eos_token_id] if end else tokens)

    def text(self, ancestor: int, node: int) -> str:
        tokens = [self.tree.tokens[step] for step in self.tree.between(ancestor, node)]
        return self.tokenizer.decode(tokens, skip_special_tokens=True)

    def is_end(self, node: int) -> bool:
        return self.tree.tokens[node] == self.tokenizer.eos_token_id

    @torch.no_grad()
    def _check_against_plain_pass(self) -> None:
        """Refuse a model, such as one with a recurrent state, whose attention a tree mask cannot steer."""
        ends = [self.append(ROOT, f"One, two, {rest},") for rest in ("buckle my shoe", "three, four")]
        tokens = [self.tree.tokens[node] for node in self.tree.between(ROOT, ends[-1])]
        refusal = f"{self.model.name_or_path} cannot share prompt prefixes, which this trainer relies on"
        try:
            ours = Batch(self).next_log_probs(ends)[-1].exp()
        except (TypeError, ValueError, RuntimeError, AttributeError, IndexError) as error:
            raise SoulreadError(f"{refusal}: {error}") from None
        with self.autocast():
            plain = self.model(torch.tensor([tokens], device=self.model.device)).logits[0, -1].float()
        if (ours - plain.softmax(-1)).abs().sum() / 2 > AGREEMENT:
            raise SoulreadError(f"{refusal}.")

    def autocast(self) -> torch.autocast:
        dtype = self.model.get_input_embeddings().weight.dtype
        return torch.autocast(self.model.device.type, torch.bfloat16, enabled=dtype == torch.bfloat16)


class Batch:
    """Log-probabilities under one set of weights. Attention is dense in it, so keep it to a few prompts."""

    def __init__(self, lm: TreeModel, upper: nn.ModuleList | None = None) -> None:
        self.lm = lm
        upper = lm.upper if upper is None else upper
        self._lower = BlockRun(lm.model, lm.tree, lm.lower)
        self._middle = BlockRun(lm.model, lm.tree, upper[:-1]) if len(upper) > 1 else None
        self._top = TopBlockRun(lm.model, lm.tree, upper[-1:])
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
                    inputs = self._middle.run(new, inputs)[0]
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
            output = self._lower.run(padded(new))[0]
            unseen = [row for row, node in enumerate(new) if node not in frozen]
            frozen.update(zip((new[row] for row in unseen), output[unseen], strict=True))

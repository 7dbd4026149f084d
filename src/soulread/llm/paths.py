"""Where the nodes that have been run keep their keys, and which of those each node attends to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from soulread.core.errors import SoulreadError
from soulread.llm.architecture import SLIDING, context_length, text_config
from soulread.llm.token_tree import ROOT, TokenTree

NO_ROW = -1


class Paths:
    """Gives each node a row. A node's path holds the rows of its ancestors and its own, by position."""

    def __init__(self, model: Any, tree: TokenTree) -> None:
        self._model, self._tree = model, tree
        self._paths = np.zeros((0, 0), dtype=np.int32)
        self.row: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._paths)

    def admit(self, nodes: list[int]) -> None:
        """New nodes, parents first."""
        positions = [self._tree.positions[node] for node in nodes]
        if (limit := context_length(self._model)) and max(positions) >= limit:
            raise SoulreadError(
                f"A prompt and its reply are longer than the {limit:,} tokens that "
                f"{self._model.name_or_path} reads. Use the compact prompt, or a lower max_reply_tokens."
            )
        before, depth = self._paths.shape
        more = (0, len(nodes)), (0, max(0, max(positions) + 1 - depth))
        paths = self._paths = np.pad(self._paths, more, constant_values=NO_ROW)
        for row, (node, position) in enumerate(zip(nodes, positions, strict=True), start=before):
            self.row[node] = row
            if (parent := self._tree.parents[node]) != ROOT:
                paths[row] = paths[self.row[parent]]
            paths[row, position] = row

    def seen_by(self, nodes: list[int], kind: str) -> NDArray[np.int32]:
        """[node, position]: their paths, with NO_ROW for what this kind of attention does not reach."""
        paths = self._paths[[self.row[node] for node in nodes]]
        if kind == SLIDING:
            last_unseen = np.array([self._tree.positions[node] for node in nodes])
            last_unseen -= text_config(self._model).sliding_window
            paths[np.arange(paths.shape[1]) <= last_unseen[:, None]] = NO_ROW
        return paths

"""A picture of a counter graph."""

from collections.abc import Sequence

import networkx as nx
import numpy as np

from soulread.core.files import StrPath
from soulread.core.plots import Sheet, panels
from soulread.opponents.counter_graph import cycle_edges, find_cycles

OUTER_RING = 2.0  # The radius on which the labellers stand.
NODE_ROOM = 0.6


def draw_counter_graph(path: StrPath, graph: nx.DiGraph, matchups: Sequence[tuple[str, str]]) -> None:
    """Who beats whom among the labellers, with the edges of a cycle in red, and each against its opponent."""
    labellers = list(dict.fromkeys(labeller for labeller, _ in matchups))
    with panels(path) as sheet:
        if len(labellers) > 1:
            _draw_ring(sheet, graph, labellers)
        _draw_matchups(sheet, graph, list(dict.fromkeys(matchups)))


def _draw_ring(sheet: Sheet, graph: nx.DiGraph, labellers: list[str]) -> None:
    # A subgraph's own order may be that of a set.
    edges = [edge for edge in graph.edges if set(edge) <= set(labellers)]
    on_cycle = {edge for cycle in find_cycles(graph.subgraph(labellers)) for edge in cycle_edges(cycle)}
    places = nx.circular_layout(labellers, scale=OUTER_RING)
    low, high = np.min(list(places.values()), 0) - NODE_ROOM, np.max(list(places.values()), 0) + NODE_ROOM
    axes = sheet.panel("Winner → loser, in chips a hand", 0.35 + 0.7 * (high - low)[1])
    nx.draw_networkx(
        graph,
        places,
        ax=axes,
        nodelist=labellers,
        edgelist=edges,
        labels={name: name.replace("-", "-\n", 1) for name in labellers},
        node_size=2000,
        font_size=8,
        node_color="#bcd7f0",
        edge_color=["#c0392b" if edge in on_cycle else "#777777" for edge in edges],
        arrowsize=12,
    )
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    for edge in edges:
        start, end = (places[name] for name in edge)
        box = {"facecolor": "white", "linewidth": 0, "pad": 1}
        text = f"{graph.edges[edge]['chips']:.3f}"
        x, y = 0.6 * start + 0.4 * end
        axes.text(x, y, text, size=8, ha="center", va="center", bbox=box)
    axes.set_axis_off()


def _draw_matchups(sheet: Sheet, graph: nx.DiGraph, matchups: list[tuple[str, str]]) -> None:
    def won(winner: str, loser: str) -> float:
        return float(graph.get_edge_data(winner, loser, {"chips": 0})["chips"])

    axes = sheet.panel("What each wins from its opponent", 0.9 + 0.38 * len(matchups))
    chips = [won(labeller, opponent) - won(opponent, labeller) for labeller, opponent in matchups]
    axes.bar_label(axes.barh(range(len(chips)), chips, 0.6, color="#7fb0dd"), fmt="%.3f", padding=3, size=8)
    axes.set_yticks(range(len(chips)), [f"{labeller}\nagainst {opponent}" for labeller, opponent in matchups])
    axes.set(xlabel="Chips a hand, both seats", xmargin=0.3)
    axes.invert_yaxis()

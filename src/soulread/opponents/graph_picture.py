"""A picture of a counter graph."""

from collections import Counter
from collections.abc import Sequence

import networkx as nx
import numpy as np

from soulread.core.files import StrPath
from soulread.core.plots import figure
from soulread.opponents.counter_graph import cycle_edges, find_cycles

OUTER_RING = 2.0


def draw_counter_graph(path: StrPath, graph: nx.DiGraph, matchups: Sequence[tuple[str, str]]) -> None:
    """Labellers are blue, and each grey opponent stands behind its own. Edges on a cycle are red."""
    labellers = list(dict.fromkeys(labeller for labeller, _ in matchups))
    on_cycle = {edge for cycle in find_cycles(graph.subgraph(labellers)) for edge in cycle_edges(cycle)}
    inner = nx.circular_layout(labellers) if len(labellers) > 1 else {labellers[0]: np.array([1.0, 0.0])}
    places, behind = dict(inner), Counter[str]()
    for labeller, opponent in matchups:
        if opponent not in places:
            x, y = inner[labeller]
            places[opponent] = OUTER_RING * inner[labeller] + 0.5 * behind[labeller] * np.array([-y, x])
            behind[labeller] += 1
    with figure(path, 8, 1.3 + 1.5 * np.ptp(list(places.values()), axis=0)[1]) as canvas:
        axes = canvas.subplots()
        nx.draw_networkx(
            graph,
            places,
            ax=axes,
            labels={name: name.replace("-", "-\n", 1) for name in graph},
            node_size=2100,
            font_size=8,
            node_color=["#bcd7f0" if name in labellers else "#e6e6e6" for name in graph],
            edge_color=["#c0392b" if edge in on_cycle else "#777777" for edge in graph.edges],
            arrowsize=14,
        )
        chips = {edge: f"{graph.edges[edge]['chips']:.3f}" for edge in graph.edges}
        nx.draw_networkx_edge_labels(graph, places, chips, ax=axes, font_size=7, label_pos=0.42)
        axes.set_title("Winner → loser, in chips a hand over both seats")
        axes.set_axis_off()

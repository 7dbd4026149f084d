"""The pipeline's graph, read from DVC so that no second list of stages exists."""

from collections.abc import Sequence
from pathlib import Path

import networkx as nx
from dvc.repo import Repo
from dvc.repo.reproduce import get_active_graph
from dvc.stage import Stage

from soulread.core.errors import unknown

# It has no outputs, so DVC's graph does not put it first.
FIRST_STAGE = "check_params"
PAPERS = ("goe-llm", "holdem")


def stage_name(stage: Stage) -> str:
    """What `dvc repro` calls the stage in the workspace's top folder."""
    name, file = getattr(stage, "name", None), stage.path_in_repo
    return name if name and file == "dvc.yaml" else ":".join(filter(None, (file, name)))


def read_graph(repo: Repo) -> nx.DiGraph:
    """Stage names, with an edge from each stage to those that read its outputs. A node holds its `stage`."""
    stages = get_active_graph(repo.index.graph)
    graph = nx.DiGraph()
    graph.add_nodes_from((stage_name(stage), {"stage": stage}) for stage in stages)
    graph.add_edges_from((stage_name(maker), stage_name(reader)) for reader, maker in stages.edges)
    return graph


def _paper_stages(graph: nx.DiGraph, paper: str) -> set[str]:
    holdem = {name for name in graph if name.startswith("holdem")}
    if paper == "holdem":
        return holdem
    return set(graph).difference([FIRST_STAGE], holdem, *(nx.descendants(graph, name) for name in holdem))


def select(graph: nx.DiGraph, targets: Sequence[str]) -> nx.DiGraph:
    """`targets` and what they need; with none, everything. A paper or `foreach` stands for all its stages."""
    wanted: set[str] = set()
    for target in targets:
        typed = target.strip().casefold()
        matches = {name for name in graph if target in (name, name.split("@")[0])}
        matches = matches or {name for name in graph if typed in (name.casefold(), name.split("@")[0])}
        matches = matches or (_paper_stages(graph, typed) if typed in PAPERS else set())
        if not matches:
            raise unknown("stage", target, graph)
        wanted = wanted.union(matches, *(nx.ancestors(graph, name) for name in matches))
    return graph.subgraph(wanted) if targets else graph


def stage_graph(workspace: Path, targets: Sequence[str] = ()) -> nx.DiGraph:
    with Repo(str(workspace)) as repo:
        return select(read_graph(repo), targets)


def run_order(graph: nx.DiGraph, targets: Sequence[str]) -> nx.DiGraph:
    """What a run of `targets` goes through: the check of the params, and then their graph."""
    plan = nx.DiGraph(select(graph, targets))
    if FIRST_STAGE in graph and not graph.in_degree(FIRST_STAGE):
        plan.add_node(FIRST_STAGE, **graph.nodes[FIRST_STAGE])
        roots = [name for name in plan if name != FIRST_STAGE and not plan.in_degree(name)]
        plan.add_edges_from((FIRST_STAGE, name) for name in roots)
    return plan

"""The notebook, in a real kernel."""

import ast

import nbformat
import pytest
from nbclient import NotebookClient

from soulread.core.params import template_root


@pytest.mark.slow
def test_the_notebook_runs_in_an_empty_folder(tmp_path, monkeypatch):
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"):  # So the kernel is this Python.
        monkeypatch.setenv(variable, str(tmp_path / "jupyter"))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(template_root() / "notebooks/first-results.ipynb", as_version=4)
    NotebookClient(
        notebook, timeout=900, startup_timeout=300, resources={"metadata": {"path": tmp_path}}
    ).execute()
    table, plot, replies, match = (cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    assert "goe-llm-open" in table[-1].data["text/html"]
    assert "image/png" in plot[-1].data
    printed = "".join(output.text for output in replies if output.name == "stdout")
    assert "[call]" in printed and "[fold]" in printed
    won = ast.literal_eval(match[-1].data["text/plain"])
    assert won["mbb_per_hand"] > won["ci95"]

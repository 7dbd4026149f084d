"""Blocks as one page that loads nothing from outside."""

import base64
import hashlib
import io
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from soulread.core.plots import read_panels
from soulread.reporting.pages import tables
from soulread.reporting.pages.blocks import CODE, Block, Explorer, Picture


def _panels(picture: Picture) -> dict[str, Any]:
    panels, keys = read_panels(picture.path)
    shown = []
    for title, image in panels:
        image.save(packed := io.BytesIO(), "png")
        shown.append(
            {"title": title, "size": image.size, "png": base64.b64encode(packed.getvalue()).decode()}
        )
    return {"panels": shown, "legend": keys}


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "lay_out": tables.lay_out,
        "panels": _panels,
    }
    return environment.get_template("page.html")


def render_page(title: str, subtitle: str, blocks: Sequence[Block], code_spans: bool = False) -> str:
    """With `code_spans`, what text and captions put between backticks is shown as code."""
    has_explorer = any(isinstance(block, Explorer) for block in blocks)
    script = files(__package__).joinpath("explorer.js").read_text("utf-8") if has_explorer else ""
    page = _template().render(
        title=title,
        subtitle=subtitle,
        blocks=blocks,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        spans=CODE.split if code_spans else lambda text: [text],
        steps=tables.STEPS,
        tones=tables.TONES,
    )
    return page + "\n"

"""Blocks as one page that loads nothing from outside."""

import base64
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from soulread.reporting.pages.blocks import Block


def render_page(title: str, subtitle: str, blocks: Sequence[Block]) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["base64"] = lambda path: base64.b64encode(path.read_bytes()).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template("page.html").render(title=title, subtitle=subtitle, blocks=blocks) + "\n"

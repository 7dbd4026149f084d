"""One look for every picture.

A picture for a web page is a sheet of panels, each as wide as a phone. Its file shows them side by side, and
records where each one is, so that a page can set them in as many columns as fit.
"""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from textwrap import fill
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from soulread.core.files import StrPath, replacing

STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "text.parse_math": False,  # Users' names stay text.
}
# In inches. It shows at full size on a screen 390 pixels wide, where 8 points, the least to use, are over 10.
PANEL_WIDTH = 3.7
PANEL_DPI = 192
TITLE_WIDTH = 44  # In characters.
LAYOUT_CHUNK = "Panels"


class Key(NamedTuple):
    """An entry of a sheet's legend. `dash` is a line style, or empty for a filled square."""

    label: str
    colour: str
    dash: Any = "-"


@dataclass
class Sheet:
    figures: list[Figure] = field(default_factory=list)
    keys: dict[str, Key] = field(default_factory=dict)

    def panel(self, title: str = "", height: float = 2.7, is_plain: bool = False) -> Axes:
        """A plain panel has a one-line title, short numbers on its axes and no legend. It draws faster."""
        canvas = Figure((PANEL_WIDTH, height), PANEL_DPI, layout=None if is_plain else "constrained")
        if is_plain:
            canvas.subplots_adjust(left=0.21, bottom=0.48 / height, right=0.95, top=1 - 0.3 / height)
        FigureCanvasAgg(canvas)
        if title:  # The figure's, since long tick labels push the axes' own title off the edge.
            canvas.suptitle(fill(title, TITLE_WIDTH), fontsize=STYLE["axes.titlesize"])
        self.figures.append(canvas)
        return canvas.subplots()

    def key(self, label: str, colour: Any, dash: str = "-") -> None:
        self.keys[label] = Key(label, matplotlib.colors.to_hex(colour), dash)


@contextmanager
def figure(path: StrPath, width: float = 7, height: float = 4) -> Iterator[Figure]:
    """Yield an empty figure, sized in inches, and save what is drawn on it as a PNG."""
    with matplotlib.rc_context(STYLE):
        canvas = Figure(figsize=(width, height), layout="constrained")
        yield canvas
        with replacing(path) as scratch:
            canvas.savefig(scratch, dpi=110, format="png", metadata={"Software": None})


@contextmanager
def panels(path: StrPath, across: int = 3) -> Iterator[Sheet]:
    """Yield an empty sheet, and save its panels and its legend as one PNG."""
    with matplotlib.rc_context(STYLE):
        sheet = Sheet()
        yield sheet
        images = [_drawn(canvas) for canvas in sheet.figures]
        across = min(across, len(images))
        rows = [images[start : start + across] for start in range(0, len(images), across)]
        if sheet.keys:
            rows.append([_drawn(_legend(list(sheet.keys.values()), across))])
    joined, boxes = _joined(rows)
    layout = PngInfo()
    titles = [canvas.get_suptitle().replace("\n", " ") for canvas in sheet.figures]
    record = {"boxes": boxes[: len(images)], "titles": titles, "keys": list(sheet.keys.values())}
    layout.add_text(LAYOUT_CHUNK, json.dumps(record))
    with replacing(path) as scratch:
        _with_palette(joined).save(scratch, "png", pnginfo=layout)


def _with_palette(image: Image.Image) -> Image.Image:
    """A third of the size. The background is averaged with the palest edges, and so is made white again."""
    packed = image.quantize(method=Image.Quantize.FASTOCTREE)
    packed.putpalette([255 if level > 250 else level for level in packed.getpalette() or ()])
    return packed


def _drawn(canvas: Figure) -> Image.Image:
    pixels, size = FigureCanvasAgg(canvas).print_to_buffer()
    return Image.frombytes("RGBA", size, pixels)


def _legend(keys: list[Key], across: int) -> Figure:
    longest = max(len(key.label) for key in keys)
    columns = max(1, int(across * PANEL_WIDTH / (0.6 + 0.07 * longest)))
    canvas = Figure((across * PANEL_WIDTH, 0.15 + 0.2 * math.ceil(len(keys) / columns)), PANEL_DPI)
    handles = [
        Line2D([], [], color=key.colour, linestyle=key.dash) if key.dash else Patch(color=key.colour)
        for key in keys
    ]
    canvas.legend(handles, [key.label for key in keys], loc="center", ncols=columns)
    return canvas


def _joined(rows: list[list[Image.Image]]) -> tuple[Image.Image, list[tuple[int, int, int, int]]]:
    heights = [max(image.height for image in row) for row in rows]
    width = max(sum(image.width for image in row) for row in rows)
    joined, boxes = Image.new("RGB", (width, sum(heights)), "white"), []
    for number, row in enumerate(rows):
        for place, image in enumerate(row):
            left, top = place * image.width, sum(heights[:number])
            joined.paste(image, (left, top))
            boxes.append((left, top, left + image.width, top + image.height))
    return joined, boxes


def read_panels(path: StrPath) -> tuple[list[tuple[str, Image.Image]], list[Key]]:
    """Each panel with its title, and the legend. Any other picture is one panel."""
    with Image.open(path) as image:
        whole: Any = {"boxes": [(0, 0, *image.size)], "titles": [""], "keys": []}
        record = json.loads(image.info[LAYOUT_CHUNK]) if LAYOUT_CHUNK in image.info else whole
        found = [
            (title, image.crop(box)) for title, box in zip(record["titles"], record["boxes"], strict=True)
        ]
    return found, [Key(*key) for key in record["keys"]]

"""Name the points of a plot in place, where no name covers another."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.text import Text

from soulread.games.sequence_form import Floats

# In points: how far a name may stand from its point, and the half-width of a marker.
DISTANCES, MARKER = np.array([6, 11, 18, 27, 38, 52, 70, 92, 120]), 4.5
DIRECTIONS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 24, False)])
LINE_SAMPLES, ROUNDS = np.linspace(0.15, 1, 12), 4


class Label(NamedTuple):
    x: float
    y: float
    name: str
    colour: str
    gloss: str = ""  # A second line.


def _overlap(boxes: Floats, others: Floats) -> Floats:
    """The area that each box shares with all the others. A box is [low corner, high corner]."""
    width, height = (
        np.minimum(boxes[:, 1, axis, None], others[:, 1, axis])
        - np.maximum(boxes[:, 0, axis, None], others[:, 0, axis])
        for axis in (0, 1)
    )
    return (width.clip(0) * height.clip(0)).sum(axis=1)


def _inside(lines: Floats, boxes: Floats) -> Floats:
    """[line, box]: the share of the line that runs through the box."""
    x, y, ((left, bottom), (right, top)) = lines[..., 0, None], lines[..., 1, None], boxes.transpose(1, 2, 0)
    return ((x > left) & (x < right) & (y > bottom) & (y < top)).mean(axis=1)


def _arrange(points: Floats, sizes: Floats, frame: Floats, bars: Floats) -> tuple[Floats, Floats]:
    """Each name's box, and the end of the line to it. Names take turns to move to their best place."""
    steps = (DISTANCES[:, None, None] * DIRECTIONS).reshape(-1, 2)
    sides = np.tile((2 * DIRECTIONS).clip(-1, 1), (DISTANCES.size, 1))
    centres = points[:, None] + steps + sides * sizes[:, None] / 2
    boxes = np.stack([centres - sizes[:, None] / 2, centres + sizes[:, None] / 2], axis=2)
    lines = points[:, None, None] + LINE_SAMPLES[:, None] * steps[:, None]
    markers, chosen = np.stack([points - MARKER, points + MARKER], axis=1), dict[int, int]()
    crowding = np.exp(-np.linalg.norm(points[:, None] - points, axis=-1) / 30).sum(axis=1)
    for own in np.tile(np.argsort(-crowding, kind="stable"), ROUNDS):
        chosen.pop(own, None)
        taken = np.array(list(chosen), int), np.array(list(chosen.values()), int)
        outside = sizes[own].prod() - _overlap(boxes[own], frame[None])
        covered = _overlap(boxes[own], np.concatenate([markers, bars, boxes[taken]]))
        crossed = _inside(lines[own], np.concatenate([np.delete(markers, own, 0), boxes[taken]])).sum(axis=1)
        crossed += _inside(lines[taken], boxes[own]).sum(axis=0)
        chosen[own] = int(np.argmin(4 * (outside + covered) + 250 * crossed + np.hypot(*steps.T)))
    places = np.arange(len(points)), [chosen[own] for own in range(len(points))]
    return boxes[places], lines[places][:, -1]


def _error_bars(axes: Axes) -> Floats:
    """A thin box around each, in pixels."""
    lines = [
        line for each in axes.collections if isinstance(each, LineCollection) for line in each.get_segments()
    ]
    ends = np.reshape([axes.transData.transform(line) for line in lines if len(line) == 2], (-1, 2, 2))
    return np.sort(ends, axis=1) + np.array([[-4], [4]])


def _write(axes: Axes, label: Label) -> list[Text]:
    paper = {"facecolor": "white", "linewidth": 0, "pad": 0}
    style: Any = {"size": 8, "transform": axes.figure.dpi_scale_trans, "bbox": paper, "zorder": 1.5}
    darker = tuple(0.8 * np.array(to_rgb(label.colour)))  # Thin letters need more contrast than a marker.
    name = axes.text(
        0, 0, label.name, color=darker, weight="bold" if label.gloss else "normal", va="top", **style
    )
    return [name, axes.text(0, 0, label.gloss, color="0.3", va="bottom", **style)] if label.gloss else [name]


def label_points(axes: Axes, labels: Sequence[Label], below: float = np.inf) -> None:
    """Call it last, since it fixes the panel's layout. Names stay `below` a value of y."""
    if not labels:
        return
    canvas: Any = axes.figure
    canvas.get_layout_engine().execute(canvas)
    canvas.set_layout_engine("none")
    scale, texts = 72 / canvas.dpi, [_write(axes, label) for label in labels]
    widths = [[text.get_window_extent().width * scale for text in lines] for lines in texts]
    sizes = np.array([(max(each) + 4, 12.5 * len(each) - 2) for each in widths])
    points = axes.transData.transform([(label.x, label.y) for label in labels]) * scale
    frame = axes.bbox.get_points().copy()
    frame[1, 1] = axes.transData.transform((0, min(below, axes.get_ylim()[1])))[1]
    boxes, ends = _arrange(points, sizes, frame * scale + [[3, 1], [2, 0]], _error_bars(axes) * scale)
    for point, box, end, lines in zip(points, boxes, ends, texts, strict=True):
        is_left = box[1, 0] <= point[0]
        for text, height in zip(
            lines, box[::-1, 1] + np.array([-1, 1]) * (1.5 * len(lines) - 0.5), strict=False
        ):
            text.set(position=(box[int(is_left), 0] / 72, height / 72), ha="right" if is_left else "left")
        if np.hypot(*(end - point)) > DISTANCES[0] + 1:
            ends_in_inches = np.array([point, end]).T / 72
            axes.plot(*ends_in_inches, color="0.5", lw=0.6, zorder=1, transform=canvas.dpi_scale_trans)

"""What every page must satisfy in a browser: on a phone and a desktop, in the light and the dark theme."""

import io
from contextlib import contextmanager
from itertools import product
from unittest import mock

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image

from soulread.core.plots import PANEL_DPI

WIDTHS, LEAST_TEXT, LEAST_CHART_TEXT, LEAST_CONTRAST = (390, 1280), 11, 10, 4.5
# The text of cells that passes its cell's edge or the screen's, or is hidden or too small to read.
CUT_OFF = """least => [...document.querySelectorAll('td')].filter(cell => cell.textContent).filter(cell => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    const [text, room] = [range.getBoundingClientRect(), cell.getBoundingClientRect()];
    const sizes = [cell, ...cell.children].map(each => parseFloat(getComputedStyle(each).fontSize));
    return !text.width || text.left < 0 || text.right > Math.min(room.right + 1, innerWidth)
        || Math.min(...sizes) < least;
}).map(cell => cell.textContent)"""
# Each colour of text, with the colours behind it from the page's up.
COLOURS = """() => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
    const paint = colours => {
        for (const colour of colours) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
        return [...canvas.getImageData(0, 0, 1, 1).data].slice(0, 3);
    };
    const behind = each =>
        each ? [...behind(each.parentElement), getComputedStyle(each).backgroundColor] : [];
    const texts = [...document.querySelectorAll('body :not(script, option)')]
        .filter(each => [...each.childNodes].some(node => node.nodeType == 3 && node.data.trim()));
    const pairs = new Set(texts.map(each => JSON.stringify([[getComputedStyle(each).color], behind(each)])));
    return [...pairs].map(pair => JSON.parse(pair).map(paint));
}"""
SCALES = "[...document.images].map(image => image.getBoundingClientRect().width / image.naturalWidth)"


@contextmanager
def drawn_text():
    """Collects the size, in the picture's pixels, of all the text that matplotlib draws on panels."""
    sizes, draw = [], RendererAgg.draw_text

    def recording(renderer, context, x, y, text, font, *rest, **options):
        if renderer.dpi == PANEL_DPI:
            sizes.append(renderer.points_to_pixels(font.get_size_in_points()))
        draw(renderer, context, x, y, text, font, *rest, **options)

    with mock.patch.object(RendererAgg, "draw_text", recording):
        yield sizes


def contrast(*colours):
    """As WCAG 2 defines it."""
    levels = np.array(colours) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    dark, light = sorted(linear @ [0.2126, 0.7152, 0.0722])
    return (light + 0.05) / (dark + 0.05)


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    cut_off = page.evaluate(CUT_OFF, LEAST_TEXT)
    assert not cut_off, cut_off[:20]


def assert_readable(page, chart_text):
    """`chart_text` is what `drawn_text` collected while the page was made."""
    page.evaluate("document.querySelectorAll('details').forEach(folded => folded.open = true)")
    assert page.locator("td").count() and page.locator("img").count()
    assert "`" not in "".join(page.locator("p, dd, figcaption, h2, h3").all_text_contents())
    for width, theme in product(WIDTHS, ("light", "dark")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=theme)
        if theme == "light":
            assert_fits(page)
            assert min(page.evaluate(SCALES)) * min(chart_text) >= LEAST_CHART_TEXT
        if width == WIDTHS[0]:
            assert [pair for pair in page.evaluate(COLOURS) if contrast(*pair) < LEAST_CONTRAST] == []
        chart = Image.open(io.BytesIO(page.locator("img").first.screenshot(timeout=120_000))).convert("L")
        darkest, lightest = chart.getextrema()
        assert lightest - darkest > 150 and (
            np.median(chart) < 50 if theme == "dark" else np.median(chart) > 230
        )

"""Line and bar plots as inline SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from xml.etree.ElementTree import Element

from .markup import add

WIDTH, HEIGHT = 720, 300
LEFT, RIGHT, TOP, BOTTOM = 78, 700, 34, 252
COLOURS = ("#2563b0", "#d97a14", "#2a8a5c", "#8a4fb0")
INK, FAINT = "#1d2430", "#e3e7ed"


@dataclass(frozen=True)
class Series:
    """Points that are not finite, or not positive on a log scale, are left out."""

    name: str
    x: Sequence[float]
    y: Sequence[float]
    bars: bool = False


@dataclass(frozen=True)
class Marker:
    """A labelled vertical line."""

    label: str
    x: float


@dataclass(frozen=True)
class Plot:
    title: str
    how_to_read: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    markers: Sequence[Marker] = ()
    log_y: bool = False


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    start: float
    stop: float

    def place(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.stop - self.start)

    def ticks(self, least_step: float = 0) -> list[float]:
        rough = (self.high - self.low) / 7
        unit = 10 ** math.floor(math.log10(rough))
        step = max(next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough), least_step)
        return [step * i for i in range(math.ceil(self.low / step), math.floor(self.high / step + 1e-9) + 1)]


def draw(plot: Plot) -> Element:
    points = [_points(series, plot.log_y) for series in plot.series]
    markers = [marker for marker in plot.markers if math.isfinite(marker.x)]
    bars = [x for series, own in zip(plot.series, points, strict=True) if series.bars for x, _ in own]
    bar_width = min((b - a for a, b in pairwise(sorted(set(bars)))), default=1) if bars else 0
    xs = [x for own in points for x, _ in own] + [marker.x for marker in markers] or [0]
    ys = [y for own in points for _, y in own] or [0]
    floor = math.floor(min(ys) - 0.01) if plot.log_y else min(0, *ys)
    across = _axis(min(xs) - bar_width / 2, max(xs) + bar_width / 2, LEFT, RIGHT)
    up = _axis(floor, max(ys), BOTTOM, TOP)

    svg = Element("svg", {"viewBox": f"0 0 {WIDTH} {HEIGHT}", "role": "img", "font-size": "12", "fill": INK})
    add(svg, "title", plot.title)
    _draw_axes(svg, plot, across, up, whole_x=all(float(x).is_integer() for x in xs))
    legend_x = LEFT
    for index, (series, own) in enumerate(zip(plot.series, points, strict=True)):
        colour = COLOURS[index % len(COLOURS)]
        if series.bars:
            width = 0.9 * (across.place(bar_width) - across.place(0))
            for x, y in own:
                top, bottom = sorted((up.place(y), up.place(floor if plot.log_y else 0)))
                left = across.place(x) - width / 2
                add(svg, "rect", x=left, y=top, width=width, height=bottom - top, fill=colour, opacity=0.8)
        else:
            line = " ".join(f"{across.place(x):.1f},{up.place(y):.1f}" for x, y in own)
            add(svg, "polyline", points=line, fill="none", stroke=colour, stroke_width=2)
        if len(plot.series) > 1:
            add(svg, "rect", x=legend_x, y=6, width=10, height=10, fill=colour)
            add(svg, "text", series.name, x=legend_x + 15, y=15)
            legend_x += 35 + 7 * len(series.name)
    for marker in markers:
        x = across.place(marker.x)
        add(svg, "line", x1=x, x2=x, y1=TOP, y2=BOTTOM, stroke=INK, stroke_dasharray="4 3")
        add(svg, "text", marker.label, x=x, y=TOP - 4, text_anchor="end" if x > RIGHT - 40 else "middle")
    return svg


def _points(series: Series, log_y: bool) -> list[tuple[float, float]]:
    return [
        (x, math.log10(y) if log_y else y)
        for x, y in zip(series.x, series.y, strict=True)
        if math.isfinite(x + y) and (y > 0 or not log_y)
    ]


def _axis(low: float, high: float, start: float, stop: float) -> _Axis:
    return _Axis(low, high if high - low > 1e-9 else low + 1, start, stop)


def _draw_axes(svg: Element, plot: Plot, across: _Axis, up: _Axis, whole_x: bool) -> None:
    for tick in up.ticks(least_step=1 if plot.log_y else 0):
        y = up.place(tick)
        add(svg, "line", x1=LEFT, x2=RIGHT, y1=y, y2=y, stroke=FAINT)
        add(svg, "text", _number(10**tick if plot.log_y else tick), x=LEFT - 6, y=y + 4, text_anchor="end")
    for tick in across.ticks(least_step=1 if whole_x else 0):
        add(svg, "text", _number(tick), x=across.place(tick), y=BOTTOM + 17, text_anchor="middle")
    add(svg, "line", x1=LEFT, x2=RIGHT, y1=BOTTOM, y2=BOTTOM, stroke=INK)
    add(svg, "text", plot.x_label, x=(LEFT + RIGHT) / 2, y=HEIGHT - 8, text_anchor="middle")
    add(svg, "text", plot.y_label, x=-(TOP + BOTTOM) / 2, y=13, text_anchor="middle", transform="rotate(-90)")


def _number(value: float) -> str:
    return f"{value:,.7g}"

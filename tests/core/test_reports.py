import math
import re
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.reports import Facts, Grid, Marker, Notice, Plot, Report, Section, Series, write_report
from veilmatch.core.reports.plots import BOTTOM, LEFT, RIGHT, TOP, draw

MARKUP = '</title></svg><script src="x">&amp;'


def test_text_stays_text_everywhere(tmp_path):
    plot = Plot(*[MARKUP] * 4, [Series(MARKUP, [1], [2])] * 2, [Marker(MARKUP, 1)])
    blocks = [MARKUP, Notice(MARKUP), Facts([(MARKUP, MARKUP)]), Grid([MARKUP], [[MARKUP]]), plot]
    write_report(tmp_path / "report.html", Report(MARKUP, [Section(MARKUP, blocks)]))
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed((tmp_path / "report.html").read_text("utf-8"))
    assert "script" not in tags and "svg" in tags
    assert texts.count(MARKUP) == 17
    assert any(re.match(r"Veilmatch \d", text) for text in texts)


numbers = st.floats(-1e12, 1e12) | st.sampled_from([math.nan, math.inf, 0])


@given(st.lists(st.tuples(numbers, numbers), max_size=6), st.booleans(), st.booleans())
def test_any_numbers_are_drawn_inside_the_frame(points, bars, log_y):
    series = Series("", [x for x, _ in points], [y for _, y in points], bars)
    svg = draw(Plot("", "", "", "", [series], [Marker("", math.inf)], log_y))
    drawn = [(rect.get("x"), rect.get("y")) for rect in svg.iter("rect")]
    drawn += [point.split(",") for line in svg.iter("polyline") for point in line.get("points").split()]
    assert len(drawn) == sum(math.isfinite(x + y) and (y > 0 or not log_y) for x, y in points)
    assert all(LEFT - 1 <= float(x) <= RIGHT + 1 and TOP - 1 <= float(y) <= BOTTOM + 1 for x, y in drawn)

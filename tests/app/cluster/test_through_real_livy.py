"""Both strategies give exactly the local links, through Apache Livy, on numpy 1.x without numba."""

import json
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from synthetic import write_sources
from veilmatch.app.link.run import CLUSTER
from veilmatch.core.linkage.options import LinkOptions
from veilmatch.workers.cluster.profile import Strategy

BLOCKED = LinkOptions(threshold=0.5, k=4)  # By default, so few rows are all compared with each other.


@pytest.mark.parametrize("strategy", Strategy)
def test_the_command_line(real_livy, veilmatch, two_files, strategy):
    veilmatch("secret --out key")
    link = "link '{}' '{}' --secret key --seed 7 --threshold 0.5 --k 4".format(*two_files)
    veilmatch(f"{link} --out here")
    printed = veilmatch(f"{link} --out there --livy {real_livy.url} --strategy {strategy}").stdout

    assert f"strategy {strategy.capitalize()}" in printed and "numba would be faster" in printed
    assert len(veilmatch.pairs("here/matches.csv")) > 400
    assert Path("there/matches.csv").read_bytes() == Path("here/matches.csv").read_bytes()
    here, there = (json.loads(Path(out, "report.json").read_bytes()) for out in ("here", "there"))
    assert there["estimated_false_links"] == here["estimated_false_links"]
    if strategy is Strategy.ST1:
        assert there["comparisons"] == here["comparisons"]
    else:
        assert there["comparisons"] < here["comparisons"]
    assert real_livy.sessions == []


@pytest.mark.parametrize(("strategy", "files"), [(Strategy.ST1, 3), (Strategy.ST2, 1)])
def test_one_file_or_many(real_livy, veilmatch, tmp_path, strategy, files):
    veilmatch("secret --out key")
    paths = " ".join(f"'{path}'" for path in write_sources(tmp_path, 300, files, most_rows=3))
    link = f"link {paths} --secret key --threshold 0.5 --k 3"
    veilmatch(f"{link} --out here")
    veilmatch(f"{link} --out there --livy {real_livy.url} --strategy {strategy}")
    here, there = (json.loads(Path(out, "report.json").read_bytes()) for out in ("here", "there"))
    assert there["retrieved"] == here["retrieved"] > 200
    assert Path("there/people.csv").read_bytes() == Path("here/people.csv").read_bytes()


@pytest.mark.parametrize(("strategy", "options"), [(Strategy.ST1, LinkOptions()), (Strategy.ST2, BLOCKED)])
def test_the_wizard(real_livy, steward, two_files, strategy, options):
    steward.press_next()
    steward.drop(*two_files)
    steward.tab.model.set_options(options)
    steward.press_next(until="Results")
    here = steward.tab.model.result

    steward.tab.go_to("Run")
    page = steward.page
    steward.click(page.places.buttons[CLUSTER])
    steward.click(page.cluster.add)
    page.cluster.dialog.url.setText(real_livy.url)
    steward.click(page.cluster.dialog.save)
    page.cluster.strategy.setCurrentIndex(list(Strategy).index(strategy))
    steward.click(page.messages.shown["done"].remedy)

    there = steward.tab.model.result
    assert steward.tab.current == "Results", page.messages.text("task")
    assert "Fetching the pairs" in page.phases.rows
    assert len(here.links) > 400 and here.weights and there.weights == here.weights
    for field in fields(here.links):
        assert np.array_equal(getattr(there.links, field.name), getattr(here.links, field.name)), field.name
    assert (there.comparisons == here.comparisons) == (strategy is Strategy.ST1)
    assert real_livy.sessions == []

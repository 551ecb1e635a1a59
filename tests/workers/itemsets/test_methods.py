"""The job, the command and the export know a way of hiding only by its interface."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

from veilmatch.app.cli.itemsets import METHOD_NAMES
from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.itemsets import Itemsets
from veilmatch.core.itemsets.checking.findings import Detectability
from veilmatch.core.itemsets.hiding.interface import Goal, HideRequest, HideResult, Method, Sanitisation
from veilmatch.core.itemsets.hiding.methods import METHODS
from veilmatch.workers.itemsets import hiding
from veilmatch.workers.itemsets.releasing import ReleaseRequest, export_release

from ...basket_files import read_baskets

A, B, C = range(3)


class InProcess:
    """A pool for steps whose classes a worker could not import."""

    size = 1

    def call(self, function, *arguments, monitor):
        return function(*arguments)

    def completed(self, function, tasks, monitor):
        return enumerate(function(*task) for task in tasks)


@dataclass(frozen=True, eq=False, kw_only=True)
class Rewriting(Sanitisation):
    real: Itemsets

    def rows(self, baskets):
        return self.real


@pytest.fixture
def file(tmp_path):
    (tmp_path / "in.csv").write_text("a,b\na,b\na\nb\nb,c\n")
    return read_baskets(tmp_path / "in.csv")


@pytest.fixture
def rewrite(file, monkeypatch, monitor):
    """Hide ab by a method that claims to do so with the given rows."""

    def hide(rows, margin=0):
        class Rewrite(Method):
            least_change = staticmethod(lambda *_: 0)
            facts = staticmethod(lambda *_: [("Rewritten", "every row")])

            def search(self):
                unchanged = Itemsets.of([]), np.arange(len(rows)), self.request.margin, Detectability(())
                return {Goal.CLEAN: Rewriting(*unchanged, real=Itemsets.of(rows))}

            def result(self, answers):
                return HideResult(answers[Goal.CLEAN], None, 0, 0, "rewrite", (), 0.0, False, ())

        monkeypatch.setitem(METHODS, "rewrite", Rewrite)
        request = HideRequest(file.baskets, Fraction(2, 5), ((A, B),), Fraction(margin), "rewrite")
        return hiding.hide(request, InProcess(), monitor)

    return hide


def test_the_command_offers_every_method():
    assert tuple(METHODS) == METHOD_NAMES


def test_a_method_that_changes_real_rows_is_verified_and_exported(rewrite, file, monitor, tmp_path):
    result = rewrite([[A], [A, B], [A], [B], [B, C]])
    request = ReleaseRequest(file, result, out=tmp_path / "out.csv", report=tmp_path / "report.html")
    export_release(request, InProcess(), monitor)
    assert result.clean.verification.sensitive.after.tolist() == [1]
    assert request.out.read_text().split() == ["a", "a,b", "a", "b", "b,c"]
    assert "Rewritten" in request.report.read_text("utf-8")


@pytest.mark.parametrize(
    ("rows", "margin", "fault"),
    [
        ([[A, B], [A, B], [A], [B], [B, C]], 0, "not hidden"),
        ([[A], [A, B], [A], [B], [B, C]], "0.5", "not hidden"),
        ([[B], [B], [A], [B], [B, C]], 0, "side effects"),
    ],
)
def test_what_a_method_wrongly_claims_is_discarded(rewrite, rows, margin, fault):
    with pytest.raises(VeilmatchError, match=fault):
        rewrite(rows, margin)

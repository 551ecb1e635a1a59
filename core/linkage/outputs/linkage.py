"""A finished linkage, with all that its exports and reports draw on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Integers, Rows
from ...tables.table import Column
from ..encoding.scheme import Scheme
from ..exchange.source import Source
from ..exchange.tokens import link_id_column
from ..options import Balance
from ..scoring.evaluation import Evaluation
from ..scoring.result import LinkResult, Selection
from ..tuning.survey import Survey
from .columns import counting_column


@dataclass(frozen=True, eq=False)
class Linkage:
    """With a `survey` the audit report also plots the tuning; with an `evaluation` it states accuracy."""

    a: Source
    b: Source
    scheme: Scheme
    result: LinkResult
    selection: Selection
    survey: Survey | None = None
    evaluation: Evaluation | None = None

    @property
    def sources(self) -> tuple[Source, Source]:
        return self.a, self.b

    @property
    def balance(self) -> Balance | None:
        """The balance whose cut-off is in use; None if the cut-off was set by hand."""
        balances = (self.result.options.balance, Balance.BALANCED, *Balance)
        return next((b for b in balances if self.result.cutoffs[b] == self.selection.cutoff), None)

    @cached_property
    def kept(self) -> Integers:
        return self.result.kept(self.selection)

    @cached_property
    def rows(self) -> tuple[Rows, Rows]:
        return self.result.links.rows_a[self.kept], self.result.links.rows_b[self.kept]

    @cached_property
    def link_ids(self) -> Column:
        if self.a.encoding_id and self.b.encoding_id:
            tokens = self.a.ids.take(self.rows[0]), self.b.ids.take(self.rows[1])
            return link_id_column(*tokens, (self.a.encoding_id, self.b.encoding_id))
        # A link keeps its number whatever the cut-off, so exports made at different times agree.
        return counting_column("link_id", len(self.result.links)).take(self.kept)

    def linked_rows(self, side: int) -> Integers:
        """The rows of A (0) or B (1) that have a partner, in order."""
        return np.flatnonzero(np.bincount(self.rows[side]))

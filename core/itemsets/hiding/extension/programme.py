"""The paper's binary programme, and its division into parts."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Floats, Integers
from ...baskets.itemsets import Itemsets, offsets_of, restricted
from ...mining.index import count
from ..highs import Model, Status, answer
from ..progress import Part, State
from .problem import Problem, Rules


@dataclass(frozen=True, eq=False)
class Programme:
    """Find `rows` non-empty rows that obey `rules` with the fewest items. Item i is core item `items[i]`."""

    rules: Rules
    rows: int
    items: Integers

    @classmethod
    def of(cls, problem: Problem, added: int) -> "Programme":
        """Leaves out the rules that cannot be broken, and the items that no rule calls for."""
        rules = problem.rules(added)
        rules = rules.take(rules.binding(added))
        items = np.unique(rules.itemsets.take(rules.keep).items).astype(np.int64)
        items = items if len(items) else np.zeros(1, np.int64)
        local = restricted(rules.itemsets, items)
        return cls(replace(rules, itemsets=local).take(local.lengths == rules.itemsets.lengths), added, items)

    def size(self, parts: int = 1) -> Part:
        rows, rules = -(-self.rows // parts), self.rules
        links = int(rules.itemsets.lengths[rules.keep].sum() + (~rules.keep).sum())
        return Part(
            State.WAITING, rows, rows * (len(self.items) + len(rules)), rows * (links + 1) + len(rules)
        )

    def split(self, parts: int) -> list["Programme"]:
        """The paper's formula 3, with the remainders shared out so that the parts' limits add up exactly.

        Each limit is dealt to the rows in turn, like cards, and row r belongs to part r mod k.
        """

        def dealt(cards: Integers) -> Integers:
            hands: Integers = cards // self.rows * sizes - (numbers - cards % self.rows) // parts
            return hands

        numbers = np.arange(parts)[:, None]
        sizes, first = -((numbers - self.rows) // parts), self._first_rows()
        return self._with(dealt(first + self.rules.limits) - dealt(first), sizes[:, 0])

    def _first_rows(self) -> Integers:
        """Where each deal starts: together if itemsets can share items, or else where the last ended."""
        rules, groups = self.rules, np.arange(len(self.items))
        for itemset in rules.itemsets.take(rules.keep).tolist():
            groups[np.isin(groups, groups[list(itemset)])] = groups[itemset[0]]
        own, needs = groups[rules.itemsets.items[rules.itemsets.offsets[:-1]]], np.zeros_like(groups)
        np.maximum.at(needs, own[rules.keep], rules.limits[rules.keep])
        return offsets_of(needs)[own]

    def split_like(self, valid: Itemsets, parts: int) -> list["Programme"]:
        """Divide the limits as a valid answer's rows divide, so that every part is sure to have an answer."""
        rules, valid = self.rules, restricted(valid, self.items)
        order = np.array(sorted(range(len(valid)), key=valid.tolist().__getitem__))
        hands = [order[part::parts] for part in range(parts)]
        limits = np.array([count(valid.take(hand), rules.itemsets) for hand in hands])
        spare = np.abs(limits.sum(axis=0) - rules.limits)
        for part in range(parts):
            limits[part] += np.where(rules.keep, -1, 1) * ((spare + part) // parts)
        return self._with(limits, np.array([len(hand) for hand in hands]))

    def _with(self, limits: Integers, rows: Integers) -> list["Programme"]:
        return [
            Programme(replace(self.rules, limits=own), size, self.items)
            for own, size in zip(limits, rows.tolist(), strict=True)
        ]

    def solve(self, seconds: float, report: Callable[[Part, Itemsets | None], None]) -> None:
        """Report each change of state, and each better answer as rows of core items."""
        start, size = time.monotonic(), self.size()

        def publish(state: State, values: Floats | None = None) -> None:
            rows = None
            if values is not None:
                held = values[: self.rows * len(self.items)].reshape(self.rows, -1) > 0.5
                local = Itemsets.from_table(held)
                rows = Itemsets(self.items[local.items].astype(np.int32), local.offsets)
            items = None if rows is None else len(rows.items)
            report(replace(size, state=state, seconds=time.monotonic() - start, items=items), rows)

        publish(State.BUILDING)
        model = self.model()
        publish(State.SOLVING)
        solver = model.solve(start + seconds, lambda values: publish(State.SOLVING, values), gapRel=0)
        values = answer(solver)
        if values is not None:
            publish(State.OPTIMAL if solver.getModelStatus() == Status.kOptimal else State.FEASIBLE, values)
        else:
            publish(State.STOPPED if solver.getModelStatus() == Status.kTimeLimit else State.INFEASIBLE)

    def model(self) -> Model:
        """A binary for each row and item, and an indicator for each row and border itemset."""
        model, rules = Model("extension"), self.rules
        holds = [[model.variable(cost=1, binary=True) for _ in self.items] for _ in range(self.rows)]
        for row in holds:
            model.at_least([(item, 1) for item in row], 1)
        for itemset, keep, limit in zip(
            rules.itemsets.tolist(), rules.keep, rules.limits.tolist(), strict=True
        ):
            indicators = [
                model.indicator([row[item] for item in itemset], keep, binary=True) for row in holds
            ]
            (model.at_least if keep else model.at_most)([(indicator, 1) for indicator in indicators], limit)
        return model

"""Products that have a code and a name, and the columns that put them in groups."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Rows
from ...tables import Column
from .headings import is_code, is_line_id, is_measure, is_name, item_score
from .names import item_key, natural_key, spelling_key
from .source import BasketOptions
from .tally import agreement, distinct, joined, spread, usual, where

Owner = tuple[str, str]

LEAST_AGREEMENT = 0.6  # Of a code with its usual name. A few products are renamed half way.
MOST_STRAYS = 0.1  # Of the lines that would stray from their group if the column said nothing of items.
_DECIMAL = re.compile(r"\D{0,4}\d+[.,]\d*[1-9]\d*\D{0,4}")


def guess_code_and_name(item: Column, others: Sequence[Column], orders: Rows) -> tuple[Column, Column] | None:
    """`item` is one of the two."""
    if is_code(item.name):
        couples = [(item, other) for other in others if is_name(other.name)]
    else:
        codes = [c for c in others if is_code(c.name) or (item_score(c.name) == 2 and _has_digits(c))]
        codes.sort(key=lambda code: -code.is_filled().sum())
        couples = [(code, item) for code in codes if not is_line_id(code.name)]
    return next((couple for couple in couples if _are_code_and_name(*couple, orders)), None)


def _has_digits(column: Column) -> bool:
    return bool(where(column, re.compile(r"\d").search).sum() > 0.9 * len(column))


def _are_code_and_name(code: Column, name: Column, orders: Rows) -> bool:
    lines = code.is_filled() & name.is_filled()
    codes, names = code.codes[lines], name.codes[lines]
    if len(codes) <= name.is_filled().sum() / 2 or distinct(codes) < distinct(names) / 3:
        return False
    if distinct(codes) > 0.9 * len(codes):  # The numbers of lines, unless the names are as many.
        return distinct(codes) == distinct(names)
    # A place within the order, such as 1, is in every order, under many names.
    is_commonest = codes == np.bincount(codes).argmax()
    is_place = distinct(orders[lines][is_commonest]) > 0.9 * distinct(orders[lines])
    return agreement(codes, names) >= (0.95 if is_place else LEAST_AGREEMENT)


@dataclass(frozen=True, eq=False)
class Products:
    """Line i sells product `numbers[i]`. `shown` has, by its label, each product's usual name and code."""

    numbers: Rows
    shown: dict[str, tuple[str, str]]
    aliases: dict[str, list[int]]


@dataclass(frozen=True)
class _Naming:
    code: str
    name: str
    lines: int

    @cached_property
    def key(self) -> str:
        return item_key(self.name)

    @property
    def owner(self) -> Owner:
        """Lines without a code go by their name."""
        return (self.code, "") if self.code else ("", self.key)


def find_products(code: Column, name: Column, asked: BasketOptions) -> Products:
    kinds = joined(code.codes, name.codes)
    _, firsts, counts = np.unique(kinds, return_index=True, return_counts=True)
    namings = [
        _Naming(item_key(code[line]), name[line] if item_key(name[line]) else "", count)
        for line, count in zip(firsts.tolist(), counts.tolist(), strict=True)
    ]
    same = _same_products(namings, asked)
    members = defaultdict(list)
    for naming in namings:
        members[same[naming.owner]].append(naming)
    products = list(members.values())
    usuals = list(map(_usual, products))
    uses = Counter(item_key(name or code) for name, code in usuals)
    labels = [(n or c) if uses[item_key(n or c)] == 1 else _with_code(n or c, c) for n, c in usuals]
    number_of = {root: number for number, root in enumerate(members)}
    numbers = np.array([number_of[same[naming.owner]] for naming in namings], np.int32)
    aliases: dict[str, list[int]] = {}
    ranked = sorted(zip(namings, numbers.tolist(), strict=True), key=lambda pair: -pair[0].lines)
    spellings = {naming.key: naming.name for naming, _ in reversed(ranked)}
    for naming, number in ranked:
        aliases.setdefault(spellings[naming.key], []).append(number)
    for naming, number in ranked:
        aliases.setdefault(naming.code, [number])
        if naming.name and len(aliases[spellings[naming.key]]) > 1:
            aliases.setdefault(_with_code(naming.name, naming.code), [number])
    aliases.pop("", None)
    return Products(numbers[kinds], dict(zip(labels, usuals, strict=True)), aliases)


def _with_code(name: str, code: str) -> str:
    return f"{name} [{code or 'no code'}]"


def _usual(namings: Sequence[_Naming]) -> tuple[str, str]:
    names, codes = Counter[str](), Counter[str]()
    for naming in namings:
        names[naming.name] += naming.lines
        codes[naming.code] += naming.lines
    name, code = (min(uses, key=lambda text: (not text, -uses[text], text)) for uses in (names, codes))
    return name, code


def _same_products(namings: Sequence[_Naming], asked: BasketOptions) -> dict[Owner, Owner]:
    """For each code, the one that stands for its product."""
    merged = set(map(item_key, asked.merged_names))
    by_owner, by_name = defaultdict(list), defaultdict(list)
    for naming in namings:
        by_owner[naming.owner].append(naming)
        by_name[naming.key].append(naming)
    by_name.pop("", None)
    links: dict[Hashable, list[Owner]] = defaultdict(list)
    for name, bearers in by_name.items():
        is_one = name in merged or len({naming.code.casefold() for naming in bearers} - {""}) == 1
        for naming in bearers:
            links[name, "" if is_one else naming.code.casefold()].append(naming.owner)
    if asked.merges_spellings:
        # Only usual names, since a remark such as “damaged” would chain unrelated products together.
        for owner, own in by_owner.items():
            links[spelling_key(_usual(own)[0]) or owner].append(owner)
    same = {owner: [owner] for owner in by_owner}
    for first, *rest in links.values():
        for owner in rest:
            if same[owner] is not same[first]:
                same[first] += same[owner]
                same.update(dict.fromkeys(same[owner], same[first]))
    return {owner: product[0] for owner, product in same.items()}


def find_groups(items: Rows, columns: Sequence[Column]) -> Iterator[tuple[str, dict[str, list[int]]]]:
    """The columns that have one value for each item, nearly always, with the items under each value."""
    count = distinct(items)
    for column in columns:
        if is_measure(column.name) or not 1 < distinct(column.codes) <= count:
            continue
        lines = column.is_filled()
        own, values = items[lines], column.codes[lines]
        if not len(own) or where(column, _DECIMAL.fullmatch).mean() > 0.2:
            continue
        by_chance = 1 - np.bincount(column.codes).max() / len(column)
        is_named = np.isin(items, own)  # A remark on a few of an item's lines is no group.
        strays = 1 - agreement(own, values) if lines[is_named].mean() > 0.5 else 1
        grouped, usuals, _ = usual(own, values)
        if strays <= MOST_STRAYS * by_chance and distinct(usuals) < len(grouped):
            groups = defaultdict(list)
            for item, value in zip(grouped.tolist(), usuals.tolist(), strict=True):
                groups[column.values[value]].append(item)
            yield column.name, {value: groups[value] for value in sorted(groups, key=natural_key)}


def renamed_codes(code: Column, name: Column) -> int:
    """How many codes have several names."""
    lines = code.is_filled() & name.is_filled()
    return int((spread(code.codes[lines], name.codes[lines], len(code.values)) > 1).sum())

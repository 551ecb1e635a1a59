"""Changes to what is listed and what is sensitive, each made in one step. No Qt."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ...core.errors import VeilmatchError
from ...core.itemsets.baskets.itemsets import ARROW, Itemset, Rule, Sensitive, items_of
from ...core.itemsets.baskets.sensitive import MOST_SENSITIVE, TOO_MANY_SENSITIVE
from ...core.itemsets.baskets.subjects import Search, Subject
from ...core.itemsets.mining.thresholds import parse_confidence, parse_support
from ...core.itemsets.outputs.summary import already_rare
from ...workers.itemsets.choosing import Cover
from .model import HideModel


def change(model: HideModel, **choices: Any) -> None:
    """There is a minimum confidence just as long as rules are listed or chosen."""
    after = replace(model.settings, **choices)
    model.last_confidence = after.confidence or model.last_confidence
    has_rules = after.lists_rules or any(ARROW in named for named in after.sensitive)
    model.change(**choices | {"confidence": model.last_confidence if has_rules else ""})


def add(model: HideModel, chosen: Iterable[Sensitive], counts: Mapping[Itemset, int], **choices: Any) -> int:
    """Returns how many are new. If they do not all fit, none is added."""
    known = set(model.sensitive)
    fresh = [model.baskets.named(one) for one in dict.fromkeys(chosen) if one not in known]
    if fresh and len(known) + len(fresh) > MOST_SENSITIVE:
        raise VeilmatchError(f"Nothing was added. {TOO_MANY_SENSITIVE}")
    model.counts.update(counts)
    change(model, sensitive=(*model.settings.sensitive, *fresh), **choices)
    return len(fresh)


def add_subjects(model: HideModel, covers: Mapping[Subject, Cover], least: int) -> int:
    model.covers.update({(subject, least): cover.keys() for subject, cover in covers.items()})
    counts = {itemset: count for cover in covers.values() for itemset, count in cover.items()}
    return add(model, counts, counts, subjects=tuple(dict.fromkeys([*model.settings.subjects, *covers])))


def add_found(
    model: HideModel, query: str, chosen: Iterable[Sensitive], counts: Mapping[Itemset, int]
) -> int:
    settings = model.settings
    search = Search(query, settings.support, settings.confidence if settings.lists_rules else "")
    others = (old for old in settings.searches if _kind_of(old) != _kind_of(search))
    return add(model, chosen, counts, searches=(*others, search))


def remove(model: HideModel, entries: Collection[Subject | Sensitive]) -> list[Subject]:
    """A subject takes its itemsets with it. Returns the other subjects that this has broken up."""
    subjects, gone = model.settings.subjects, set(entries)
    broken = [one for one in subjects if one not in gone and _cover(model, one) & gone]
    staying = [one for one in subjects if one not in gone and one not in broken]
    needed = {itemset for one in (*staying, *broken) for itemset in _cover(model, one)}
    gone |= members(model, [one for one in subjects if one in gone]) - needed
    kept = (*(model.baskets.named(one) for one in model.sensitive if one not in gone), *model.strays)
    change(model, sensitive=kept, subjects=tuple(staying), searches=model.settings.searches if kept else ())
    return broken


def counts_of(model: HideModel, one: Sensitive) -> tuple[int, ...]:
    """The baskets that hold it, and a rule's first side. None, until they have been counted."""
    sides = (items_of(one), one.given) if isinstance(one, Rule) else (one,)
    return tuple(map(model.counts.__getitem__, sides)) if all(side in model.counts for side in sides) else ()


def members(model: HideModel, subjects: Iterable[Subject]) -> set[Itemset]:
    """The sensitive itemsets that these subjects bring, at this threshold or a lower one."""
    assert model.file
    items: dict[int, set[int]] = {1: set(), 2: set()}
    for subject in subjects:
        items[1 if subject.itself else 2].update(subject.items(model.file))
    itemsets = (one for one in model.sensitive if isinstance(one, tuple))
    return {one for one in itemsets if not items.get(len(one), set()).isdisjoint(one)}


def unknown_subjects(model: HideModel) -> list[Subject]:
    assert model.file
    return [subject for subject in model.settings.subjects if not subject.items(model.file)]


def outgrown_searches(model: HideModel) -> list[Search]:
    """Those that may find more now, since a threshold has been lowered."""

    def is_outgrown(search: Search) -> bool:
        now = model.confidence
        is_laxer = bool(search.confidence and now and now < parse_confidence(search.confidence))
        return is_laxer or model.support < parse_support(search.support)

    return list(filter(is_outgrown, model.settings.searches))


def rare_note(model: HideModel) -> str:
    """On what needs no hiding, apart from what a subject brought."""
    brought = members(model, model.settings.subjects)
    own = tuple(one for one in model.sensitive if one not in brought)
    return already_rare(replace(model.hide_request(), sensitive=own), model.counts)


def strays_warning(model: HideModel) -> str:
    strays = [f"“{', '.join(named)}”" for named in model.strays]
    strays += [subject.label for subject in unknown_subjects(model)]
    if not strays:
        return ""
    return (
        f"This file lacks something named in {len(strays):,} of your choices, such as {strays[0]}. "
        "If that is a surprise, check how the file is read."
    )


def _cover(model: HideModel, subject: Subject) -> set[Itemset]:
    return set(model.covers.get((subject, model.least_hidden)) or members(model, [subject]))


def _kind_of(search: Search) -> tuple[str, bool]:
    return search.query, bool(search.confidence)

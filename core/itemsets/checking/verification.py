"""Checking a release by mining it again. Nothing here trusts the search that made it."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from ...arrays import Bools, Integers, Words
from ..baskets.itemsets import Baskets, Itemsets, Rule, Sensitive, item_codes, items_of
from ..mining.borders import non_sensitive, revised_positive_border
from ..mining.frequent import frequent
from ..mining.index import count
from ..mining.mined import ITEMSET_LIMIT, Kind, Rules, TooManyItemsets
from ..mining.rules import counted_rules, rules_of
from ..mining.thresholds import least_count
from .findings import Changes, RuleChanges, RuleEffects, Verification
from .gaps import gaps
from .namesakes import found_by_name

LISTING_LIMIT = 1_000_000


def verify(
    baskets: Baskets,
    release: Itemsets,
    support: Fraction,
    sensitive: Sequence[Sensitive],
    confidence: Fraction | None = None,
    limit: int = LISTING_LIMIT,
) -> Verification:
    """With `confidence`, the rules of the two are compared too."""
    original, items = baskets.rows, len(baskets.names)
    least_before, least_after = least_count(support, len(original)), least_count(support, len(release))

    def changes(itemsets: Itemsets) -> Changes:
        return Changes(itemsets, count(original, itemsets), count(release, itemsets))

    def rule_changes(given: Itemsets, then: Itemsets) -> RuleChanges:
        return RuleChanges(counted_rules(original, given, then), counted_rules(release, given, then))

    itemsets = [one for one in sensitive if not isinstance(one, Rule)]
    chosen = [one for one in sensitive if isinstance(one, Rule)]
    rules = rule_changes(Itemsets.of(one.given for one in chosen), Itemsets.of(one.then for one in chosen))
    # What holds the items of a rule that was hidden by its support cannot stay frequent.
    gone = itemsets + rules.after.take(rules.after.counts < least_after).itemsets.tolist()
    effects = None
    try:
        earlier = frequent(original, least_before, limit=limit)
        later = frequent(release, least_after, limit=limit)
    except TooManyItemsets:
        # If any itemset is lost, so is a maximal one above it. The same holds for ghosts.
        kept = revised_positive_border(frequent(original, least_before, Kind.MAXIMAL)[0], gone, ITEMSET_LIMIT)
        before, after = count(original, kept), count(release, kept)
        found, complete = frequent(release, least_after, Kind.MAXIMAL)[0], False
        common = np.flatnonzero(np.bincount(release.items) >= least_after)
        later = Itemsets.singles(common), np.bincount(release.items)[common]
    else:
        wanted = non_sensitive(earlier[0], gone)
        kept, before = earlier[0].take(wanted), earlier[1][wanted]
        after, unexpected = _match(kept, *later, items)
        after[after == 0] = count(release, kept.take(after == 0))
        found, complete = later[0].take(unexpected), True
        if confidence is not None:
            with suppress(TooManyItemsets):
                old = rules_of(*earlier, len(original), confidence, limit)
                new = rules_of(*later, len(release), confidence, limit)
                ghosts = new.take(~_among(new, old, items))
                old = old.take(non_sensitive(old.itemsets, gone) & ~_among(old, rules.before, items))
                missing = old.take(~_among(old, new, items))
                missed, made = (rule_changes(some.given, some.then) for some in (missing, ghosts))
                effects = RuleEffects(missed, made, len(old))

    lost = np.flatnonzero(after < least_after)
    lost = lost[np.argsort(-before[lost], kind="stable")]
    shifts = np.abs(after * len(original) / (before * len(release)) - 1)
    return Verification(
        support=support,
        confidence=confidence,
        rows_before=len(original),
        rows_after=len(release),
        sensitive=changes(Itemsets.of(itemsets)),
        rules=rules,
        lost=Changes(kept.take(lost), before[lost], after[lost]),
        ghosts=changes(found.take(count(original, found) < least_before)),
        rule_effects=effects,
        gaps=gaps(original, release, list(map(items_of, sensitive)), *later),
        found_by_name=found_by_name(baskets, release, sensitive, support, confidence),
        kept=len(kept),
        mean_shift=float(shifts.mean()) if len(kept) else 0.0,
        largest_shift=float(shifts.max(initial=0)),
        complete=complete,
    )


def _match(kept: Itemsets, found: Itemsets, counts: Integers, items: int) -> tuple[Integers, Bools]:
    """Each kept itemset's count among those found (or 0), and which of those found are not kept."""
    codes = item_codes(items)
    _, here, there = np.intersect1d(kept.fingerprints(codes), found.fingerprints(codes), return_indices=True)
    after, unexpected = np.zeros(len(kept), np.int64), np.ones(len(found), np.bool_)
    after[here], unexpected[there] = counts[there], False
    return after, unexpected


def _among(rules: Rules, others: Rules, items: int) -> Bools:
    def fingerprints(some: Rules) -> Words:
        return some.given.fingerprints(item_codes(items)) + some.then.fingerprints(item_codes(items, 1))

    return np.isin(fingerprints(rules), fingerprints(others))

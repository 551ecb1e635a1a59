"""What a hiding did, in the words that the window, the command line and the report all use."""

from collections.abc import Mapping, Sequence
from decimal import ROUND_UP, Context
from fractions import Fraction

from ...tables.problems import counted, listed, named_few
from ..baskets.itemsets import Baskets, Itemset, Rule, items_of
from ..checking.findings import Verification
from ..hiding.interface import Answer, HideRequest, HideResult
from ..hiding.methods import METHODS
from ..mining.thresholds import least_count, percent
from .listing import spell

PRIVATE = "Private: this names the sensitive itemsets. Never share it with those who get the baskets."
LARGE_ADDITION = "So much invented data shifts the support of everything else."
ITEMSETS_NAMED = 3


def describe_file(baskets: Baskets) -> str:
    mean = len(baskets.rows.items) / len(baskets)
    return (
        f"{counted(len(baskets), 'basket')} of {counted(len(baskets.names), 'item')}, {mean:.1f} to a basket"
    )


def already_rare(request: HideRequest, counts: Mapping[Itemset, int]) -> str:
    """Explains what is sensitive but not found to begin with. What `counts` lacks is passed over."""
    baskets, confidence = request.baskets, request.confidence
    least = least_count(request.support, len(baskets))
    rare, weak, sentences = [], [], []
    for one in request.sensitive:
        if (count := counts.get(items_of(one))) is None:
            continue
        if count < least:
            rare.append(f"“{spell(baskets, one)}” (in {counted(count, 'basket')})")
        elif confidence and isinstance(one, Rule) and count < confidence * counts.get(one.given, 0):
            weak.append(f"“{spell(baskets, one)}” ({share_of(count, counts[one.given])})")
    kept = "Hiding keeps that so, margin included."
    if rare:
        sentences.append(
            f"{_as_subject(rare)} already infrequent, since it takes "
            f"{least:,} to reach {percent(request.support)}. {kept}"
        )
    if weak and confidence:
        can_keep = METHODS[request.method].lowers_confidence
        sentences.append(
            f"{_as_subject(weak)} already under the minimum confidence of "
            f"{percent(confidence)}. {kept if can_keep else 'Adding baskets lowers the support anyway.'}"
        )
    return " ".join(sentences)


def _as_subject(names: Sequence[str]) -> str:
    return f"{named_few(names, ITEMSETS_NAMED)} {'is' if len(names) == 1 else 'are'}"


def share_of(count: int, rows: int) -> str:
    """Exact to one basket, and rounded down: just under the threshold must not read as equal to it."""
    places = max(1, len(str(rows - 1)) - 2)
    return f"{count * 10 ** (places + 2) // rows / 10**places:.{places}f}%"


def reappears_below(count: int, rows: int) -> str:
    """Rounded up, so that the itemset is hidden at every threshold above the one named."""
    return percent(Fraction(Context(4, ROUND_UP).divide(count, rows)))


def support_of(count: int, rows: int) -> str:
    return f"{share_of(count, rows)} ({count:,})"


def subject(itemsets: int, rules: int) -> str:
    """What is hidden, such as "2 itemsets and 1 rule"."""
    return listed([counted(*kind) for kind in ((itemsets, "itemset"), (rules, "rule")) if kind[0]])


def side_effects(check: Verification) -> str:
    """Blank if there are none."""
    rules, other = check.rule_effects, "other itemset" if check.confidence else "other"
    effects = [f"{counted(len(check.lost), other)} lost"] if check.lost else []
    effects += [counted(len(check.ghosts), "ghost")] if check.ghosts else []
    effects += [f"{counted(len(rules.lost), 'rule')} lost"] if rules and rules.lost else []
    effects += [counted(len(rules.ghosts), "ghost rule")] if rules and rules.ghosts else []
    return listed(effects)


def verdict(check: Verification) -> str:
    kinds = [kind for kind, some in (("itemset", check.sensitive), ("rule", check.rules)) if some]
    if not check.hidden:
        return f"Not hidden: a sensitive {' or '.join(kinds)} is still frequent."
    count = len(check.sensitive) + len(check.rules)
    if len(kinds) > 1:
        what = f"The {subject(len(check.sensitive), len(check.rules))} are"
    else:
        few = {1: f"The sensitive {kinds[0]} is", 2: f"Both sensitive {kinds[0]}s are"}
        what = few.get(count, f"All {count:,} sensitive {kinds[0]}s are")
    level = percent(check.support)
    if check.rules and check.confidence:
        level += f" support and {percent(check.confidence)} confidence"
    none = "no itemset lost" if check.confidence and not check.rule_effects else "no side effects"
    return f"{what} hidden at {level}, with {side_effects(check) or none}."


def reappearances(check: Verification) -> dict[str, str]:
    """The support and the confidence above which everything stays hidden, where there is one.

    A rule counts towards the threshold that it is further under.
    """
    supports = [Fraction(int(check.sensitive.after.max(initial=0)), check.rows_after)]
    confidences = [Fraction(0)]
    rules = check.rules.after
    for count, given in zip(rules.counts.tolist(), rules.given_counts.tolist(), strict=True):
        if check.confidence and check.confidence * given > check.support * check.rows_after:
            confidences.append(Fraction(count, given))
        else:
            supports.append(Fraction(count, check.rows_after))
    highest = {"support": max(supports), "confidence": max(confidences)}
    return {kind: reappears_below(*share.as_integer_ratio()) for kind, share in highest.items() if share}


def reappearance(check: Verification) -> str:
    levels = reappearances(check)
    words = [f"{level} {kind}" if check.rules else level for kind, level in levels.items()]
    return " or ".join(words) or "no threshold"


def facts(baskets: Baskets, result: HideResult, answer: Answer) -> list[tuple[str, str]]:
    check, detectability = answer.verification, answer.change.detectability
    clue, chance = detectability.strongest
    least = least_count(check.support, check.rows_after)
    rows = [
        ("Minimum support", f"{percent(check.support)}: {least:,} of {check.rows_after:,} baskets"),
        *([("Minimum confidence", percent(check.confidence))] if check.confidence else []),
        *METHODS[result.method].facts(baskets, result, answer),
        ("Safety margin kept", percent(answer.change.margin)),
        ("Reappears below", reappearance(check)),
        ("Lost itemsets", f"{len(check.lost):,} of {check.kept:,}"),
        ("Ghost itemsets", f"{len(check.ghosts):,}"),
    ]
    if effects := check.rule_effects:
        rows.append(("Lost rules", f"{len(effects.lost):,} of {effects.kept:,}"))
        rows.append(("Ghost rules", f"{len(effects.ghosts):,}"))
    rows.append(("Supports moved", f"{check.mean_shift:.1%} on average, {check.largest_shift:.1%} at most"))
    if check.added:
        rows.append(("Added baskets", f"{detectability.verdict} (best clue: {clue}, {chance:.0%})"))
    return rows


def cautions(result: HideResult, answer: Answer) -> list[str]:
    check, notes = answer.verification, list(result.notes)
    if not check.complete:
        notes.append("There are too many itemsets to list, so the counts are of maximal itemsets alone.")
    if check.confidence and not check.rule_effects:
        notes.append("There are too many rules to compare, so lost and ghost rules were not counted.")
    if check.rules and not check.confidence:
        notes.append("With no minimum confidence, a rule is hidden by its support.")
    elif check.rules and not METHODS[result.method].lowers_confidence:
        notes.append("Adding baskets hides a rule by its support. Removing items can lower its confidence.")
    return notes

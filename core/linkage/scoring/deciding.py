"""From the retrieved pairs to scored links."""

import numpy as np

from ...arrays import Floats, Integers, Rows, Words
from ..encoding.scheme import Scheme, Style
from ..options import Balance, LinkOptions, Matching, Rule
from ..search.plan import Metric, unpack
from ..tuning.blanks import lenient_metric
from ..tuning.choosing import Tuning
from ..tuning.sampling import distances
from .cutoffs import choose_cutoffs, expected_true_links
from .explanation import CLOSE_PERCENT, PARTLY_PERCENT, filter_names
from .fitting import learn
from .matching import choose_links, find_rivals
from .result import BLANK, NO_RIVAL, Decided, FieldWeight, Links, probability_of
from .similarity import Similarities, compare_fields
from .weights import weigh_fields
from .whole_record import learn_whole_record

LOWEST_SCORE = -10.0  # Links less likely than one in a thousand are not kept.
SCORE_STEP = 1 / 256  # Rounding hides the last digits, in which machines may differ.
SURE_SCORE = 3.0
REPEATED_PEOPLE = (
    "Some people seem to appear more than once in a file, and only their best pair is linked. "
    "To link every pair, allow any number of partners (--matching all)."
)
TIE_POINTS, TIE_SIMILARITY = 2.0, 0.01


def decide(a: Words, b: Words, scheme: Scheme, pairs: Words, options: LinkOptions, tuning: Tuning) -> Decided:
    """`pairs` are those within ϑ, in ascending order."""
    if options.rule is Rule.JACCARD:
        return _by_distance(a, b, scheme, pairs, options, tuning)
    return _by_weights(a, b, scheme, pairs, options, tuning)


def _by_distance(
    a: Words, b: Words, scheme: Scheme, pairs: Words, options: LinkOptions, tuning: Tuning
) -> Decided:
    rows_a, rows_b = unpack(pairs)
    similarity = 1 - distances(a, b, pairs, Metric(scheme.word_bounds, 1))
    chosen = choose_links(rows_a, rows_b, similarity, options.matching)
    rivals = find_rivals(rows_a, rows_b, similarity, chosen, TIE_SIMILARITY, options.matching)
    fields = compare_fields(a, b, scheme, pairs[chosen])
    score = similarity[chosen].astype(np.float32)
    no_points = np.zeros(fields.percent.shape, np.float16)
    links = Links(
        rows_a[chosen],
        rows_b[chosen],
        1 - score,
        score,
        rivals != NO_RIVAL,
        *fields,
        no_points,
        _rows_of(rivals, rows_a, rows_b),
    )
    return Decided(links, dict.fromkeys(Balance, float(score.min(initial=1 - tuning.threshold))))


def _by_weights(
    a: Words, b: Words, scheme: Scheme, pairs: Words, options: LinkOptions, tuning: Tuning
) -> Decided:
    learned = None
    if scheme.style is Style.RECORD:
        pairs, points, odds = learn_whole_record(a, b, scheme, pairs, options.seed)
    else:
        learned = learn(a, b, scheme, pairs, options.seed)
        pairs, points, odds = learned.pairs, learned.points, learned.odds
    possible = np.flatnonzero(odds >= 2**LOWEST_SCORE)
    pairs, points, score = pairs[possible], _rounded(points[possible]), _rounded(np.log2(odds[possible]))
    rows = rows_a, rows_b = unpack(pairs)
    distance = distances(a, b, pairs, Metric(scheme.word_bounds, 1))
    chosen = choose_links(rows_a, rows_b, score, options.matching)
    rivals = find_rivals(rows_a, rows_b, points, chosen, TIE_POINTS, options.matching)
    if learned:
        patterns = learned.patterns.take(possible[chosen])
        fields = Similarities(patterns.percent, patterns.swapped)
        evidence = weigh_fields(patterns, learned.weights).astype(np.float16)
    else:
        fields, evidence = (
            compare_fields(a, b, scheme, pairs[chosen]),
            points[chosen, None].astype(np.float16),
        )
    links = Links(
        rows_a[chosen],
        rows_b[chosen],
        distance[chosen].astype(np.float32),
        score[chosen].astype(np.float32),
        rivals != NO_RIVAL,
        *fields,
        evidence,
        _rows_of(rivals, *rows),
    )
    searched = distances(a, b, pairs, lenient_metric(a, b, scheme))
    expected = expected_true_links(rows, probability_of(score), searched, tuning, options.matching)
    most = {Matching.ONE_TO_ONE: min(len(a), len(b)), Matching.ONE_TO_MANY: len(b)}
    expected = min(expected, most.get(options.matching, expected))
    cutoffs = choose_cutoffs(links.score, expected)
    count = int(np.count_nonzero(links.score >= cutoffs[Balance.BALANCED]))
    notices = _notices(links, count, expected, min(len(a), len(b)))
    if np.count_nonzero(score >= SURE_SCORE) > max(1.05 * count, count + 5):
        notices += (REPEATED_PEOPLE,)
    return Decided(links, cutoffs, expected, _field_weights(links, count, scheme), notices)


def _rows_of(rivals: Integers, rows_a: Rows, rows_b: Rows) -> Rows:
    return np.stack(
        [np.where(rivals == NO_RIVAL, NO_RIVAL, rows[rivals]) for rows in (rows_a, rows_b)], axis=1
    )


def _rounded(points: Floats) -> Floats:
    return np.round(points / SCORE_STEP) * SCORE_STEP


def _field_weights(links: Links, count: int, scheme: Scheme) -> tuple[FieldWeight, ...]:
    def mean(values: Floats) -> float:
        return float(values.mean()) if len(values) else 0.0

    weights = []
    for index, name in enumerate(filter_names(scheme)):
        percent, points = links.similarity[:, index], links.evidence[:, index].astype(float)
        is_blank = percent[:count] == BLANK
        agrees = (percent[:count] >= CLOSE_PERCENT) & ~is_blank
        agreeing, differing = mean(points[:count][agrees]), mean(points[percent < PARTLY_PERCENT])
        weights.append(
            FieldWeight(
                name, agreeing, differing, mean(points[:count]), mean(1.0 * agrees), mean(1.0 * is_blank)
            )
        )
    return tuple(weights)


def _notices(links: Links, count: int, expected_true: float, smaller_file: int) -> tuple[str, ...]:
    right = float(probability_of(links.score[:count]).sum())
    if right < max(0.7, smaller_file / 2000) and count - right >= 0.1 * count:
        return (
            "These files seem to share nobody, or next to nobody. If you expected links, check that the "
            "fields are paired correctly.",
        )
    notices = []
    if count - right > 0.1 * count:
        notices.append(
            "Many links are uncertain, because these fields do not tell people apart well. Add a field, "
            "such as a date of birth, or review the doubtful pairs."
        )
    if expected_true - right > 0.15 * expected_true:
        notices.append(
            "Many partners are likely missed, because their records differ too much or hold too little. "
            "Add a field, allow a larger difference (ϑ), or choose fewer missed links."
        )
    return tuple(notices)

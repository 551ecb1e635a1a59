"""Which record of a source's last file each record of its new file is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Integers, Words
from ..encoding.encoded import ROWS_PER_STEP, Encoded, digests, field_bits
from ..encoding.settings import FieldSettings
from ..encoding.swaps import with_names_swapped
from ..exchange.source import Source
from ..exchange.tokens import places_in
from ..fields.kinds import Kind
from ..fields.meanings import HOME, ORDINALS, Meaning
from ..search.plan import scramble

# These change in a life and are shared in a household, so they do not say whose a record is.
PASSING = (*HOME, Meaning.LAST_NAME, Meaning.REGION, Meaning.COUNTRY, Meaning.PHONE, Meaning.EMAIL)
# Strangers seldom share these, so they decide where the personal fields are even.
TIES = (Meaning.LAST_NAME, Meaning.ADDRESS, Meaning.PHONE, Meaning.EMAIL)
# Of the bits that two filters could share beyond chance. Strangers share much of a date or a number.
LEAST_ALIKE = {Kind.NAME: 0.4, Kind.TEXT: 0.5, Kind.CODE: 0.6, Kind.DATE: 0.7, Kind.CATEGORY: 0.9}
# A household shares about half of a whole-record filter, and twins three quarters.
LEAST_ALIKE_BY_ID, LEAST_ALIKE_BY_ROW = 0.65, 0.85
# Of the rows that continue. A few are chance: someone's row is withdrawn, and they come again.
LEAST_SHARE_REKEYED = 0.02


@dataclass(frozen=True, eq=False)
class Continuation:
    """`rows` has each record's row in the last file, or -1. The others list records of the new file."""

    rows: Integers
    rekeyed: Integers  # Known by their filters alone, if so many are that the keys did not last.
    reused: Integers  # With the key of an earlier record that is someone else's.
    shares_keys: bool


def continue_records(
    old: tuple[Source, Encoded], owners: Words, new: tuple[Source, Encoded], check: Callable[[], None]
) -> Continuation:
    """`owners` has the person of each old record.

    Another person's filters count for more than an equal key, or a twin who moves up a row would get the
    other's ID.
    """
    (old_source, before), (source, now) = old, new
    same_key = places_in(record_keys(old_source), record_keys(source))
    was, content = (filter_digests(own, check)[: len(own)] for own in (before, now))
    rows = np.where((same_key >= 0) & (was[same_key] == content), same_key, -1)
    is_key_own = bool(source.id_column or source.encoding_id)

    def free() -> Bools:
        return np.asarray(np.bincount(rows[rows >= 0], minlength=len(before)) == 0)

    def follow_keys(records: Integers, is_evidence: bool) -> Integers:
        """Returns those that are no correction of the record with their key."""
        records = records[(same_key[records] >= 0) & free()[same_key[records]]]
        for start in range(0, len(records), ROWS_PER_STEP):
            check()
            step = records[start : start + ROWS_PER_STEP]
            step = step[
                are_alike(before.filters[same_key[step]], now.filters[step], now.settings, is_evidence)
            ]
            rows[step] = same_key[step]
        return records[rows[records] < 0]

    waiting, left = np.flatnonzero(rows < 0), np.flatnonzero(free())
    left = left[_tells_whose(before, was, owners, left)] if len(waiting) else left
    found = places_in(_numbered(was[left]), _numbered(content[waiting]))
    moved, origins = waiting[found >= 0], left[found[found >= 0]]
    # Whoever has a row under its old key may simply have equal rows.
    rekeyed = moved[places_in(owners[rows[rows >= 0]], owners[origins]) < 0]
    rows[moved] = origins
    do_keys_last = len(rekeyed) <= LEAST_SHARE_REKEYED * int(np.count_nonzero(rows >= 0))
    if do_keys_last and is_key_own:
        # A correction may equal another row of the same person, and a new row may equal the uncorrected one.
        is_displaced = (same_key[moved] >= 0) & (owners[same_key[moved]] != owners[origins])
        rows[moved[~is_displaced]] = -1
    unlike = follow_keys(np.flatnonzero(rows < 0), is_key_own and do_keys_last)
    is_left = (rows[moved] < 0) & free()[origins]
    rows[moved[is_left]] = origins[is_left]
    reused = unlike[(rows[unlike] < 0) & (is_key_own and do_keys_last)]
    return Continuation(rows, rekeyed[:0] if do_keys_last else rekeyed, reused, bool((same_key >= 0).any()))


def are_alike(one: Words, other: Words, settings: FieldSettings, is_key_own: bool) -> Bools:
    """Whether each record could be a correction of the other, whose names may have been swapped.

    A lasting ID is evidence too, so it decides where the fields are even. A row number is none.
    """
    straight, crosswise = (
        _are_alike(one, own, settings, is_key_own) for own in (other, with_names_swapped(other, settings))
    )
    return straight | crosswise


def _are_alike(one: Words, other: Words, settings: FieldSettings, is_key_own: bool) -> Bools:
    filters = settings.filters
    a, b, both = (field_bits(own, settings) for own in (one, other, one & other))
    by_chance = a * b / [each.bits for each in filters]
    alone = LEAST_ALIKE_BY_ID if is_key_own else LEAST_ALIKE_BY_ROW
    least = [LEAST_ALIKE[each.kind] if len(filters) > 1 else alone for each in filters]
    is_filled = (a > 0) & (b > 0)
    agrees = is_filled & (both - by_chance >= least * ((a + b) / 2 - by_chance))
    differs = is_filled & ~agrees
    is_telling = np.array([each.kind is not Kind.CATEGORY for each in filters])
    is_personal = np.array([each.meaning not in PASSING for each in filters])
    is_ordinal = np.array([each.meaning in ORDINALS for each in filters])
    same = (agrees & is_telling & is_personal).sum(axis=1)
    lead = same - (differs & is_personal).sum(axis=1) - (differs & is_ordinal).sum(axis=1)
    if not is_key_own:
        return np.asarray((lead > 0) & (same + ~differs.any(axis=1) > 1))
    is_tied = (agrees & [each.meaning in TIES for each in filters]).any(axis=1)
    is_one_slip = (differs.sum(axis=1) <= 1) & (agrees & is_telling).any(axis=1)
    return np.asarray((lead + is_tied > 0) | is_one_slip)


def record_keys(source: Source) -> Words:
    """A word for each record's token, ID or row number."""
    if source.tokens is not None:
        return source.tokens
    texts = source.ids.values
    starts, lengths = texts.offsets[:-1], np.diff(texts.offsets)
    keys, longer = scramble(lengths.astype(np.uint64)), np.arange(len(texts))
    for place in range(int(lengths.max(initial=0))):
        longer = longer[lengths[longer] > place]
        keys[longer] = scramble(keys[longer] + texts.data[starts[longer] + place])
    return keys[source.ids.codes]


def filter_digests(encoded: Encoded, check: Callable[[], None]) -> Words:
    found = np.empty(len(encoded.filters), np.uint64)
    for start in range(0, len(found), ROWS_PER_STEP):
        check()
        found[start : start + ROWS_PER_STEP] = digests(encoded.filters[start : start + ROWS_PER_STEP])
    return found


def content_digest(encoded: Encoded, check: Callable[[], None]) -> int:
    """Equal for files with the same people and filters, in whatever order and under whatever keys."""
    sums = np.zeros(encoded.person_count, np.uint64)
    np.add.at(sums, encoded.owners, scramble(filter_digests(encoded, check) + np.uint64(1)))
    return int(scramble(sums).sum())


def _tells_whose(encoded: Encoded, content: Words, owners: Words, rows: Integers) -> Bools:
    """Filters that two people share, or that are mostly blank, could be anybody's."""
    order = np.argsort(content)
    is_shared = (np.diff(content[order]) == 0) & (np.diff(owners[order]) != 0)
    bits = np.concatenate(
        [
            np.bitwise_count(encoded.filters[start : start + ROWS_PER_STEP]).sum(axis=1)
            for start in range(0, len(encoded), ROWS_PER_STEP)
        ]
    )
    is_full = bits[rows] > np.median(bits) / 3
    return np.asarray(is_full & (places_in(content[order[1:][is_shared]], content[rows]) < 0))


def _numbered(words: Words) -> Words:
    """Tells equal words apart by how many came before, so that they pair off one to one."""
    order = np.argsort(words, kind="stable")
    ranks = np.empty(len(words), np.uint64)
    ranks[order] = np.arange(len(words)) - np.searchsorted(words[order], words[order])
    return words + scramble(ranks)

"""A table's column choices, which its next file reuses."""

from collections.abc import Sequence
from dataclasses import replace

from ...stored import recast
from ..exchange.formats import index_v1 as stored
from ..exchange.formats import v2
from ..fields.mapping import FieldSource, Mapping
from ..fields.profile import Profile


def columns_of(mapping: Mapping, side: int, headings: tuple[str, ...], has_header: bool) -> stored.Columns:
    sources = (field.sources[side] for field in mapping.fields)
    fields = tuple(
        recast(replace(own, blanks=tuple(dict.fromkeys(own.blanks))), v2.Source) for own in sources
    )
    return stored.Columns(headings, has_header, mapping.person_column(side), fields)


def with_earlier_columns(
    guessed: Mapping,
    side: int,
    name: str,
    profiles: Sequence[Profile],
    earlier: stored.Columns,
    is_same: bool,
) -> Mapping:
    """What was chosen for a source's last file holds where the columns are still there.

    `is_same` says that this is that very file.
    """
    present = {profile.name: profile for profile in profiles}
    chosen = [recast(own, FieldSource) for own in earlier.fields]
    fields, notes = [], list(guessed.notes)
    for field, before in zip(guessed.fields, chosen, strict=True):
        source = field.sources[side]
        if before.columns and present.keys() >= set(before.all_columns):
            source = before if is_same else _refreshed(before, source, present[before.columns[0]])
        elif not before.columns and set(source.columns) <= set(earlier.headings):
            source = before  # These columns were passed over last time.
        elif before.columns and not source.columns:
            notes.append(f"{name} no longer has the column that supplied the field “{field.name}”. Check it.")
        fields.append(field.with_source(side, source))
    people = list(guessed.person_columns or [""] * len(fields[0].sources))
    if earlier.person_column in present or (not earlier.person_column and people[side] in earlier.headings):
        people[side] = earlier.person_column
    mapping = replace(guessed, fields=tuple(fields), notes=tuple(notes), person_columns=tuple(people))
    return replace(mapping, left_out=mapping.still_unused(guessed.left_out))


def _refreshed(before: FieldSource, guessed: FieldSource, profile: Profile) -> FieldSource:
    """A later file may write its dates otherwise, and have further placeholders and codes."""
    is_outdated = (
        len(before.columns) == 1 and profile.date_orders and before.date_order not in profile.date_orders
    )
    source = replace(before, date_order=None) if is_outdated else before
    if guessed.columns != before.columns:
        return source
    return replace(
        source,
        date_order=source.date_order or guessed.date_order,
        blanks=tuple(dict.fromkeys(before.blanks + guessed.blanks)),
        recodes=tuple((dict(guessed.recodes) | dict(before.recodes)).items()),
        year=guessed.year or before.year,
    )

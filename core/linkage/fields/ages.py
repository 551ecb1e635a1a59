"""Finding out when a file's ages were taken, so that they give years of birth."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...tables.table import Table
from .mapping import FieldSource, Mapping, Part
from .meanings import Meaning
from .namesakes import namesake_values
from .profile import Profile

LEAST_NAMESAKES = 5


def settle_ages(mapping: Mapping, tables: Sequence[Table], profiles: Sequence[Sequence[Profile]]) -> Mapping:
    """An age is as at a date in its own row, or in one year. Namesakes in another file show which."""
    fields, notes = list(mapping.fields), list(mapping.notes)
    for index, field in enumerate(mapping.fields):
        for side, source in enumerate(field.sources):
            if source.part is not Part.AGE:
                continue
            dated = [
                replace(source, columns=(*source.columns, p.name), date_order=p.date_orders[0], year=None)
                for p in profiles[side]
                if p.meaning is Meaning.DATE
            ]
            chosen = [*dated, source][0]
            # Real years tell more than other ages do, and a long file has more namesakes.
            others = [other for other, own in enumerate(field.sources) if other != side and own.columns]
            if others:
                other = max(others, key=lambda s: (field.sources[s].part is not Part.AGE, len(tables[s])))
                pair = sorted((side, other))
                both = [tables[each] for each in pair]
                chosen = (
                    _best_fit(mapping.of_sides(pair), index, pair.index(side), [*dated, source], both)
                    or chosen
                )
            fields[index] = fields[index].with_source(side, chosen)
            when = f"in {chosen.year}" if chosen.year else f"on “{chosen.columns[1]}”"
            notes.append(f"“{source.columns[0]}” is taken as the age {when}, which gives a year of birth.")
    return replace(mapping, fields=tuple(fields), notes=tuple(notes))


def _best_fit(
    mapping: Mapping, index: int, side: int, options: Sequence[FieldSource], tables: Sequence[Table]
) -> FieldSource | None:
    fits: dict[FieldSource, int] = {}
    for option in options:
        pairs = namesake_values(mapping, mapping.fields[index].with_source(side, option), tables)
        years = ((pair[1 - side][:4], pair[side]) for pair in pairs)
        errors = Counter(int(real) - int(told) for real, told in years if (real + told).isdecimal())
        # Someone whose birthday is still to come was born a year earlier.
        for shift in errors if option.year else [0]:
            shifted = replace(option, year=option.year + shift) if option.year else option
            fits[shifted] = errors[shift] + errors[shift - 1]
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] >= LEAST_NAMESAKES else None

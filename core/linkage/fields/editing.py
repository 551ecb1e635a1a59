"""Changing a mapping by hand, while its list of columns left out stays true."""

from collections.abc import Sequence

from .candidates import DATE_PARTS, Candidate, unused_name
from .headings import Meaning, words_of
from .kinds import Kind
from .mapping import NAME_KEY, FieldMapping, LeftOut, Mapping, Part, Source
from .pairing import heading_likeness
from .profile import Profile


def with_field(mapping: Mapping, index: int, field: FieldMapping | None) -> Mapping:
    """Replace field `index`, or remove it. An index past the end adds the field."""
    fields = (*mapping.fields[:index], *([field] if field else []), *mapping.fields[index + 1 :])
    before, after = _columns_used(mapping.fields), _columns_used(fields)
    left_out = [column for column in mapping.left_out if (column.side, column.column) not in after]
    left_out += [LeftOut(side, name, "you took it out") for side, name in before if (side, name) not in after]
    dropped = [f"“{name}”" for side, name in before if (side, name) not in after]
    notes = tuple(note for note in mapping.notes if not any(name in note for name in dropped))
    return Mapping(fields, tuple(sorted(left_out, key=lambda column: column.side)), notes)


def new_field(mapping: Mapping, profiles: Sequence[Sequence[Profile]], side: int, name: str) -> FieldMapping:
    """A field of one column, with the other file's unused column of a like heading if there is one."""
    profile = next(profile for profile in profiles[side] if profile.name == name)
    sources = [Source()] * len(profiles)
    sources[side] = source_of([profile], profile.kind)
    if len(profiles) == 2:
        unused = {column.column for column in mapping.left_out if column.side != side}
        scores = {
            other: heading_likeness(profile.heading, profile.meaning, Candidate.of(other))
            for other in profiles[1 - side]
            if other.name in unused
        }
        if any(scores.values()):
            sources[1 - side] = source_of([max(scores, key=scores.__getitem__)], profile.kind)
    keys = [field.key for field in mapping.fields]
    label = profile.meaning.value if profile.meaning else " ".join(words_of(name))
    key = next(key for copy in range(1, len(keys) + 2) if (key := f"{label} {copy}") not in keys)
    if profile.meaning in (Meaning.FIRST_NAME, Meaning.LAST_NAME) and keys.count(NAME_KEY) < 2:
        key = NAME_KEY
    return FieldMapping(
        unused_name(name, [field.name for field in mapping.fields]), profile.kind, key, tuple(sources)
    )


def source_of(profiles: Sequence[Profile], kind: Kind, part: Part = Part.WHOLE) -> Source:
    """These columns as one source, with the date order and the blanks that their values suggest."""
    if not profiles:
        return Source()
    if kind is Kind.DATE and all(profile.meaning in DATE_PARTS for profile in profiles):
        profiles = [profile for meaning in DATE_PARTS for profile in profiles if profile.meaning is meaning]
    return Candidate(tuple(profiles), None, kind, part).source()


def _columns_used(fields: Sequence[FieldMapping]) -> dict[tuple[int, str], None]:
    return dict.fromkeys(
        (side, name)
        for field in fields
        for side, source in enumerate(field.sources)
        for name in source.columns
    )

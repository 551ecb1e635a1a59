"""Mapping one's own columns onto the fields that a partner has chosen."""

from collections.abc import Sequence
from dataclasses import replace

from ..fields.candidates import Candidate, combine, gather, own_name_parts, with_meaning, with_notes
from ..fields.headings import Meaning, read_heading, words_of
from ..fields.kinds import Kind
from ..fields.mapping import FieldMapping, LeftOut, Mapping, Part, Source
from ..fields.pairing import SAME_HEADING, SAME_MEANING, heading_likeness
from ..fields.profile import Profile
from .scheme import Field, Scheme

_MEANINGS = {meaning.value: meaning for meaning in Meaning}


def map_onto(scheme: Scheme, profiles: Sequence[Profile], id_column: str) -> Mapping:
    """The settings hold no values, so only the fields' names and kinds are there to go by."""
    wanted = {field: _meaning(field) for field in scheme.fields}
    candidates, left_out = gather(profiles, id_column, 0)
    # The partner may have chosen a column that would otherwise be left out.
    names = [words_of(field.name) for field in scheme.fields]
    unfit = {column.column for column in left_out}
    candidates += [
        Candidate.of(p) for p in profiles if p.name in unfit and p.heading and words_of(p.heading) in names
    ]
    _reshape(candidates, list(wanted.values()))

    scored = [
        (score, -i, -j)
        for i, (field, meaning) in enumerate(wanted.items())
        for j, candidate in enumerate(candidates)
        if (score := _score(field, meaning, candidate))
    ]
    chosen: dict[Field, Candidate] = {}
    notes = []
    for score, i, j in sorted(scored, reverse=True):
        field, candidate = scheme.fields[-i], candidates[-j]
        if field not in chosen and candidate not in chosen.values():
            chosen[field] = candidate
            # Any date fits a field of dates, but that of a visit is no date of birth.
            is_some_date = candidate.heading and Meaning.DATE in (wanted[field], candidate.meaning)
            if score < (SAME_HEADING if is_some_date else 1):
                notes.append(f"“{candidate.lead.name}” is a guess for the field “{field.name}”. Check it.")
    fields = tuple(
        FieldMapping(
            f.name, f.kind, f.key, (replace(chosen[f], kind=f.kind).source() if f in chosen else Source(),)
        )
        for f in scheme.fields
    )
    used = {column for field in fields for column in field.sources[0].columns}
    reasons = {column.column: column.reason for column in left_out}
    unused = tuple(
        LeftOut(0, profile.name, reasons.get(profile.name, "the settings have no field like it"))
        for profile in profiles
        if profile.name not in used and profile.name != id_column
    )
    return with_notes(Mapping(fields, unused), [list(chosen.values())], notes)


def _meaning(field: Field) -> Meaning | None:
    """Where the name says little, a guessed field's key records what its maker's values showed."""
    by_name, by_key = read_heading(field.name).meaning, _MEANINGS.get(field.key.rpartition(" ")[0])
    is_vague = by_name in (None, Meaning.NAME) or field.kind is Kind.DATE
    return (by_key or by_name) if is_vague else by_name


def _reshape(candidates: list[Candidate], wanted: Sequence[Meaning | None]) -> None:
    """Join or split columns where the partner's fields are cut differently."""
    full_names = with_meaning(candidates, Meaning.FULL_NAME, Meaning.NAME)
    name_parts = own_name_parts(candidates, with_middle=False)
    wants_parts = Meaning.FIRST_NAME in wanted or Meaning.LAST_NAME in wanted
    if not wants_parts and not full_names and len(name_parts) == 2:
        if Meaning.FULL_NAME in wanted or Meaning.NAME in wanted:
            combine(candidates, name_parts, Meaning.FULL_NAME, Kind.NAME)
    elif wants_parts and full_names and not name_parts:
        candidates.append(replace(full_names[0], meaning=Meaning.FIRST_NAME, part=Part.GIVEN))
        candidates.append(replace(full_names[0], meaning=Meaning.LAST_NAME, part=Part.FAMILY))

    dates = with_meaning(candidates, Meaning.BIRTH_DATE, Meaning.DATE)
    if Meaning.YEAR in wanted and dates and not with_meaning(candidates, Meaning.YEAR):
        candidates.append(replace(dates[0], meaning=Meaning.YEAR, part=Part.YEAR))

    streets, numbers = (
        with_meaning(candidates, Meaning.ADDRESS),
        with_meaning(candidates, Meaning.HOUSE_NUMBER),
    )
    if streets and numbers and Meaning.ADDRESS in wanted and Meaning.HOUSE_NUMBER not in wanted:
        combine(candidates, [numbers[0], streets[0]], Meaning.ADDRESS, Kind.TEXT)
    elif streets and not numbers and Meaning.HOUSE_NUMBER in wanted:
        candidates[candidates.index(streets[0])] = replace(streets[0], part=Part.STREET)
        candidates.append(replace(streets[0], meaning=Meaning.HOUSE_NUMBER, kind=Kind.CODE, part=Part.NUMBER))


def _score(field: Field, meaning: Meaning | None, candidate: Candidate) -> float:
    if by_heading := heading_likeness(field.name, meaning, candidate):
        return by_heading if by_heading >= SAME_MEANING or field.kind is candidate.kind else 0
    is_unexplained = not candidate.lead.heading and candidate.meaning is None
    if not is_unexplained or field.kind is not candidate.kind:
        return 0
    return 0.2 if field.name == candidate.lead.name else 0.1

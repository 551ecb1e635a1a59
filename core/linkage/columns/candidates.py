"""The columns of one file that could serve as fields, and the naming of the fields made from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...tables.problems import listed
from ..scheme import MAX_FIELDS, Kind
from .headings import Meaning, read_heading, words_of
from .mapping import NAME_KEY, DateOrder, FieldMapping, LeftOut, Mapping, Part, Source
from .nature import PERSON_NAMES
from .profile import Profile

LEAST_ROWS_TO_JUDGE = 20
DATE_PARTS = (Meaning.YEAR, Meaning.MONTH, Meaning.DAY)
_BIRTH_WORDS = ("birth", "dob", "born", "geburt", "geboorte", "naissance", "nacimiento")
_ORDER = {meaning: place for place, meaning in enumerate(Meaning)}


@dataclass(frozen=True, eq=False)
class Candidate:
    """One column, a part of one, or several taken together."""

    profiles: tuple[Profile, ...]
    meaning: Meaning | None
    kind: Kind
    part: Part = Part.WHOLE

    @classmethod
    def of(cls, profile: Profile) -> "Candidate":
        return cls((profile,), profile.meaning, profile.kind)

    @property
    def lead(self) -> Profile:
        return self.profiles[0]

    @property
    def heading(self) -> str:
        """Empty unless this is one whole column with a heading."""
        return self.lead.heading if len(self.profiles) == 1 and self.part is Part.WHOLE else ""

    @property
    def qualifier(self) -> str:
        return " ".join(read_heading(self.heading).rest) if self.meaning else ""

    @property
    def looks_like_id(self) -> bool:
        """A code of its own in every row, and no heading that says what it is."""
        is_telling = self.lead.is_unique and self.lead.rows >= LEAST_ROWS_TO_JUDGE
        return self.meaning is None and self.kind is Kind.CODE and is_telling

    def source(self) -> Source:
        orders = self.lead.date_orders if len(self.profiles) == 1 else (DateOrder.YMD,)
        is_dated = self.kind is Kind.DATE and len(orders) == 1
        blanks = dict.fromkeys(blank for profile in self.profiles for blank in profile.blanks)
        return Source(
            tuple(profile.name for profile in self.profiles),
            self.part,
            orders[0] if is_dated else None,
            tuple(blanks),
        )


def gather(profiles: Sequence[Profile], id_column: str, side: int) -> tuple[list[Candidate], list[LeftOut]]:
    """A file's candidates, with day, month and year as one date, and the columns that cannot be fields."""
    reasons = {profile.name: _why_unfit(profile) for profile in profiles if profile.name != id_column}
    candidates = [Candidate.of(p) for p in profiles if p.name in reasons and not reasons[p.name]]
    by_part = [[candidate for candidate in candidates if candidate.meaning is part] for part in DATE_PARTS]
    for year in by_part[0] if all(by_part) else ():
        # With several dates in parts, each year takes the month and day named most like it, or nearest.
        parts = [year] + [
            min(
                free,
                key=lambda c: (
                    c.qualifier != year.qualifier,
                    abs(profiles.index(c.lead) - profiles.index(year.lead)),
                ),
            )
            for others in by_part[1:]
            if (free := [candidate for candidate in others if candidate in candidates])
        ]
        if len(parts) == len(DATE_PARTS):
            heading = "".join(words_of(year.heading))
            is_birth = heading in ("by", "yob", "byear") or any(word in heading for word in _BIRTH_WORDS)
            meaning = Meaning.BIRTH_DATE if is_birth else Meaning.DATE
            combine(candidates, parts, meaning, Kind.DATE)
    return candidates, [LeftOut(side, name, reason) for name, reason in reasons.items() if reason]


def _why_unfit(profile: Profile) -> str:
    if not profile.filled:
        return "it is empty"
    if profile.meaning is Meaning.ID or (profile.is_counter and profile.meaning is None):
        return "it looks like an ID or a row number, which says nothing about who a record is"
    if profile.meaning is Meaning.BOOKKEEPING:
        return "it describes the record's keeping, not its subject"
    if (
        profile.distinct == 1
        and profile.filled == profile.rows >= LEAST_ROWS_TO_JUDGE
        and profile.meaning is None
    ):
        return "every row has the same value"
    return ""


def combine(
    candidates: list[Candidate], parts: Sequence[Candidate], meaning: Meaning, kind: Kind
) -> Candidate:
    """Put one candidate in the place of `parts`."""
    whole = Candidate(tuple(profile for part in parts for profile in part.profiles), meaning, kind)
    candidates[candidates.index(parts[0])] = whole
    candidates[:] = [candidate for candidate in candidates if candidate not in parts]
    return whole


def with_meaning(candidates: Sequence[Candidate], *meanings: Meaning) -> list[Candidate]:
    """In the order of `meanings`, and then of the columns."""
    return [candidate for meaning in meanings for candidate in candidates if candidate.meaning is meaning]


def own_name_parts(candidates: Sequence[Candidate], with_middle: bool) -> list[Candidate]:
    """The columns that make up the subject's name, as against a mother's or a doctor's."""
    meanings = (Meaning.FIRST_NAME, *[Meaning.MIDDLE_NAME] * with_middle, Meaning.LAST_NAME)
    found = [with_meaning(candidates, meaning) for meaning in meanings]
    return [min(options, key=lambda option: len(option.qualifier)) for options in found if options]


def make_mapping(
    groups: Sequence[Sequence[Candidate]], left_out: Sequence[LeftOut], notes: Sequence[str]
) -> Mapping:
    """One field for each group, which has a candidate from each file."""

    def meaning_of(group: Sequence[Candidate]) -> Meaning | None:
        return min((c.meaning for c in group if c.meaning), key=_ORDER.__getitem__, default=None)

    def rank(group: Sequence[Candidate]) -> tuple[int, int, list[str]]:
        meaning = meaning_of(group)
        place = _ORDER[meaning] if meaning else len(_ORDER)
        return place, len(group[0].qualifier), words_of(group[0].lead.name)

    ranked = sorted(groups, key=rank)
    fields: list[FieldMapping] = []
    uses: Counter[str] = Counter()
    for group in ranked[:MAX_FIELDS]:
        meaning = meaning_of(group)
        headings = [
            candidate.heading for candidate in group if candidate.heading and candidate.meaning is meaning
        ]
        is_combined = any(len(candidate.profiles) > 1 for candidate in group)
        name = headings[0] if headings else meaning.value if meaning else group[0].lead.name
        if meaning in PERSON_NAMES and read_heading(name).meaning is not meaning and not is_combined:
            name = meaning.value  # A partner could not tell from "Name" that it is the surname.
        label = meaning.value if meaning else " ".join(words_of(name))
        uses[label] += 1
        is_swappable = meaning in (Meaning.FIRST_NAME, Meaning.LAST_NAME) and uses[label] == 1
        key = NAME_KEY if is_swappable else f"{label} {uses[label]}"
        sources = tuple(candidate.source() for candidate in group)
        fields.append(FieldMapping(unused_name(name, [f.name for f in fields]), _kind(group), key, sources))
    surplus = [
        LeftOut(side, profile.name, f"no more than {MAX_FIELDS} fields can be used")
        for group in ranked[MAX_FIELDS:]
        for side, candidate in enumerate(group)
        for profile in candidate.profiles
    ]
    return with_notes(Mapping(tuple(fields), (*left_out, *surplus)), ranked[:MAX_FIELDS], notes)


def with_notes(mapping: Mapping, groups: Sequence[Sequence[Candidate]], notes: Sequence[str]) -> Mapping:
    """Add what should be said of the columns in use."""
    used = [candidate for group in groups for candidate in group]
    said = list(notes)
    identifiers = (c for c in used if c.meaning is Meaning.IDENTIFIER or c.looks_like_id)
    if names := list(dict.fromkeys(f"“{candidate.lead.name}”" for candidate in identifiers)):
        said.append(
            f"Used as an identifier that both files share: {listed(names)}. "
            "Leave it out if each file has its own numbering."
        )
    said += [
        f"“{profile.name}” has numbers such as 1.23E+11, whose last digits a spreadsheet has dropped. "
        "Export the column as text if you can."
        for candidate in used
        for profile in candidate.profiles
        if profile.is_rounded
    ]
    return replace(mapping, notes=tuple(dict.fromkeys(said)))


def unused_name(name: str, taken: Sequence[str]) -> str:
    options = (name if copy == 1 else f"{name} {copy}" for copy in range(1, len(taken) + 2))
    return next(option for option in options if option not in taken)


def _kind(group: Sequence[Candidate]) -> Kind:
    """Where the files disagree, a known meaning decides, and then the kind that forgives most."""
    kinds = {c.kind for c in group if c.meaning} or {candidate.kind for candidate in group}
    return next(kind for kind in (Kind.DATE, Kind.TEXT, Kind.NAME, Kind.CODE, Kind.CATEGORY) if kind in kinds)

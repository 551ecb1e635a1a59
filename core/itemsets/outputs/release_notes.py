"""What either kind of export tells the steward about itself."""

from typing import NamedTuple


class ReleaseNotes(NamedTuple):
    """What the steward should know about the file before sharing it. Each is empty if all is well."""

    columns: str
    ids: str = ""
    unmended: str = ""
    unmendable: str = ""
    returns: str = ""
    telling_columns: tuple[str, ...] = ()  # Leaving them out answers `unmendable`.
    totals_reveal: bool = False
    names_remain: bool = False

    @property
    def texts(self) -> list[str]:
        return [one for one in self if isinstance(one, str)]

    @property
    def show_removals(self) -> bool:
        return bool(self.unmended or self.unmendable or self.returns)

"""The one kind of error that is shown to people as it stands."""


class VeilmatchError(Exception):
    """A problem the user can act on. The message names the cause and the remedy, never a personal value."""

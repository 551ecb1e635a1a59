"""Between the latest stored structs and the live classes, where the two differ in shape."""

from ....stored import reshape
from ...encoding.encodings import ENCODING_NAMED
from ...encoding.settings import Encoding, FieldSettings
from . import v2


def stored_settings(live: FieldSettings) -> v2.Settings:
    return reshape(live, v2.Settings, "encoding", style=live.encoding.name, noise=live.encoding.noise)


def live_settings(stored: v2.Settings) -> FieldSettings:
    return reshape(stored, FieldSettings, "style", "noise", encoding=live_encoding(stored))


def live_encoding(stored: v2.Settings | v2.Project) -> Encoding:
    return ENCODING_NAMED[stored.style](stored.noise)

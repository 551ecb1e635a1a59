"""The user's saved clusters. Their passwords are in the system's keyring, which may stop to ask for a key."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs

from ...core.stored import Format, recast, write_stored
from .formats import ClustersV1, ClustersV2, read_live
from .profile import Capacity, Profile

PROFILES = Format("clusters", 2, "Delete it from Veilmatch's settings folder, and add your clusters again.")
KEYRING_SERVICE = "Veilmatch cluster"
NO_KEYRING = (
    "This computer has no keyring that Veilmatch can use, so you will be asked for the password each time."
)


@dataclass(frozen=True)
class _Saved:
    profiles: tuple[Profile, ...]


def home_folder() -> Path:
    return platformdirs.user_config_path("Veilmatch", appauthor=False)


def saved_profiles() -> tuple[Profile, ...]:
    return read_live(_path(), PROFILES, _Saved, ClustersV1, ClustersV2).profiles if _path().exists() else ()


def replace_profile(old: Profile | None, new: Profile | None, password: str = "") -> bool:
    """Add, change or remove a profile. Returns whether the new one's password is now in the keyring."""
    import keyring.errors

    others = [each for each in saved_profiles() if each.name not in (old and old.name, new and new.name)]
    _write([*others, new] if new else others)
    if old and old.needs_password and _account(old) not in map(_account, others):
        with suppress(keyring.errors.KeyringError):
            keyring.delete_password(KEYRING_SERVICE, _account(old))
    if new and password:
        with suppress(keyring.errors.KeyringError):
            keyring.set_password(KEYRING_SERVICE, _account(new), password)
            return True
    return False


def keep_measured(tested: Profile, measured: Capacity) -> None:
    """Keep what a test of a saved profile found. Consent may have been given for that test alone."""

    def is_tested(each: Profile) -> bool:
        return tested == replace(
            each, allow_plain_http=tested.allow_plain_http, allow_statements=tested.allow_statements
        )

    if any(map(is_tested, profiles := saved_profiles())):
        _write([replace(each, measured=measured) if is_tested(each) else each for each in profiles])


def stored_password(profile: Profile) -> str | None:
    import keyring.errors

    with suppress(keyring.errors.KeyringError):
        return keyring.get_password(KEYRING_SERVICE, _account(profile))
    return None


def _write(profiles: list[Profile]) -> None:
    ordered = tuple(sorted(profiles, key=lambda each: each.name.casefold()))
    write_stored(_path(), PROFILES, recast(_Saved(ordered), ClustersV2))


def _account(profile: Profile) -> str:
    # Tied to the address, so that a password is never looked up for another server.
    return f"{profile.user or profile.authentication} at {profile.url}"


def _path() -> Path:
    return home_folder() / "clusters.vmclusters"

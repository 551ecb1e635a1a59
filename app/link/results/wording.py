"""How the Results page words chances and values."""

from ....core.linkage.fields.kinds import Kind


def chance(probability: float) -> str:
    """An estimate never reads as certain."""
    if probability > 0.99:
        return "over 99%"
    return "under 1%" if probability < 0.01 else f"{probability:.0%}"


def shown(value: str, kind: Kind) -> str:
    if kind is Kind.DATE and len(value) in (6, 8) and not value.strip("0123456789x"):
        return "-".join(filter(None, (value[:4], value[4:6], value[6:]))).replace("x", "?")
    return value

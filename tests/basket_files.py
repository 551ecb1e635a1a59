from random import Random

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.read import inspect_baskets


def read_baskets(path, options=None):
    inspection = inspect_baskets(path, options)
    if inspection.file is None:
        raise VeilmatchError(inspection.problem)
    return inspection.file


def dipping_baskets():
    """Cake and coffee are so common that pushing the pair under 5% leaves a gap."""
    chance = Random(0)
    special = [["cake", "coffee"]] * 60 + [["cake"], ["coffee"]] * 60 + [[]] * 120
    return [items + chance.sample("abcdefgh", 1) for items in special]

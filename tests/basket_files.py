from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.read import inspect_baskets


def read_baskets(path, options=None):
    inspection = inspect_baskets(path, options)
    if inspection.file is None:
        raise VeilmatchError(inspection.problem)
    return inspection.file

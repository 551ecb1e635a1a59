"""Asking before a great many baskets are added."""

from ...core.itemsets.hiding.interface import added_share
from ...core.itemsets.outputs.summary import LARGE_ADDITION
from ..shell.prompts import Prompts
from .model import HideModel

GO_AHEAD = "Go ahead"


def may_add(added: int, model: HideModel, prompts: Prompts, advice: str) -> bool:
    """Asks only beyond a quarter of the original, and not again for as many or fewer."""
    if model.needs_approval(added):
        question = f"Add {added_share(added, len(model.baskets))}?"
        if prompts.ask(question, f"{LARGE_ADDITION} {advice}", [GO_AHEAD]) is None:
            return False
        model.approved_rows = added
    return True

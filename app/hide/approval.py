"""Asking before a step that the steward might regret."""

from collections.abc import Callable, Mapping, Sequence

from ...core.itemsets.hiding.interface import added_share
from ...core.itemsets.outputs.judgement import Judgement
from ...core.itemsets.outputs.summary import LARGE_ADDITION
from ..shell.prompts import Prompts
from .model import HideModel

GO_AHEAD, EXPORT_ANYWAY, DISCARD = "Go ahead", "Export anyway", "Discard it"


def may_add(added: int, model: HideModel, prompts: Prompts, advice: str) -> bool:
    """Asks only beyond a quarter of the original, and not again for as many or fewer."""
    if model.needs_approval(added):
        question = f"Add {added_share(added, len(model.baskets))}?"
        if prompts.ask(question, f"{LARGE_ADDITION} {advice}", [GO_AHEAD]) is None:
            return False
        model.approved_rows = added
    return True


def may_export(
    judgement: Judgement,
    prompts: Prompts,
    warnings: Sequence[str],
    remedies: Mapping[str, Callable[[], object]],
) -> bool:
    """The remedies are offered first. After one, the steward sees the new grade before exporting."""
    said = [judgement.headline, *warnings, *(each.warning for each in judgement.concerns)]
    choices, detail = [*remedies, EXPORT_ANYWAY], "\n\n".join(filter(None, said))
    answer = prompts.ask("Export a result that is not fit to share?", detail, choices)
    if answer and answer in remedies:
        remedies[answer]()
    return answer == EXPORT_ANYWAY


def may_read_again(model: HideModel, prompts: Prompts) -> bool:
    detail = "It answers the baskets as they are read now, so you would have to hide again."
    return (
        not model.has_results or prompts.ask("Discard the result of hiding?", detail, [DISCARD]) is not None
    )

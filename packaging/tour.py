"""Walk the Link records tab in every role, pausing at each page, for screenshots and smoke tests."""

import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from veilmatch import resources
from veilmatch.app.link.model import Role
from veilmatch.app.link.tab import LinkTab


def settle(tab) -> None:
    """Let the window work until every job has answered and the page is laid out."""
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.2:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.005)
        if not tab.context.jobs.is_idle:
            quiet_since = time.monotonic()


def press_next_until(tab, last: str, prefix: str) -> Iterator[str]:
    """Yield a name for each page from this one to `last`, once it is ready to be looked at."""
    while True:
        settle(tab)
        step = tab.current
        yield f"{prefix}-{step.lower()}"
        if step == last:
            return
        tab.go_on()
        settle(tab)
        if tab.current == step:
            raise RuntimeError(
                f"Next did not leave {step}: {tab.page.messages.text('task') or tab.hint.text()}"
            )


def link_tour(tab: LinkTab, folder: Path) -> Iterator[str]:
    """Play all four roles on the sample. The parties' files are written under `folder`."""

    def begin(role: Role) -> None:
        tab.clear_project()
        tab.restart()
        tab.begin(role)
        tab.go_on()

    def drop(*paths: Path) -> None:
        settle(tab)
        tab.page.drop(paths)

    settle(tab)
    yield "link-start"
    tab.begin_sample()
    yield from press_next_until(tab, "Results", "link")

    parcels = []
    for table, prefix in ((resources.PEOPLE_A, "first"), (resources.PEOPLE_B, "second")):
        begin(Role.CUSTODIAN)
        if parcels:
            drop(parcels[0].secret, parcels[0].settings)
        yield from press_next_until(tab, "Files", prefix)
        drop(table)
        yield from press_next_until(tab, "Send", prefix)
        with patch.object(tab.context.prompts, "choose_folder", return_value=folder):
            tab.go_on()
        settle(tab)
        yield f"{prefix}-send"
        parcels.append(tab.model.parcel)

    begin(Role.UNIT)
    drop(*(parcel.encoded for parcel in parcels))
    yield from press_next_until(tab, "Results", "unit")
    result = _export_result(tab, folder / "for_a.csv")

    begin(Role.RECIPIENT)
    drop(result, parcels[0].id_map)
    yield from press_next_until(tab, "Export", "recipient")


def _export_result(tab: LinkTab, path: Path) -> Path:
    from veilmatch.core.linkage.outputs.exports import Export, Output
    from veilmatch.core.linkage.outputs.linkage import Linkage
    from veilmatch.workers.exporting import ExportRequest, export
    from veilmatch.workers.monitor import Monitor

    model = tab.model
    linkage = Linkage(*model.sources, model.encoded[0].scheme, model.result, model.selection)
    export(ExportRequest(linkage, (Output(Export.RESULT_A, path, False),)), tab.context.pool, Monitor())
    return path

import copy
from functools import cache

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from synthetic import invent_people
from veilmatch.app.link.models.roles import HolderModel
from veilmatch.app.link.tab import LinkTab
from veilmatch.app.shell.main_window import MainWindow
from veilmatch.core.linkage.encoding.encodings import DEFAULT_ENCODING
from veilmatch.core.linkage.options import LinkOptions
from veilmatch.workers.linkage.linking import link, survey
from veilmatch.workers.linkage.preparing import GuessRequest, guess_fields
from veilmatch.workers.linkage.reading import FileChoice, read_files
from veilmatch.workers.pool.monitor import Monitor


@pytest.fixture(scope="session")
def linked(pool, tmp_path_factory):
    """Call it for a model that has been linked for real: by default, of hard files that leave doubts."""
    hard = tmp_path_factory.mktemp("hard")
    invent_people(1500, profile="voters", overlap=0.5, edits=2, upheaval=0.1).write(hard)

    @cache
    def make(folder, encoding, options):
        model, monitor = HolderModel(), Monitor()
        choices = FileChoice(folder / "a.csv"), FileChoice(folder / "b.csv")
        for side, file in enumerate(read_files(choices, pool, monitor)):
            model.set_file(side, file)
        model.secret = bytes(32)
        model.set_mapping(guess_fields(GuessRequest(model.files), pool, monitor))
        model.set_encoding(encoding)
        model.set_inspected(model.encode(pool, monitor))
        model.set_options(options)
        model.survey = survey(model.link_request, pool, monitor)
        model.set_linkage(link(model.link_request, pool, monitor))
        return model

    def model(folder=hard, encoding=DEFAULT_ENCODING, **options):
        return copy.copy(make(folder, encoding, LinkOptions(**options)))

    return model


@pytest.fixture
def show_step(context, qtbot, settle):
    """Call it with a model and a step's name, for the tab in a 1280 × 720 window."""
    windows = []

    def show(model, step):
        tab = LinkTab(context)
        tab.model = model
        tab.restart()
        window = MainWindow(context, [tab])
        windows.append(window)
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        tab.go_to(step)
        settle()
        QApplication.processEvents()
        return tab

    yield show
    settle()
    for window in windows:
        window.hide()
        window.deleteLater()


@pytest.fixture
def pixel():
    """Call it for the place in a plot's viewport that shows x, y."""
    return lambda plot, x, y: plot.view.mapFromScene(plot.item.vb.mapViewToScene(QPointF(x, y)))

"""Starting the desktop application."""

import gc
import signal
import sys

import platformdirs
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from ..workers.itemsets import mining
from ..workers.linkage import linking
from ..workers.pool.monitor import Monitor
from ..workers.pool.processes import WorkerPool
from .shell.context import Context
from .shell.main_window import MainWindow
from .shell.prompts import Prompts
from .shell.settings import Settings
from .shell.theme import apply_theme

NAME = "Veilmatch"
COLLECT_EVERY_MILLISECONDS = 1000
WARM_AFTER_MILLISECONDS = 200
FEW_OBJECTS = 1000
THREAD_TURN_SECONDS = 0.0005  # Drawing waits this long for a job's thread at each of its many calls to Qt.


def build_window(context: Context) -> MainWindow:
    from .hide.tab import HideTab
    from .link.tab import LinkTab

    return MainWindow(context, [LinkTab(context), HideTab(context)])


def main() -> None:
    application = QApplication(sys.argv[:1])
    application.setApplicationName(NAME)
    application.setDesktopFileName(NAME.lower())
    settings = Settings(platformdirs.user_config_path(NAME, appauthor=False))
    log = platformdirs.user_log_path(NAME, appauthor=False) / "veilmatch.log"
    apply_theme(settings.appearance)
    application.styleHints().colorSchemeChanged.connect(lambda: apply_theme(settings.appearance))
    with WorkerPool() as pool:
        context = Context(pool, settings, Prompts(settings), log)
        window = build_window(context)
        window.show()
        sys.excepthook = lambda _kind, error, _stack: context.faults.report(error)
        sys.setswitchinterval(THREAD_TURN_SECONDS)
        _collect_garbage_here(application)
        for request in (signal.SIGINT, signal.SIGTERM):
            signal.signal(request, lambda *_: application.exit())
        QTimer.singleShot(WARM_AFTER_MILLISECONDS, lambda: context.task(window).run(_warm_up, lambda _: None))
        application.exec()
        context.jobs.close()


def _warm_up(pool: WorkerPool, monitor: Monitor) -> None:
    """Workers start and kernels compile while the user is still choosing files."""
    linking.warm_up(pool, monitor)
    mining.warm_up(pool, monitor)


def _collect_garbage_here(application: QApplication) -> None:
    """Python frees cycles in whichever thread is running, but Qt objects must be freed in their own."""
    gc.disable()
    gc.freeze()  # What start-up made is never looked at again, which keeps each collection short.
    timer = QTimer(application, interval=COLLECT_EVERY_MILLISECONDS)
    timer.timeout.connect(lambda: gc.get_count()[0] > FEW_OBJECTS and gc.collect())
    timer.start()

"""The page that runs the linkage, on this computer or a cluster."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ...core.linkage.encoding.encoded import Encoded
from ...core.linkage.outputs.linkage import Linkage
from ...core.linkage.scoring.rules import RULES, Rule, Tuned
from ...core.linkage.tuning.choosing import Tuning
from ...core.linkage.tuning.survey import Survey
from ...workers.cluster.prediction import Prediction, predict
from ...workers.linkage import local_search
from ...workers.linkage.linking import link
from ..shell.context import Context
from ..shell.page import Page
from ..widgets.amounts import compact, duration, share
from ..widgets.basics import STRETCH, Card, Figure, column, evenly, holding, label
from ..widgets.choices import Choices
from .models.linking import LinkingModel
from .phases import Phases

if TYPE_CHECKING:
    from ..cluster.panel import ClusterPanel

HERE, CLUSTER = "here", "cluster"
UNTESTED = "Press Test connection for a prediction of the time on this cluster."


class RunPage(Page):
    def __init__(self, context: Context, model: LinkingModel) -> None:
        super().__init__(
            context,
            "Run the linkage",
            "The links are the same wherever it runs. You can cancel at any moment.",
            "link-records#run",
        )
        self._model = model
        self._predicted: dict[str, float] = {}
        self._tuned: Tuned | None = None
        self.cluster: ClusterPanel | None = None
        cores = f"{context.pool.size} processor cores" if context.pool.size > 1 else "one processor core"
        self.places = Choices(
            "Where to run",
            {
                HERE: ("This computer", f"Uses {cores}. Nothing leaves this machine."),
                CLUSTER: ("A Spark cluster", "Sends the filters, but no secret or ID, through Livy."),
            },
        )
        self.places.chosen.connect(self._choose_place)
        self.figures = [Figure("") for _ in range(4)]
        self.remote_time = Figure("to search on the cluster")
        self.phases = Phases(self.task)
        self.plan, self.remote_plan = label(look="muted"), label(look="muted")
        self._where = column(self.places, gap=10)
        self._settings = holding(self._where)
        figures = evenly(*self.figures, self.remote_time)
        plans = Card("", self.plan, self.remote_plan)
        self.body.addLayout(column(figures, plans, self.phases, self._settings, STRETCH, gap=10))
        self.task.busy_changed.connect(self._settings.setDisabled)

    def enter(self) -> None:
        model = self._model
        compared, time = ("–", "of all pairs compared"), "–"
        self._tuned = Tuned.of(model.survey, model.options) if model.survey else None
        tuning = self._tuned.tuning if self._tuned else model.result and model.result.tuning
        if tuning:
            self.plan.setText(_describe(tuning, RULES[model.options.rule]))
            compared, time = _compared(tuning, model.survey), duration(tuning.predicted_seconds)
            self._predicted = {local_search.PHASE: tuning.predicted_seconds}
        texts = [*_sizes(model.link_request.inputs.encoded), compared, (time, "to search on this computer")]
        for figure, (value, caption) in zip(self.figures, texts, strict=True):
            figure.value.setText(value)
            figure.caption.setText(caption)
        self._draw_prediction()
        done = "This linkage has run with these settings. Next shows its results."
        self.messages.post("done", "success", done if model.result else None, ("Run again", self._run))

    def blocker(self) -> str | None:
        return self.cluster.blocker() if self.cluster and self._is_remote and not self._model.result else None

    def next_text(self) -> str | None:
        return None if self._model.result else "Run"

    def is_worth_waiting_for(self) -> bool:
        return self.task.is_busy

    def proceed(self) -> None:
        if self._model.result:
            self.finished.emit()
        else:
            self._run()

    @property
    def _is_remote(self) -> bool:
        return self.places.value == CLUSTER

    def _choose_place(self) -> None:
        from ..cluster.panel import ClusterPanel

        if self.cluster is None:
            self.cluster = ClusterPanel(self.context)
            self.cluster.changed.connect(self.changed)
            self.cluster.changed.connect(self._draw_prediction)
            self._where.addWidget(self.cluster)
        self.cluster.setVisible(self._is_remote)
        self._draw_prediction()
        self.changed.emit()

    def _draw_prediction(self) -> None:
        figure, text = "–", ""
        if self._is_remote and self._tuned and self.cluster and (profile := self.cluster.profile):
            text = UNTESTED
            if profile.measured:
                prediction = predict(self._tuned, profile.measured, self.cluster.chosen_strategy)
                figure, text = duration(prediction.total), _break_down(prediction, self._tuned.tuning)
        self.remote_time.value.setText(figure)
        self.remote_time.setVisible(self._is_remote)
        self.remote_plan.setText(text)
        self.remote_plan.setVisible(bool(text))

    def _run(self) -> None:
        searcher = None
        if self.cluster and self._is_remote:
            self.messages.post("task", "error", problem := self.cluster.blocker())
            if problem or not (searcher := self.cluster.searcher()):
                return
        self.phases.predicted = {} if searcher else self._predicted
        self.messages.clear("done")
        self.task.start(partial(link, searcher=searcher), self._model.link_request, self._finish)

    def _finish(self, linkage: Linkage) -> None:
        self._model.set_linkage(linkage)
        self.finished.emit()


def _sizes(encoded: Sequence[Encoded]) -> list[tuple[str, str]]:
    if len(encoded) == 2:
        return [
            (f"{own.person_count:,}", f"people in {side}") for side, own in zip("AB", encoded, strict=True)
        ]
    files = "file, searched for duplicates" if len(encoded) == 1 else "files"
    return [(str(len(encoded)), files), (f"{sum(map(len, encoded)):,}", "rows in all")]


def _compared(tuning: Tuning, survey: Survey | None) -> tuple[str, str]:
    """A reopened project has no survey to say how many pairs there are."""
    if not survey:
        return compact(tuning.expected_comparisons), "pairs compared"
    part = min(tuning.expected_comparisons / max(survey.all_pairs, 1), 1)
    return f"{float(f'{100 * part:.2g}'):g}%", "of all pairs compared"


def _break_down(prediction: Prediction, here: Tuning) -> str:
    starting, sending, searching = map(duration, prediction)
    advice = " This computer should be quicker." if here.predicted_seconds < prediction.total else ""
    return (
        f"Going by its last test, the cluster needs about {starting} to start, {sending} for the transfers "
        f"and {searching} to search.{advice}"
    )


def _describe(tuning: Tuning, rule: Rule) -> str:
    search = "Every pair is compared."
    if tuning.k:
        search = (
            f"To save time it skips most other pairs, and still finds at least {share(tuning.recall)} of "
            f"those at that limit, and more of the closer ones (K = {tuning.k}, Λ = {tuning.groups:,})."
        )
    limit = f"{tuning.threshold:.0%} (ϑ = {tuning.threshold:.2f})"
    aim = f"The search looks for pairs of records that differ by at most {limit}."
    return f"{aim} {search} {rule.effect}"

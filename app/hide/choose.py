"""Choose: say what is sensitive, and set the safety margin."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from ...core.itemsets.baskets.itemsets import Itemset, Rule, Sensitive
from ...core.itemsets.baskets.sensitive import Catalogue, shared_warning
from ...core.itemsets.baskets.source import Inspection
from ...core.itemsets.baskets.subjects import Search, Subject, subject_named
from ...core.itemsets.mining.thresholds import parse_margin
from ...core.itemsets.outputs import summary
from ...core.tables.formats import TABLE_FILES
from ...workers.itemsets.baskets import count_itemsets, inspect_file
from ..shell.context import Context
from ..widgets.basics import STRETCH, Card, HelpButton, button, column, evenly, holding, label, row
from ..widgets.messages import Messages
from . import choosing
from .approval import may_read_again
from .browser import ItemsetBrowser
from .chooser import Chooser
from .chosen_list import ChosenList
from .controls import ShareEdit
from .margin_figures import MarginFigures
from .mining_page import RULES, MiningPage
from .model import HideModel
from .name_edit import NameEdit
from .subject_box import SubjectBox

ABOUT_COST = (
    "The least that it takes to hide that row alone, with this safety margin: items to remove from real "
    "baskets, or invented baskets to add. The next page compares the two ways, and you choose there."
)
ABOUT_RULES = (
    "Adding hides a rule by its support. Removal may lower only its confidence: its items then stay frequent "
    "together, and the reverse rule can stay visible. Tick the itemset to hide every rule made of it."
)
LIST_KINDS = f"Lists of itemsets or rules ({TABLE_FILES})"


class ChoosePage(MiningPage):
    def __init__(self, context: Context, model: HideModel) -> None:
        chosen = ChosenList(context, model)
        super().__init__(
            context,
            model,
            ItemsetBrowser(context, chosen),
            "Choose what to hide",
            "Hiding an itemset also hides every larger one that contains it, and every rule made of it.",
            "hide-itemsets#choose",
        )
        self.chosen = chosen
        chosen.removing.connect(self._remove)
        chosen.selectionModel().selectionChanged.connect(self._allow)
        # Not at the top, where they would move the table from under the pointer.
        self.remarks = Messages()
        self.browser.combinations.setChecked(True)
        self.browser.toggled.connect(self._toggle)
        self.browser.searched.connect(self._allow)
        self.typed = NameEdit(
            context, "Type a sensitive itemset or rule", "Type bread, jam or a rule: bread -> jam"
        )
        self.typed.returnPressed.connect(self._add_typed)
        # A task of its own, so that a slip in typing does not end the mining.
        self._typing = context.task(self)
        self._typing.failed.connect(partial(self.remarks.post, "typed", "error"))
        self.add = button("Add", self._add_typed)
        self.subject = SubjectBox(context)
        self.subject.asked.connect(self._add_typed_subject)
        self._chooser = Chooser(model, self.task, self.remarks)
        self._chooser.done.connect(self.catch_up)
        self._chooser.subject_added.connect(self.subject.name.clear)
        for edit in (self.typed, self.subject.name):
            edit.textEdited.connect(lambda: self.remarks.clear("typed"))
        self.all_found = button("", self._add_found, "link")
        self.load = button("Import a list…", self._ask_for_list, "link")
        self.remove = button("Remove", self._remove, "link")
        self.remove_all = button("Remove all", self._remove_all, "link")
        self.about_rules = label(ABOUT_RULES, "small")
        self.margin = ShareEdit(parse_margin)
        self.margin.settled.connect(self._take_margin)
        self.figures = MarginFigures(self.margin)

        self._cost_title = label("", "small", wrap=False)
        self.browser.footer.addLayout(
            row(self.all_found, self._cost_title, HelpButton("The cost of hiding", ABOUT_COST))
        )
        left = column(evenly(self.kind_field, self.confidence_field), self.browser, grow=self.browser)
        actions = row(self.load, STRETCH, self.remove, self.remove_all)
        self.card = Card(
            "Sensitive", row(self.typed, self.add), self.subject, chosen, self.about_rules, actions
        )
        right = column(self.card, self.remarks, self.figures, gap=10, grow=self.card)
        self.body.addLayout(evenly(holding(left), holding(right), gap=14))

    def enter(self) -> None:
        super().enter()
        assert self.model.file
        self.remarks.clear()
        self.typed.suggester = self.browser.search.suggester
        self.subject.show_file(self.model.file)
        self.margin.show_text(self.model.settings.margin)
        self.catch_up()

    def leave(self) -> None:
        self.margin.finish_typing()
        super().leave()

    def blocker(self) -> str | None:
        model = self.model
        if self.margin.problem:
            return "Type a safety margin."
        if model.strays or choosing.unknown_subjects(model):
            return "Forget what this file lacks."
        if model.uncovered:
            return "Choose less, or raise the minimum support."
        return super().blocker() or (None if model.has_chosen else "Tick, type or import what to hide.")

    def proceed(self) -> None:
        """What was typed but not added would be released unhidden."""
        self.margin.finish_typing()
        self.confidence.finish_typing()
        if self.typed.text().strip():
            self._add_typed()
        elif self.subject.name.text().strip():
            self._add_typed_subject()
        elif not self.blocker():
            self.finished.emit()

    def drop(self, paths: Sequence[Path]) -> None:
        self._chooser.import_lists(paths)

    def catch_up(self) -> None:
        """Complete the subjects, count what was typed or imported, and then list."""
        model = self.model
        self._draw()
        unknown = choosing.unknown_subjects(model)
        uncovered = [one for one in model.uncovered if one not in unknown]
        if uncovered and "full" not in self.remarks:
            self._chooser.complete(uncovered)
        elif uncounted := model.uncounted:
            self.task.run(partial(count_itemsets, model.baskets, uncounted), self._take_counts)
        elif "too many" not in self.messages:
            super().catch_up()

    def _take_counts(self, counts: dict[Itemset, int]) -> None:
        self.model.counts.update(counts)
        self.catch_up()
        self.chosen.show_newest()

    def _ask_for_list(self) -> None:
        if path := self.context.prompts.open_file("Import sensitive itemsets or rules", LIST_KINDS):
            self.drop([path])

    def _add_typed(self) -> None:
        baskets, text = self.model.baskets, self.typed.text()

        def take(one: Sensitive) -> None:
            choosing.add(self.model, [one], {})
            if self.typed.text() == text:
                self.typed.clear()
            self.catch_up()
            self.chosen.show_newest()

        self.remarks.clear("typed", "outcome")
        self._typing.run(
            lambda *_: Catalogue(baskets.names, baskets.aliases).typed(text),
            lambda one: self._chooser.refusing(partial(take, one)),
        )

    def _add_typed_subject(self) -> None:
        assert self.model.file
        named = partial(subject_named, self.model.file, self.subject.column, self.subject.name.text())
        self._typing.run(lambda *_: named(), self._chooser.add_subject)

    def _add_found(self) -> None:
        browser = self.browser
        if browser.listed and not browser.searching.is_busy:
            self._chooser.add_found(browser.listed, browser.found, browser.search.text().strip())

    def _search_again(self, search: Search) -> None:
        searches = tuple(other for other in self.model.settings.searches if other != search)
        self.model.change(searches=searches)
        self.browser.search.setText(search.query)
        self.show_kind(RULES if search.confidence else self.model.settings.kind)

    def _toggle(self, one: Sequence[int] | Rule, counts: Mapping[Itemset, int]) -> None:
        sensitive = one if isinstance(one, Rule) else tuple(one)
        if self.chosen.has(sensitive):
            self._take_out([sensitive])
        else:
            self.remarks.clear("typed", "outcome")
            self._chooser.refusing(partial(choosing.add, self.model, [sensitive], counts))
            self._draw()
            self.chosen.show_newest()

    def _remove(self) -> None:
        if selected := self.chosen.selected():
            self._take_out(selected)

    def _remove_all(self) -> None:
        if self.context.prompts.ask(
            "Empty the list of what to hide?", "You can then choose afresh.", ["Remove all"]
        ):
            self._take_out(self.chosen.entries)

    def _merge_codes(self) -> None:
        path, options = self.model.path, self.model.merging_options
        assert path

        def take(inspection: Inspection) -> None:
            if inspection.file:
                self.model.take_file(path, options, inspection)
                self.enter()
            else:
                self.remarks.post("typed", "error", inspection.problem)

        if may_read_again(self.model, self.context.prompts):
            self.task.run(partial(inspect_file, path, options), take)

    def _forget_strays(self) -> None:
        self.model.forget_strays()
        self._take_out(choosing.unknown_subjects(self.model))

    def _take_out(self, entries: Sequence[Subject | Sensitive]) -> None:
        self._chooser.take_out(entries)
        self._carry_on()

    def _take_margin(self) -> None:
        self.remarks.post("margin", "error", self.margin.problem)
        if not self.margin.problem:
            self.remarks.clear("full")
            self.model.change(margin=self.margin.text().strip())
        self._carry_on()

    def _carry_on(self) -> None:
        """Listing again would lose the user's place in the table."""
        if self.model.uncovered:
            self.catch_up()
        else:
            self._draw()

    def _allow(self) -> None:
        found = len(self.browser.found)
        self.all_found.setText(f"Choose all {found:,} found")
        self.all_found.setVisible(bool(found and self.browser.search.text().strip()))
        self.remove.setEnabled(self.chosen.selectionModel().hasSelection())
        self.remove_all.setEnabled(bool(self.chosen.entries))

    def _draw(self) -> None:
        model = self.model
        rules = model.rule_count
        self.chosen.draw()
        self.browser.table.viewport().update()
        self._allow()
        tally = summary.subject(len(model.sensitive) - rules, rules)
        self.card.title.setText(f"Sensitive: {tally}" if tally else "Sensitive itemsets and rules")
        self.about_rules.setVisible(bool(rules))
        self._cost_title.setText(self.chosen.cost_title)
        self.figures.draw(model)
        self._remark()
        self.changed.emit()

    def _remark(self) -> None:
        model = self.model
        self.remarks.post("rare", "info", choosing.rare_note(model))

        shared = shared_warning(names) if (names := model.shared_names) else None
        self.remarks.post("shared", "warning", shared, ("Read them as one", self._merge_codes))

        self.remarks.clear("search")
        for search in choosing.outgrown_searches(model)[:1]:
            text = f"You chose all that “{search.query}” found at a higher threshold. It may find more now."
            self.remarks.post(
                "search", "warning", text, ("Search again", partial(self._search_again, search))
            )

        self.messages.post(
            "strays", "warning", choosing.strays_warning(model), ("Forget them", self._forget_strays)
        )

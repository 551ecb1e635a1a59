"""The row that chooses everything with a product, or with a value of a column that describes products."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...core.itemsets.baskets.completion import Suggester
from ...core.itemsets.baskets.source import BasketFile
from ...core.itemsets.baskets.subjects import PRODUCT
from ..shell.context import Context
from ..widgets.basics import button, label, row
from ..widgets.picker import Picker
from .name_edit import NameEdit


class SubjectBox(QWidget):
    asked = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.column = PRODUCT
        self._file: BasketFile | None = None
        self.columns = Picker(7)
        self.columns.setAccessibleName("Everything with a product, or with a value in this column")
        self.columns.picked.connect(self._take_column)
        self.name = NameEdit(context, "Everything with", "", several=False)
        self.name.returnPressed.connect(self.asked)
        self.add = button("Add", self.asked.emit)
        self.add.setAccessibleName("Add everything with it")
        caption = label("Everything with", wrap=False)
        self.setLayout(row(caption, self.columns, self.name, self.add, grow=self.name))

    def show_file(self, file: BasketFile) -> None:
        if file is not self._file:
            self._file = file
            self.columns.offer({PRODUCT: "Product"} | {name: name for name in file.groups}, PRODUCT)
            self.columns.setVisible(bool(file.groups))
            self._take_column(PRODUCT)

    def _take_column(self, column: str) -> None:
        assert self._file
        self.column, baskets = column, self._file.baskets
        self.name.clear()
        if column == PRODUCT:
            self.name.setPlaceholderText("this product")
            self.name.suggester = Suggester(baskets.names, baskets.item_supports)
        else:
            groups: Mapping[str, tuple[int, ...]] = self._file.groups[column]
            counts = np.array([baskets.item_supports[list(items)].sum() for items in groups.values()])
            self.name.setPlaceholderText("click or type")
            self.name.suggester = Suggester(list(groups), counts)

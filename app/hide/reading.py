"""The controls that show how a basket file was read, and correct it."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from ...core.itemsets.baskets.source import NO_COLUMN, BasketOptions, Inspection, Shape
from ...core.tables import ENCODINGS, SEPARATORS
from ...core.tables.formats import FileFormat
from ...core.tables.options import encoding_name
from ..widgets.basics import STRETCH, column, row
from ..widgets.picker import Picker
from .controls import field

HELP = {
    "Shape": "How the file lays out its baskets. The table on the right shows what comes of your choice.",
    "Basket IDs": "The column that says which order or basket a row belongs to.",
    "Items": "The column that names the item. The export keeps only this column and the IDs.",
    "Sheet": "The sheet of the workbook that holds the baskets.",
    "Separator": "What stands between the cells of a row.",
    "Encoding": "If accents or other letters look wrong in the tables, try another encoding.",
    "First row": "Whether the first row of the data names the columns, or is a basket like the others.",
    "Rows to skip": "The number of title rows and blank rows above the data.",
}


class ReadingControls(QWidget):
    corrected = Signal(BasketOptions)

    def __init__(self) -> None:
        super().__init__()
        self._asked = BasketOptions()
        self.shape, self.ids, self.items = Picker(26), Picker(14), Picker(14)
        self.sheet, self.separator, self.encoding, self.header = Picker(14), Picker(), Picker(14), Picker(11)
        self.skip = QSpinBox(maximum=10_000)
        self.skip.setKeyboardTracking(False)
        controls = (
            self.shape,
            self.ids,
            self.items,
            self.sheet,
            self.separator,
            self.encoding,
            self.header,
            self.skip,
        )
        self._fields = {
            control: field(caption, control, explanation)
            for control, (caption, explanation) in zip(controls, HELP.items(), strict=True)
        }
        fields = list(self._fields.values())
        self.setLayout(column(row(*fields[:3], STRETCH, gap=12), row(*fields[3:], STRETCH, gap=12)))
        self.shape.picked.connect(
            lambda shape: self.corrected.emit(BasketOptions(Shape(shape), self._asked.read))
        )
        self.ids.picked.connect(lambda name: self.corrected.emit(replace(self._asked, id_column=name)))
        self.items.picked.connect(lambda name: self.corrected.emit(replace(self._asked, item_column=name)))
        self.sheet.picked.connect(lambda name: self._correct(sheet=name, header=None, skip_rows=None))
        self.separator.picked.connect(lambda sign: self._correct(delimiter=sign))
        self.encoding.picked.connect(lambda name: self._correct(encoding=name))
        self.header.picked.connect(lambda has_header: self._correct(header=has_header))
        self.skip.valueChanged.connect(lambda rows: self._correct(skip_rows=rows))

    def draw(self, asked: BasketOptions, inspection: Inspection, format: FileFormat) -> None:
        self._asked = asked
        used, read = inspection.options, inspection.options.read
        columns = {name: name for name in inspection.columns}
        self.shape.offer({shape: shape.label for shape in Shape}, used.shape)
        self.ids.offer(
            columns if used.shape is Shape.ORDERS else {NO_COLUMN: "None", **columns}, used.id_column
        )
        self.items.offer(columns, used.item_column)
        self.sheet.offer({name: name for name in inspection.sheets}, read.sheet)
        self.separator.offer(SEPARATORS, read.delimiter)
        own = {read.encoding: encoding_name(read.encoding)} if read.encoding else {}
        self.encoding.offer(ENCODINGS | own, read.encoding)
        self.header.offer({True: "Column names", False: "Data"}, read.header)
        self.skip.blockSignals(True)
        self.skip.setValue(read.skip_rows or 0)
        self.skip.blockSignals(False)
        is_fimi = used.shape is Shape.FIMI
        for control, applies in (
            (self.ids, bool(columns)),
            (self.items, used.shape is Shape.ORDERS and bool(columns)),
            (self.sheet, bool(inspection.sheets)),
            (self.separator, format is FileFormat.TEXT and not is_fimi),
            (self.encoding, format.takes_encoding),
            (self.header, not is_fimi and not format.names_columns),
            (self.skip, not format.names_columns),
        ):
            self._fields[control].setVisible(applies)

    def _correct(self, **read: Any) -> None:
        """Columns are guessed again, since their names may change."""
        self.corrected.emit(BasketOptions(self._asked.shape, replace(self._asked.read, **read)))

"""The controls that show how a basket file was read, and correct it."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from ...core.itemsets.baskets.source import NO_COLUMN, BasketOptions, Inspection, Shape, named_by
from ...core.tables import ENCODINGS, SEPARATORS
from ...core.tables.formats import FileFormat
from ...core.tables.options import encoding_name
from ...core.tables.problems import listed
from ..widgets.basics import STRETCH, column, row
from ..widgets.picker import Picker
from .controls import field

HELP = {
    "Shape": "How the file lays out its baskets. The table on the right shows what comes of your choice.",
    "Sheet": "The sheet of the workbook that holds the baskets.",
    "Separator": "What stands between the cells of a row.",
    "Encoding": "If accents or other letters look wrong in the tables, try another encoding.",
    "First row": "Whether the first row of the data names the columns, or is a basket like the others.",
    "Rows to skip": "The number of title rows and blank rows above the data.",
    "Basket IDs": "The column that says which order or basket a row belongs to.",
    "Together with": "A second column, if it takes two to name a basket: a customer and a date, or a receipt "
    "and a store. Times of day are ignored.",
    "Items": "The column that says what was bought. A product code is best, since names change.",
    "Item names": "If the items are codes, the column with the names to show for them.",
    "Quantity": "A line with zero or less in this column is a return.",
}
LEAST_WIDTH = 70


class ReadingControls(QWidget):
    corrected = Signal(BasketOptions)

    def __init__(self) -> None:
        super().__init__()
        self._asked = self._used = BasketOptions()
        self.shape, self.ids, self.items = Picker(26), Picker(14), Picker(14)
        self.partners, self.names, self.quantity = Picker(14), Picker(14), Picker(14)
        self.sheet, self.separator, self.encoding, self.header = Picker(14), Picker(), Picker(14), Picker(11)
        self.skip = QSpinBox(maximum=10_000)
        self.skip.setKeyboardTracking(False)
        of_file = self.shape, self.sheet, self.separator, self.encoding, self.header, self.skip
        controls = *of_file, self.ids, self.partners, self.items, self.names, self.quantity
        for control in controls:
            control.setMinimumWidth(LEAST_WIDTH)  # Or a narrow window would scroll sideways.
        self._fields = {
            control: field(caption, control, explanation)
            for control, (caption, explanation) in zip(controls, HELP.items(), strict=True)
        }
        fields = list(self._fields.values())
        lines = fields[: len(of_file)], fields[len(of_file) :]
        self.setLayout(column(*(row(*line, STRETCH, gap=12) for line in lines), gap=4))
        self.shape.picked.connect(
            lambda shape: self.corrected.emit(BasketOptions(Shape(shape), self._asked.read))
        )
        self.ids.picked.connect(lambda name: self.change(**named_by([name])))
        self.partners.picked.connect(
            lambda names: self.change(**named_by([*self._used.id_columns[:1], *names]))
        )
        self.items.picked.connect(lambda name: self.change(item_column=name, name_column=NO_COLUMN))
        self.names.picked.connect(
            lambda name: self.change(item_column=self._used.item_column, name_column=name)
        )
        self.quantity.picked.connect(lambda name: self.change(quantity_column=name))
        self.sheet.picked.connect(lambda name: self._correct(sheet=name, header=None, skip_rows=None))
        self.separator.picked.connect(lambda sign: self._correct(delimiter=sign))
        self.encoding.picked.connect(lambda name: self._correct(encoding=name))
        self.header.picked.connect(lambda has_header: self._correct(header=has_header))
        self.skip.valueChanged.connect(lambda rows: self._correct(skip_rows=rows))

    def draw(self, asked: BasketOptions, inspection: Inspection, format: FileFormat) -> None:
        self._asked, self._used = asked, inspection.options
        used, read = inspection.options, inspection.options.read
        columns = {name: name for name in inspection.columns}
        self.shape.offer({shape: shape.label for shape in Shape}, used.shape)
        optional, is_orders = {NO_COLUMN: "None", **columns}, used.shape is Shape.ORDERS
        self.ids.offer(columns if is_orders else optional, used.id_column)
        partners = used.id_columns[1:]
        choices = dict.fromkeys([(), *((name,) for name in columns if name != used.id_column), partners])
        self.partners.offer({names: listed(names) or "None" for names in choices}, partners)
        self.items.offer(columns, used.item_column)
        self.names.offer(optional, used.name_column or NO_COLUMN)
        self.quantity.offer(optional, used.quantity_column or NO_COLUMN)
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
            (self.items, is_orders and bool(columns)),
            *(
                (extra, is_orders and len(columns) > 2)
                for extra in (self.partners, self.names, self.quantity)
            ),
            (self.sheet, bool(inspection.sheets)),
            (self.separator, format is FileFormat.TEXT and not is_fimi),
            (self.encoding, format.takes_encoding),
            (self.header, not is_fimi and not format.names_columns),
            (self.skip, not format.names_columns),
        ):
            self._fields[control].setVisible(applies)

    def change(self, **options: Any) -> None:
        self.corrected.emit(replace(self._asked, **options))

    def _correct(self, **read: Any) -> None:
        """Columns are guessed again, since their names may change."""
        self.corrected.emit(BasketOptions(self._asked.shape, replace(self._asked.read, **read)))

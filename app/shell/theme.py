"""One table of colours for the palette, the style sheet and the plots."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from ... import resources

LEAST_POINT_SIZE = 10
APPEARANCES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


@dataclass(frozen=True)
class Colours:
    """The plot colours follow Okabe and Ito, whose hues stay apart for colour-blind readers."""

    window: str
    surface: str  # Cards, inputs, tables and plots.
    shade: str
    line: str
    outline: str  # Of controls.
    text: str
    muted: str
    disabled: str
    accent: str  # A fill under white text.
    accent_hover: str
    accent_soft: str
    link: str  # The accent as text or a line.
    success: str
    success_soft: str
    warning: str
    warning_soft: str
    error: str
    error_soft: str
    blue: str
    orange: str
    green: str
    vermilion: str
    grey: str


LIGHT = Colours(
    window="#f4f6f9", surface="#ffffff", shade="#eef1f5", line="#dde2e9", outline="#b4bdc9",
    text="#1a2430", muted="#566372", disabled="#98a2af",
    accent="#1763ad", accent_hover="#125190", accent_soft="#e3eefa", link="#1763ad",
    success="#00714f", success_soft="#e2f4ed", warning="#865600", warning_soft="#fdf2d9",
    error="#b03a0c", error_soft="#fce9e1",
    blue="#0072b2", orange="#e69f00", green="#009e73", vermilion="#d55e00", grey="#8d98a5",
)  # fmt: skip
DARK = Colours(
    window="#14191f", surface="#1d242c", shade="#252e38", line="#313b47", outline="#4e5b6a",
    text="#e7ecf2", muted="#a3afbd", disabled="#667281",
    accent="#2570bd", accent_hover="#1f62a8", accent_soft="#1c3550", link="#7dbcf5",
    success="#56d0a6", success_soft="#16352d", warning="#f0bd55", warning_soft="#3a3018",
    error="#ff9d73", error_soft="#42261c",
    blue="#56b4e9", orange="#e69f00", green="#2fc49a", vermilion="#f57c36", grey="#7b8794",
)  # fmt: skip


def colours() -> Colours:
    """The colours in use now. Ask at each drawing, because the theme can change."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(appearance: str) -> None:
    """`appearance` is a key of APPEARANCES."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    table = DARK if appearance == "dark" or (appearance == "system" and system_is_dark) else LIGHT
    font = application.font()
    if not application.styleSheet():
        application.setStyle("Fusion")
        font.setPointSizeF(max(font.pointSizeF(), LEAST_POINT_SIZE))
        application.setFont(font)
    sheet = Template((resources.FOLDER / "style.qss").read_text(encoding="utf-8")).substitute(
        asdict(table),
        icons=(resources.FOLDER / "icons").as_posix(),
        fixed=f'"{QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()}"',
        small=f"{font.pointSizeF() * 0.9:.1f}pt",
        large=f"{font.pointSizeF() * 1.1:.1f}pt",
        huge=f"{font.pointSizeF() * 1.6:.1f}pt",
    )
    if sheet != application.styleSheet():
        application.setPalette(_palette(table))
        application.setStyleSheet(sheet)


def _palette(table: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(table.surface), QColor(table.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (table.text, texts),
        (table.surface, (role.Base, role.ToolTipBase)),
        (table.shade, (role.AlternateBase,)),
        (table.line, (role.Mid,)),
        (table.muted, (role.PlaceholderText,)),
        (table.accent, (role.Highlight, role.Accent)),
        ("white", (role.HighlightedText,)),
        (table.link, (role.Link, role.LinkVisited)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(table.disabled))
    return palette

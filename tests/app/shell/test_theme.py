from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor

from veilmatch.app.shell.theme import DARK, LIGHT, apply_theme, colours

# Viénot, Brettel and Mollon (1999), in linear RGB.
PROTANOPIA = [[0.112, 0.888, 0], [0.112, 0.888, 0], [0.004, -0.004, 1]]
DEUTERANOPIA = [[0.293, 0.707, 0], [0.293, 0.707, 0], [-0.022, 0.022, 1]]


def linear(colour):
    rgb = np.array(QColor(colour).getRgbF()[:3])
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def contrast(one, other):
    low, high = sorted(linear(colour) @ [0.2126, 0.7152, 0.0722] + 0.05 for colour in (one, other))
    return high / low


@pytest.mark.parametrize("table", [LIGHT, DARK])
def test_all_text_has_the_contrast_that_wcag_asks_for(table):
    grounds = table.window, table.surface, table.shade, table.accent_soft
    inks = table.text, table.muted, table.link, table.success, table.warning, table.error
    pairs = [(ink, ground) for ink in inks for ground in grounds]
    pairs += [("white", table.accent), ("white", table.accent_hover)]
    tints = table.success_soft, table.warning_soft, table.error_soft
    pairs += [(ink, tint) for ink in (table.text, table.link) for tint in tints]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []


@pytest.mark.parametrize("table", [LIGHT, DARK])
@pytest.mark.parametrize("sight", [PROTANOPIA, DEUTERANOPIA])
def test_the_main_plot_colours_stay_apart_without_red_or_green(table, sight):
    seen = [
        np.clip(sight @ linear(each), 0, 1) ** (1 / 2.2) for each in (table.blue, table.orange, table.green)
    ]
    assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 0.2


def test_the_palette_and_the_plots_change_together(qapp):
    for appearance, table in (("dark", DARK), ("light", LIGHT)):
        apply_theme(appearance)
        assert colours() is table
        assert qapp.palette().base().color().name() == table.surface

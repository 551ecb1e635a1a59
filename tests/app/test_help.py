import re

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage, QTextDocument

from veilmatch.app.help import DOCS, HelpWindow, read_pages


@pytest.fixture
def manual(qtbot, tmp_path):
    (tmp_path / "about.md").write_text("# About\n\n" + "Filler.\n\n" * 200 + "## Salt, keys\n\nPepper.\n")
    (tmp_path / "link-records.md").write_text("# Link records\n\n![Wide](wide.png)\n")
    QImage(4000, 400, QImage.Format.Format_RGB32).save(str(tmp_path / "wide.png"))
    window = HelpWindow(folder=tmp_path)
    qtbot.addWidget(window)
    window.open_page()
    return window


def test_the_stewards_guide_opens_first_with_its_picture_shrunk_to_fit(manual):
    assert manual.view.toPlainText().startswith("Link records")
    picture = manual.view.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("wide.png"))
    assert 500 < picture.width() / picture.devicePixelRatio() < manual.view.viewport().width()
    assert manual.view.horizontalScrollBar().maximum() == 0


def test_a_link_opens_its_page_at_the_heading(manual):
    manual.view.anchorClicked.emit(QUrl("about.md#salt-keys"))
    assert manual.contents.currentItem().text() == "About"
    assert manual.view.verticalScrollBar().value() > 1000


def test_search_selects_the_words_or_says_that_no_page_has_them(manual):
    manual.search.setText("pepper")
    assert manual.contents.isRowHidden(0)
    assert manual.view.textCursor().selectedText() == "Pepper"
    manual.search.setText("mustard")
    assert manual.nothing_found.isVisible()


def test_every_link_and_picture_in_the_manual_works_offline():
    pages = {f"{page.name}.md": page.html() for page in read_pages(DOCS)}
    assert pages
    broken = []
    for name, html in pages.items():
        for target in re.findall(r'(?:<a href|<img src)="(?!https?:)([^"]*)"', html):
            file, _, anchor = QUrl.fromPercentEncoding(target.encode()).partition("#")
            is_picture = file.startswith("images/") and (DOCS / file).is_file()
            page = pages.get(file or name)
            if not is_picture and (page is None or (anchor and f'id="{anchor}"' not in page)):
                broken.append(f"{name}: {target}")
    assert broken == []

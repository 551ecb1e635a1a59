"""Building HTML and SVG as a tree."""

from xml.etree.ElementTree import Element, SubElement


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: str | float) -> Element:
    """Append a child. In attribute names, `class_` stands for class and `font_size` for font-size."""
    child = SubElement(parent, tag)
    child.text = text
    for name, value in attributes.items():
        child.set(name.rstrip("_").replace("_", "-"), value if isinstance(value, str) else f"{value:.5g}")
    return child

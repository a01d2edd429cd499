"""Offline HTML pages. They are built as trees, so text can never turn into markup."""

from typing import TypeAlias
from xml.etree.ElementTree import Element, tostring

from bottune.core.wording import plain

Content: TypeAlias = Element | str | None

# The browser itself refuses any request that a page might make.
OFFLINE = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def tag(kind: str, /, *contents: Content, **attributes: str) -> Element:
    """An element. Write `class_` for class and `aria_label` for aria-label."""
    spelt = {key.rstrip("_").replace("_", "-"): plain(value) for key, value in attributes.items()}
    element = Element(kind, spelt)
    for content in contents:
        if isinstance(content, Element):
            element.append(content)
        elif content and len(element):
            element[-1].tail = (element[-1].tail or "") + plain(content)
        elif content:
            element.text = (element.text or "") + plain(content)
    return element


def page(title: str, style: str, *body: Content, script: str = "") -> str:
    """A whole page. `style` and `script` go in as they are."""
    policy = OFFLINE + ("; script-src 'unsafe-inline'" if script else "")
    sheet, program = Element("style"), Element("script")
    sheet.text, program.text = style, script
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("link", rel="icon", href="data:,"),
        tag("title", title),
        sheet,
    )
    root = tag("html", head, tag("body", *body, program if script else None), lang="en")
    return f"<!doctype html>\n{tostring(root, 'unicode', method='html')}\n"

"""Reads web pages."""

from __future__ import annotations

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, read_bom

from natproof.toolkit import Draft, Upload, from_html, read_text


def from_page(file: Upload) -> Draft:
    """A page that names no encoding is UTF-8, as any other text is."""
    declares = read_bom(file.content)[0] or html_body_declared_encoding(file.content)
    return from_html(html_to_unicode(None, file.content)[1] if declares else read_text(file))

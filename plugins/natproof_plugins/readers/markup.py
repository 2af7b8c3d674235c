"""Reads web pages and reStructuredText."""

from __future__ import annotations

import re

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, read_bom

from natproof.toolkit import Draft, Upload, from_html, read_text

# Two dots that open no directive, footnote, link or substitution, and the lines indented under them.
_COMMENT = re.compile(
    r"^( *+)\.\.(?:[ \t]*+\r?\n(?![ \t]*\r?$)|[ \t]++(?![\w:+.-]+::|[\[_|\s]).*+\n?)"
    r"(?:\1[ \t].*+\n?|\r?\n)*+",
    re.MULTILINE,
)


def from_page(file: Upload) -> Draft:
    """A page that names no encoding is UTF-8, as any other text is."""
    declares = read_bom(file.content)[0] or html_body_declared_encoding(file.content)
    return from_html(html_to_unicode(None, file.content)[1] if declares else read_text(file))


def from_rst(file: Upload) -> str:
    """The text with its comments blanked, so that offsets and lines stay the file's."""
    text = re.sub(r"\r(?!\n)", "\n", read_text(file))
    return _COMMENT.sub(lambda comment: re.sub(r"[^\r\n]", " ", comment[0]), text)

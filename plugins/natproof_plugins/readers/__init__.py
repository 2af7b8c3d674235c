"""The built-in readers. Each writes a file as Markdown or JSON, with the place in the file of each part."""

from __future__ import annotations

import importlib.util
import pkgutil

from natproof import InputError, NatproofError
from natproof.toolkit import Draft, Upload, missing_extra


class _BuiltIn:
    """Imports its `function`, and so its `library`, only when there is a file to read."""

    suffixes: tuple[str, ...]
    kind: str
    function: str
    library = ""

    @classmethod
    def missing(cls) -> str | None:
        if cls.library and not importlib.util.find_spec(cls.library):
            return str(missing_extra("install the document readers", "documents"))
        return None

    def read(self, name: str, content: bytes) -> Draft | str:
        if need := self.missing():
            raise InputError(need)
        extract = pkgutil.resolve_name(f"{__name__}.{self.function}")
        try:
            text: Draft | str = extract(Upload(name, content))
        except NatproofError:
            raise
        except RecursionError:
            raise InputError("it is nested too deeply") from None
        except Exception as error:  # A damaged file raises errors of any type from inside these libraries.
            cause = " ".join(str(error).split())
            raise InputError(f"it is damaged, or is no {self.kind} ({cause:.200})") from None
        return text


class Pdf(_BuiltIn):
    suffixes, kind, function, library = (".pdf",), "PDF", "pdf:from_pdf", "pdfminer"


class Word(_BuiltIn):
    suffixes, kind, function, library = (".docx",), "Word document", "word:from_word", "docx"


class Excel(_BuiltIn):
    suffixes, kind, function = (".xlsx", ".xlsm"), "Excel workbook", "workbooks:from_workbook"
    library = "openpyxl"


class Csv(_BuiltIn):
    suffixes, kind, function = (".csv", ".tsv"), "table", "sheets:from_delimited"


class Html(_BuiltIn):
    suffixes, kind, function = (".html", ".htm", ".xhtml"), "web page", "markup:from_page"


class PowerPoint(_BuiltIn):
    suffixes, kind, function, library = (".pptx",), "PowerPoint file", "slides:from_slides", "pptx"


class Mail(_BuiltIn):
    suffixes, kind, function = (".eml",), "e-mail", "mail:from_mail"


class Rst(_BuiltIn):
    suffixes, kind, function = (".rst",), "text", "markup:from_rst"


class Yaml(_BuiltIn):
    suffixes, kind, function = (".yaml", ".yml"), "YAML", "settings:from_yaml"


class Toml(_BuiltIn):
    suffixes, kind, function = (".toml",), "TOML", "settings:from_toml"


class Ini(_BuiltIn):
    suffixes, kind, function = (".ini", ".cfg", ".properties"), "INI file", "settings:from_ini"


class Xml(_BuiltIn):
    suffixes, kind, function = (".xml",), "XML", "settings:from_xml"

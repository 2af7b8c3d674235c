"""What a plugin may import besides `natproof` and `natproof.testing`. docs/toolkit.md describes each name."""

import importlib
from typing import TYPE_CHECKING

from natproof.api import limits
from natproof.api.analysis import CONTENT_POS, KEY_BREAK, LabelKind, Lazy, Turn, extras_of, sentences_of
from natproof.api.errors import missing_extra
from natproof.api.models import note_model
from natproof.api.places import anchor_at
from natproof.api.quantities import Interval, Measure, Written
from natproof.engine.conjunction import end_state, support_of
from natproof.engine.shared import engine_for
from natproof.evidence.blocks import with_superscripts
from natproof.evidence.citing import as_written
from natproof.evidence.documents import documents_in, read_file, read_found
from natproof.evidence.draft import ABOVE, LEFT, Draft, FilePlace, cell_text
from natproof.evidence.units import TITLE_STEP, units_of
from natproof.evidence.web import from_html
from natproof.files.drafts import draft_folder
from natproof.files.heads import count_heads, is_amount, is_head, side_by_side
from natproof.files.objects import Item, objects, opening, read_objects
from natproof.files.output import json_line, replacing
from natproof.files.tables import Cells, column_name, read_cells, read_table, records
from natproof.files.text import Line, Upload, join_lines, name_of, pieces, read_lines, read_text, suffix_of
from natproof.formats.claims import is_json, read_claims, with_lists
from natproof.formats.markup import write_markup
from natproof.formats.printable import printable
from natproof.formats.results import read_results
from natproof.inputs.layouts import layout_of
from natproof.inputs.rows import Row, read_evidence, read_label, row_id
from natproof.loading.assembly import DEFAULT_SOURCES, load_analyzer, load_plugin
from natproof.logic.arithmetic import FUNCTIONS, date_value, numbers_in
from natproof.logic.inference import consistent, follows
from natproof.logic.natop import DOWNWARD, OPAQUE, TRANSPARENT
from natproof.logic.proof import Anchor, Bound, Formula, Implication, Inference, Premise
from natproof.logic.symbols import symbols
from natproof.logic.treebank import BRACKET_ESCAPE, BRACKET_ESCAPES, unescape_brackets
from natproof.logic.words import find_words, splits_word, words
from natproof.render.explanation import explain

# What commands need brings in click and rich, so it is imported on first use.
_ON_FIRST_USE = {
    "SOME_FAILED": "natproof.apps.cli.exits",
    "say": "natproof.apps.cli.exits",
    "recipe_options": "natproof.apps.cli.options",
    "progress": "natproof.apps.cli.progress",
    "Negation": "natproof.apps.evaluation.slices",
    "accuracy": "natproof.apps.evaluation.statistics",
    "Recipe": "natproof.apps.running.recipe",
    "console": "natproof.render.terminal",
    "listing": "natproof.render.terminal",
    "plain": "natproof.render.terminal",
}

if TYPE_CHECKING:
    from natproof.apps.cli.exits import SOME_FAILED, say
    from natproof.apps.cli.options import recipe_options
    from natproof.apps.cli.progress import progress
    from natproof.apps.evaluation.slices import Negation
    from natproof.apps.evaluation.statistics import accuracy
    from natproof.apps.running.recipe import Recipe
    from natproof.render.terminal import console, listing, plain
else:

    def __getattr__(name):
        if name not in _ON_FIRST_USE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_ON_FIRST_USE[name]), name)


__all__ = [
    "ABOVE",
    "BRACKET_ESCAPE",
    "BRACKET_ESCAPES",
    "CONTENT_POS",
    "DEFAULT_SOURCES",
    "DOWNWARD",
    "FUNCTIONS",
    "KEY_BREAK",
    "LEFT",
    "OPAQUE",
    "SOME_FAILED",
    "TITLE_STEP",
    "TRANSPARENT",
    "Anchor",
    "Bound",
    "Cells",
    "Draft",
    "FilePlace",
    "Formula",
    "Implication",
    "Inference",
    "Interval",
    "Item",
    "LabelKind",
    "Lazy",
    "Line",
    "Measure",
    "Negation",
    "Premise",
    "Recipe",
    "Row",
    "Turn",
    "Upload",
    "Written",
    "accuracy",
    "anchor_at",
    "as_written",
    "cell_text",
    "column_name",
    "consistent",
    "console",
    "count_heads",
    "date_value",
    "documents_in",
    "draft_folder",
    "end_state",
    "engine_for",
    "explain",
    "extras_of",
    "find_words",
    "follows",
    "from_html",
    "is_amount",
    "is_head",
    "is_json",
    "join_lines",
    "json_line",
    "layout_of",
    "limits",
    "listing",
    "load_analyzer",
    "load_plugin",
    "missing_extra",
    "name_of",
    "note_model",
    "numbers_in",
    "objects",
    "opening",
    "pieces",
    "plain",
    "printable",
    "progress",
    "read_cells",
    "read_claims",
    "read_evidence",
    "read_file",
    "read_found",
    "read_label",
    "read_lines",
    "read_objects",
    "read_results",
    "read_table",
    "read_text",
    "recipe_options",
    "records",
    "replacing",
    "row_id",
    "say",
    "sentences_of",
    "side_by_side",
    "splits_word",
    "suffix_of",
    "support_of",
    "symbols",
    "unescape_brackets",
    "units_of",
    "with_lists",
    "with_superscripts",
    "words",
    "write_markup",
]

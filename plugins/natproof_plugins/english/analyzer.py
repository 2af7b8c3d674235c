"""The two analysers: `English`, and `Cues`, which finds negation and nothing else."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from natproof import Analysis, Chunk, InputError, Progress, Quantity, Sentence, Token
from natproof.toolkit import KEY_BREAK, Lazy, replacing
from natproof_plugins.english import cues
from natproof_plugins.english.affirmation import affirm
from natproof_plugins.english.chunks import chunk
from natproof_plugins.english.conversation import calls_needed, reports_user, standalone
from natproof_plugins.english.fragments import complete, restriction
from natproof_plugins.english.framing import framing
from natproof_plugins.english.governors import govern
from natproof_plugins.english.language import unreadable
from natproof_plugins.english.limits import mark_limits
from natproof_plugins.english.names import parse, proper_names
from natproof_plugins.english.referents import inflect, names_section, names_subject, resolve, title_words
from natproof_plugins.english.sentences import split
from natproof_plugins.english.silence import told
from natproof_plugins.english.stored import SHIPPED, SYNTAX
from natproof_plugins.english.structure import announces, label_kind, turns
from natproof_plugins.english.terms import terms
from natproof_plugins.english.tokens import tokenize

if TYPE_CHECKING:
    from natproof_plugins.english.parser import Parser

# Evidence recurs from claim to claim. Only sentences of ordinary length are kept, which bounds the memory.
_KEPT, _KEPT_CHARS = 1024, 500


class Cues:
    """Sentences, tokens and negation cues, without a parse.

    The location, if given, is a folder written by `natproof train`.
    """

    split = staticmethod(split)
    terms = staticmethod(terms)
    unreadable = staticmethod(unreadable)
    affirm = staticmethod(affirm)
    names_section = staticmethod(names_section)
    names_subject = staticmethod(names_subject)
    turns = staticmethod(turns)
    announces = staticmethod(announces)
    label_kind = staticmethod(label_kind)

    def __init__(self, location: str | None = None) -> None:
        self._folder = SHIPPED if location is None else Path(location)
        if not any((self._folder / name).is_file() for name in (cues.FILE, SYNTAX)):
            raise InputError(
                f"{location} is not a folder written by `natproof train cues` or `natproof train english`"
            )
        self._detector = cues.CueDetector(self._file(cues.FILE))

    @staticmethod
    def quantities(text: str, offset: int = 0) -> list[Quantity]:
        # Imported here, so that finding cues does not wait for the tables of units.
        from natproof_plugins.english.quantities.finder import find

        return find(text, offset)

    def _file(self, name: str) -> Path:
        """A folder may hold one trained file: the other is then the shipped one."""
        return self._folder / name if (self._folder / name).is_file() else SHIPPED / name

    def analyze(self, sentence: Sentence) -> Analysis:
        tokens = tokenize(sentence.text, sentence.start)
        chunks = [Chunk(at, at + 1, at) for at in range(len(tokens))]
        quantities = _quantities(sentence.text, sentence.start)
        return Analysis(tokens, chunks, self._detector.find(tokens), quantities)

    @staticmethod
    def train(
        inputs: Sequence[Path], output: Path, *, progress: Progress, seed: int = 0
    ) -> Mapping[str, object]:
        """Train the cue detector on *SEM 2012 files. The fit is convex, so the seed changes nothing."""
        from natproof_plugins.english.training.cues import fit, read_examples, score

        _check_output(output)
        examples = [example for path in inputs for example in read_examples(path)]
        progress("fitting cues", 0, 1)
        _save(output, cues.FILE, fit(examples))
        progress("fitting cues", 1, 1)
        fitted = score(cues.CueDetector(output / cues.FILE), examples)
        return {"sentences": len(examples), "F1 on these sentences": round(fitted["F1"], 4)}


class English(Cues):
    """Tags, lemmas, a dependency tree, chunks, polarity, cues, quantities, names and referents."""

    resolve = staticmethod(resolve)
    inflect = staticmethod(inflect)
    framing = staticmethod(framing)
    complete = staticmethod(complete)
    told = staticmethod(told)
    standalone = staticmethod(standalone)
    reports_user = staticmethod(reports_user)
    calls_needed = staticmethod(calls_needed)
    restriction = staticmethod(restriction)

    def __init__(self, location: str | None = None) -> None:
        super().__init__(location)
        self._parser = _shipped_parser() if location is None else _parser(self._file(SYNTAX))
        self._remembered = lru_cache(maxsize=_KEPT)(self._analyze)

    def analyze(self, sentence: Sentence) -> Analysis:
        """The analysis may be shared with other sentences of the same text: do not change it."""
        title = sentence.title.text if sentence.title else ""
        analyze = self._remembered if sentence.end - sentence.start <= _KEPT_CHARS else self._analyze
        return analyze(sentence.text, sentence.start, title, sentence.kind == "key")

    def _analyze(self, text: str, offset: int, title: str, is_key: bool) -> Analysis:
        tokens = _key_tokens(text, offset) if is_key else tokenize(text, offset)
        parse(self._parser, tokens, _title_norms(title))
        govern(tokens)
        quantities = _quantities(text, offset)
        mark_limits(tokens, quantities)
        names = Lazy(lambda: proper_names(tokens))
        return Analysis(tokens, chunk(tokens), self._detector.find(tokens), quantities, names)

    @staticmethod
    def train(
        inputs: Sequence[Path],
        output: Path,
        *,
        progress: Progress,
        seed: int = 0,
        epochs: int = 18,
        vectors: str = "google-bert/bert-base-uncased",
    ) -> Mapping[str, object]:
        """Train the tagger and parser on CoNLL-U files, from the word vectors of a BERT model (or `none`)."""
        from natproof_plugins.english.training.syntax import Trainer, word_vectors
        from natproof_plugins.english.training.treebank import read_trees

        _check_output(output)
        trees = [tree for path in inputs for tree in read_trees(path)]
        if epochs < 1 or not any(len(tree) > 1 for tree in trees):
            raise InputError("training needs at least one epoch and one sentence of two words")
        trainer = Trainer(trees, {} if vectors == "none" else word_vectors(vectors), seed)
        losses = []
        progress("training the parser", 0, epochs)
        for loss in trainer.epochs(epochs):
            losses.append(round(loss, 4))
            progress("training the parser", len(losses), epochs)
        _save(output, SYNTAX, trainer.export())
        return {"sentences": len(trees), "epochs": epochs, "first loss": losses[0], "last loss": losses[-1]}


def _quantities(text: str, offset: int) -> Lazy[Quantity]:
    return Lazy(lambda: Cues.quantities(text, offset))


def _key_tokens(key: str, offset: int) -> list[Token]:
    bounds = [0, *(at for cut in KEY_BREAK.finditer(key) for at in cut.span()), len(key)]
    pieces = zip(bounds[::2], bounds[1::2], strict=True)
    return [token for start, end in pieces for token in tokenize(key[start:end], offset + start)]


@lru_cache(maxsize=_KEPT)
def _title_norms(title: str) -> list[str]:
    return [token.norm for token in title_words(title)]


def _parser(path: Path) -> Parser:
    # Imported here, so that `Cues` loads neither numpy nor ONNX Runtime.
    from natproof_plugins.english.parser import Parser

    return Parser(path)


@cache
def _shipped_parser() -> Parser:
    return _parser(SHIPPED / SYNTAX)


def _check_output(output: Path) -> None:
    if output.is_file():
        raise InputError(f"cannot write into {output}: it is a file; name a folder")


def _save(output: Path, name: str, content: bytes) -> None:
    output.mkdir(parents=True, exist_ok=True)
    with replacing(output / name) as draft:
        draft.write_bytes(content)

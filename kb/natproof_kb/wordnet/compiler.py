"""Compiles a WordNet database into the index that `natproof_kb.wordnet.index` reads."""

from __future__ import annotations

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate, takewhile
from pathlib import Path
from typing import Any

from natproof_kb.errors import StoreError
from natproof_kb.inputs import Progress
from natproof_kb.store import building
from natproof_kb.wordnet.index import COLUMNS, FORMAT, PARTS_OF_SPEECH, Link, Tie, key, pack
from natproof_kb.wordnet.reader import TOPICS, reading

_FILES = dict(zip(PARTS_OF_SPEECH, ("noun", "verb", "adj", "adv"), strict=True))
_TIES = {Tie.ANTONYM: "antonyms", Tie.DERIVED: "derivationally_related_forms", Tie.PERTAINS: "pertainyms"}
_PLACES = ("noun.location", "noun.object")


def compile_index(
    location: Path, output: Path, progress: Progress, workspace: Path | None = None
) -> Mapping[str, object]:
    with building(output, FORMAT, workspace) as build:
        try:
            with reading(location) as wordnet:
                compiler = _Compiler(wordnet, progress)
                columns = compiler.columns()
                build.about |= {"wordnet": wordnet.get_version(), "built from": [location.resolve().name]}
        except StoreError:
            raise
        except Exception as error:  # NLTK lets every kind of exception out of a file that is cut off.
            raise StoreError(
                f"the WordNet at {location} is incomplete or damaged ({type(error).__name__}: {error!s:.200})"
            ) from error
        build.about |= {"words": len(compiler.words), "synsets": len(compiler.synsets)}
        build.about["relations"] = len(columns["link_kind"]) + len(columns["tie_kind"])
        build.db.execute("CREATE TABLE columns (name TEXT, data BLOB)")
        for name, data in columns.items():
            build.db.execute("INSERT INTO columns VALUES (?, ?)", (name, zlib.compress(data)))
    return build.about


class _Compiler:
    def __init__(self, wordnet: Any, progress: Progress) -> None:
        self._wordnet = wordnet
        self.synsets: dict[Any, int] = {}
        for synset in wordnet.all_synsets():
            self.synsets[synset] = len(self.synsets)
            if len(self.synsets) % 5000 == 0:
                progress("reading WordNet", len(self.synsets), None)
        found: dict[str, dict[Any, None]] = defaultdict(dict)
        for pos in PARTS_OF_SPEECH:
            # Only the index files give the order of a word's senses.
            for line in self._lines(f"index.{_FILES[pos]}"):
                word, _, total, *rest = line.split()
                for offset in rest[-int(total) :]:
                    found[key(word)][wordnet.synset_from_pos_and_offset(pos, int(offset))] = None
        self.words = {word: list(found[word]) for word in sorted(found, key=str.encode)}
        pairs = ((word, synset) for word, synsets in self.words.items() for synset in synsets)
        self._senses = {pair: number for number, pair in enumerate(pairs)}

    def columns(self) -> dict[str, bytes]:
        spellings = [word.encode() for word in self.words]
        numbers = {word: number for number, word in enumerate(self.words)}
        links = [
            sorted((kind, self.synsets[target]) for kind, target in _links(synset)) for synset in self.synsets
        ]
        columns = {
            "word_start": list(accumulate(map(len, spellings), initial=0)),
            "sense_start": list(accumulate(map(len, self.words.values()), initial=0)),
            "synset_pos": [PARTS_OF_SPEECH.index(synset.pos().replace("s", "a")) for synset in self.synsets],
            "synset_topic": [TOPICS.index(synset.lexname()) for synset in self.synsets],
            "synset_name": [numbers[key(synset.lemma_names()[0])] for synset in self.synsets],
            "synset_size": _sizes(links),
            "link_start": list(accumulate(map(len, links), initial=0)),
            "link_kind": [int(kind) for row in links for kind, _ in row],
            "link_target": [target for row in links for _, target in row],
            **self._sense_columns(),
        }
        return {name: pack(code, columns[name]) for name, code in COLUMNS.items()} | {
            "words": b"".join(spellings),
            "topics": json.dumps(TOPICS).encode(),
            "irregular": json.dumps({pos: self._irregular(pos) for pos in PARTS_OF_SPEECH}).encode(),
            "licence": self._licence().encode(),
        }

    def _sense_columns(self) -> dict[str, list[int]]:
        # NLTK's Lemma.count() searches the file again for every sense.
        tagged = {fields[0]: int(fields[-1]) for fields in map(str.split, self._lines("cntlist.rev"))}
        counts, proper, ties = [], [], set()
        for (word, synset), number in self._senses.items():
            lemmas = [lemma for lemma in synset.lemmas() if key(lemma.name()) == word]
            counts.append(min(sum(tagged.get(lemma.key(), 0) for lemma in lemmas), 0xFFFF))
            proper.append(int(all(lemma.name() != lemma.name().lower() for lemma in lemmas)))
            for lemma in lemmas:
                for tie, method in _TIES.items():
                    for other in getattr(lemma, method)():
                        target = self._senses[key(other.name()), other.synset()]
                        ties |= {(number, int(tie), target), (target, int(tie), number)}
        ordered = sorted(ties)
        return {
            "sense_synset": [self.synsets[synset] for _, synset in self._senses],
            "sense_count": counts,
            "sense_proper": proper,
            "tie_sense": [tie[0] for tie in ordered],
            "tie_kind": [tie[1] for tie in ordered],
            "tie_target": [tie[2] for tie in ordered],
        }

    def _irregular(self, pos: str) -> dict[str, list[str]]:
        forms: dict[str, list[str]] = defaultdict(list)
        for form, *bases in map(str.split, self._lines(f"{_FILES[pos]}.exc")):
            forms[key(form)] += map(key, bases)
        return forms

    def _licence(self) -> str:
        """The notice at the head of each file, which the licence asks every copy to carry."""
        with self._wordnet.open("index.adv") as file:
            return "".join(takewhile(lambda line: line.startswith(" "), file))

    def _lines(self, name: str) -> list[str]:
        with self._wordnet.open(name) as file:
            return [line for line in file.read().splitlines() if line and not line.startswith(" ")]


def _links(synset: Any) -> Iterator[tuple[Link, Any]]:
    yield from ((Link.HYPERNYM, target) for target in synset.hypernyms())
    yield from ((Link.INSTANCE, target) for target in synset.instance_hypernyms())
    yield from ((Link.ENTAILS, target) for target in synset.entailments())
    if synset.pos() == "s":
        yield from ((Link.SATELLITE, target) for target in synset.similar_tos())
    if synset.lexname() in _PLACES and synset.instance_hypernyms():
        # A river or a range that is part of several countries lies wholly in none of them.
        wholes = synset.part_holonyms()
        if len(wholes) == 1 or any(_is_district(kind) for kind in synset.instance_hypernyms()):
            yield from ((Link.PART_OF, target) for target in wholes)
    if synset.lexname() == "noun.animal":
        groups = (group for group in synset.member_holonyms() if group.lexname() == "noun.animal")
        yield from ((Link.TAXON, group) for group in groups)


def _is_district(synset: Any) -> bool:
    return any(
        kind.name() == "administrative_district.n.01" for path in synset.hypernym_paths() for kind in path
    )


def _sizes(links: list[list[tuple[Link, int]]]) -> list[int]:
    below: Counter[int] = Counter()
    for synset in range(len(links)):
        seen, frontier = set[int](), {synset}
        while frontier:
            frontier = {t for s in frontier for kind, t in links[s] if kind <= Link.INSTANCE} - seen
            seen |= frontier
        below.update(seen)
    return [min(below[synset], 255) for synset in range(len(links))]

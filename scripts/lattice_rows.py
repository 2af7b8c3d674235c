"""Writes the shipped lattice heads' training rows: `python scripts/lattice_rows.py DATA FILE… > rows.jsonl`.

They are samples of DATA/train, and claims generated from its documents, with and without an error. They are
shuffled with the rows of each FILE, so that the first N are a fair sample.
"""

import gzip
import json
import sys
from collections import defaultdict
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from natproof import Engine, Passage
from natproof.toolkit import Row, read_claims, sentences_of
from natproof_plugins.provers.lattice.training.edits import Editor
from natproof_plugins.provers.lattice.training.example import (
    NOT_SUPPORTED,
    REFUTED,
    SUPPORTED,
    UNSETTLED,
    Example,
)
from natproof_plugins.provers.lattice.training.examples import derived_examples, example_of, sentence_examples
from natproof_plugins.provers.lattice.training.syntax import CONDITIONS, children, constituent, subject_of

# For each file: how many examples to take, and how many errors to make in each supported one.
SAMPLES = {
    "ragbench": (900, 0.45),
    "defacto": (250, 0.1),
    "defacto-rest": (200, 0.1),
    "summedits": (160, 0),
    "wice": (200, 0.2),
    "contractnli": (220, 0),
    "qasem": (100, 0),
    "meetings": (60, 0),
    "d2t-eval": (130, 0),
    "multi-hop": (450, 0.2),
    "infotabs": (260, 0),
    "fever-train": (1100, 0.6),
    "vitaminc": (700, 0),
    "paws": (900, 0.1),
    "multinli-sample": (800, 0.6),
    "snli-counterfactual": (450, 0.7),
}
COPIES = {"defacto": 300, "wice": 130, "multi-hop": 130, "ragbench": 160, "contractnli": 40}
FEATURES = (
    "wifi parking breakfast outdoor_seating air_conditioning delivery warranty wheelchair_access pool gym "
    "live_music reservations free_shipping bluetooth takeout valet_service garden elevator gift_wrap sauna"
)
engine, rng = Engine(None), Random(0)


def read(data, name):
    with gzip.open(data / "train" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        records = [json.loads(line) for line in file]
    Random(0).shuffle(records)
    return records


def examples(records):
    seen = set()
    for record in records:
        for example in sentence_examples(engine, example_of(Row.read(record, 0))):
            if (key := (example.claim, example.evidence[0].text[:300])) not in seen:
                seen.add(key)
                yield example


def is_another_scene(example):
    """SNLI takes two captions to be of one picture. Without that, "a man cooks" rules out no other man."""
    texts = (example.claim, example.evidence[0].text)
    cues = (cue for text in texts for s in sentences_of(text, engine.analyzer) for cue in s.cues)
    return example.verdicts == REFUTED and next(cues, None) is None


def sampled(data, name, count, edits):
    records = read(data, name)
    # WiCE has few supported claims, and a fault teaches most where it is marked.
    if name == "wice":
        records.sort(key=lambda record: (record.get("label") != "SUPPORTS", not record.get("wrong")))
    # Nine in ten of these are supported, so the others are taken first, up to two fifths of the sample.
    if name == "ragbench":
        false = [record for record in records if "accept" in record][: count * 2 // 5]
        domains = defaultdict(list)
        for record in (record for record in records if "label" in record):
            domains[record["domain"]].append(record)
        records = false + [record for group in zip(*domains.values(), strict=False) for record in group]
    # Only the first sentence of an answer stands under its question.
    for record in records:
        record["domain"] = f"{name} {record['domain']}" if name == "ragbench" else name.removesuffix("-rest")
        if name != "ragbench" or rng.random() < 0.4:
            record.pop("question", None)
    taken = list(islice(examples(records), count))
    pages = defaultdict(dict)
    for record in records if name == "fever-train" else ():
        pages[record["evidence"][0]["title"]].update(
            {p["text"]: Passage(**p) for p in record["evidence"][:1]}
        )
    for example in taken:
        if name == "snli-counterfactual" and is_another_scene(example):
            example = replace(example, verdicts=UNSETTLED, derived=True)
        page = [p for p in pages[example.evidence[0].title].values() if p not in example.evidence]
        if pages and rng.random() < 0.3:
            example = replace(example, evidence=tuple(replace(p, title=None) for p in example.evidence))
            page = []
        # FEVER's training rows have the deciding sentence alone, unlike real input.
        more = rng.sample(page, min(len(page), rng.choice((0, 1, 2))))
        if name in ("fever-train", "vitaminc") and rng.random() < 0.15:
            more += [other.evidence[0] for other in rng.sample(taken, 2)]
        yield replace(
            example, evidence=tuple(rng.sample([*example.evidence, *more], len(more) + len(example.evidence)))
        )
        donors = [s for other in rng.sample(taken, 4) for s in sentences_of(other.claim, engine.analyzer)]
        yield from derived_examples(engine, example, donors, rng, edits)


def shortened(sentence):
    """The sentence without a few of its optional parts. It still follows."""
    text = sentence.text
    for at, token in enumerate(sentence.tokens):
        optional = token.role in ("appos", "acl:relcl", "amod", "obl", "advcl") and not token.governors
        conditional = any(sentence.tokens[each].norm in CONDITIONS for each in children(sentence, at))
        if optional and not conditional and at > 1 and rng.random() < 0.3:
            part = constituent(sentence, at).span.text
            text = (
                text.replace(f", {part},", "", 1) if f", {part}," in text else text.replace(f" {part}", "", 1)
            )
    return text.replace(",.", ".")


def copies(data, name, count):
    """Near-copies of a document's sentences, as summaries have: one true, and one with an error."""
    made = 0
    passages = (record["evidence"][0] for record in read(data, name)[::-1])
    for text in dict.fromkeys(each if isinstance(each, str) else each["text"] for each in passages):
        lines = [line for line in text.split("\n") if line.endswith(".")]
        prose = [s for line in lines for s in sentences_of(line, engine.analyzer) if 30 < len(s.text) < 190]
        for _ in range(0, len(prose) - 3, 16):
            at = rng.randrange(len(prose) - 2)
            window, rest = prose[at : at + rng.choice((2, 3))], prose[:at] + prose[at + 3 :]
            usable = [s for s in window if subject_of(s) and s.text.endswith(".")]
            if not usable:
                continue
            parts = [shortened(s) for s in rng.sample(usable, min(len(usable), rng.choice((1, 1, 2))))]
            if parts[1:] and parts[1].split()[0] in ("The", "A", "It", "He", "She", "They", "In"):
                parts[1] = parts[1][0].lower() + parts[1][1:]
            claim = ", and ".join(part.removesuffix(".") for part in parts) + "."
            copy = Example(claim, (Passage(" ".join(s.text for s in window)),), SUPPORTED, derived=True)
            if len(claims := sentences_of(claim, engine.analyzer)) == 1:
                made += 1
                yield from [copy] * (rng.random() < 0.55)
                yield from Editor(copy, claims[0], window, rest, rng).edits(1)
            if made == count:
                return


def marked(template, fault, evidence, verdicts):
    start = template.index("{}")
    wrong = () if verdicts == SUPPORTED else ((start, start + len(fault)),)
    return Example(template.replace("{}", fault, 1), evidence, verdicts, wrong, derived=True)


def cells(data, count):
    """A cell's value, or that of another row or column."""
    for record in list({r["evidence"][0]["text"]: r for r in read(data, "tabfact")}.values())[:count]:
        head, _, *body = record["evidence"][0]["text"].split("\n")[:6]
        names, *rows = [[cell.strip() for cell in line.strip("|").split("|")][:4] for line in (head, *body)]
        row, column = rng.choice(rows), rng.randrange(1, len(names))
        others = {other[column] for other in rows} | {cell for cell in row[1:] if cell[:1].isdigit()}
        value = rng.choice([row[column], rng.choice(sorted(others))])
        if value and [other[0] for other in rows].count(row[0]) == 1:
            table = "\n".join(f"| {' | '.join(cells)} |" for cells in (names, ["---"] * len(names), *rows))
            template = rng.choice(
                (f"The {names[column]} of {row[0]} is {{}}.", f"{row[0]} has {{}} as its {names[column]}.")
            )
            yield marked(template, value, (Passage(table),), SUPPORTED if value == row[column] else REFUTED)


def records(names, count):
    """Features that a JSON record affirms, denies or leaves null."""
    for name in rng.sample(names, count):
        keys = rng.sample(FEATURES.split(), 6)
        values = {key: rng.choice((True, True, True, False, False, None)) for key in keys}
        spelt = {
            key.title().replace("_", "") if len(name) % 2 else key: value for key, value in values.items()
        }
        evidence = (Passage(json.dumps({"name": name, rng.choice(("features", "attributes")): spelt})),)
        key, *others = keys
        denies = rng.random() < 0.3
        also = "".join(
            f"{other.replace('_', ' ')} {'or' if denies else 'and'} "
            for other in others[:2]
            if values[other] is (not denies)
        )
        verb = rng.choice(
            ("does not offer", "does not have") if denies else ("offers", "has", "provides", "comes with")
        )
        verdicts = UNSETTLED if values[key] is None else SUPPORTED if values[key] != denies else REFUTED
        yield marked(
            f"{rng.choice((name, 'It'))} {verb} {also}{{}}.", key.replace("_", " "), evidence, verdicts
        )


def turns(data, count):
    """What "I" did is credited to the speaker, or to the other one."""
    said = [
        r["claim"]
        for r in read(data, "multinli-sample")
        if r["claim"].startswith("I ") and len(r["claim"]) < 90
    ]
    said = [text for text in said if " I " not in text and " my " not in text and "'" not in text]
    for _ in range(count):
        (one, other), lines = (
            rng.sample(["Ana", "Ben", "Cleo", "Dov", "Agent", "Priya", "Tom"], 2),
            rng.sample(said, 3),
        )
        evidence = (
            Passage("\n".join(f"{who}: {line}" for who, line in zip((one, other, one), lines, strict=True))),
        )
        at, credited = rng.randrange(3), rng.choice((one, other))
        predicate = lines[at][1:].replace(" am ", " is ", 1).replace(" have ", " has ", 1)
        yield marked(
            "{}" + predicate,
            credited,
            evidence,
            SUPPORTED if credited == (one, other, one)[at] else NOT_SUPPORTED,
        )


def record_of(example, source):
    evidence = [{"title": passage.title, "text": passage.text} for passage in example.evidence]
    fields = {"accept": sorted(example.verdicts), "wrong": example.wrong, "derived": example.derived}
    fields |= {"question": dict(example.scope).get("question"), "domain": example.domain or source}
    return {"claim": example.claim, "evidence": evidence, **fields}


def main(data, *files):
    titles = sorted({record["evidence"][0]["title"] for record in read(data, "infotabs")})
    parts = {name: sampled(data, name, *sample) for name, sample in SAMPLES.items()}
    parts |= {f"{name} copies": copies(data, name, count) for name, count in COPIES.items()}
    parts |= {"cells": cells(data, 100), "records": records(titles, 200), "turns": turns(data, 60)}
    rows = [record_of(example, source) for source, made in parts.items() for example in made]
    more = [row.fields for file in files for row in read_claims(file)]
    # The encoder is at its worst on these, so they count twice.
    rows += more + [row for row in more if row.get("genre") in ("short", "encyclopedia")]
    rng.shuffle(rows)
    sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

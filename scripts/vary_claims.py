"""Make FEVER's training rows look more like real input, for the seq2seq adapter.

They have about one sentence each and always a title. This adds sentences from the same pages, shuffles them,
and takes some titles away. It writes rows FIRST to LAST of those that have at most three sentences.
"""

import argparse
import random
import sys
from collections import defaultdict

from natproof.files.output import json_line
from natproof.formats.claims import read_claims
from natproof.inputs.rows import Row

SIZES = (1, 1, 1, 2, 2, 3)
UNTITLED = 0.3
LONGEST = 700


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("first", type=int)
    parser.add_argument("last", type=int)
    given = parser.parse_args()
    rows = [row for row in read_claims(given.file) if isinstance(row, Row)]
    pages = defaultdict(dict)
    for row in rows:
        for passage in row.evidence:
            pages[passage.title][passage] = None
    short = [r for r in rows if 0 < len(r.evidence) <= 3 and sum(len(p.text) for p in r.evidence) <= LONGEST]
    for row in short[given.first : given.last]:
        chance = random.Random(row.id)
        others = [passage for passage in pages[row.evidence[0].title] if passage not in row.evidence]
        wanted = max(0, chance.choice(SIZES) - len(row.evidence))
        passages = [*row.evidence, *chance.sample(others, min(wanted, len(others)))]
        chance.shuffle(passages)
        untitled = len(passages) == 1 and chance.random() < UNTITLED
        evidence = [p.text if untitled else {"title": p.title, "text": p.text} for p in passages]
        sys.stdout.write(
            json_line({"id": row.id, "claim": row.claim, "evidence": evidence, "label": row.label})
        )


if __name__ == "__main__":
    main()

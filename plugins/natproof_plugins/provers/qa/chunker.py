"""The built-in chunker."""

from __future__ import annotations

from itertools import pairwise

from natproof import Sentence
from natproof_plugins.differences import is_word


class PhraseChunker:
    """The analyser's flat phrases, joined where one would cut a name or would have no word."""

    def chunk(self, claim: Sentence) -> list[range]:
        inside_names = {at for name in claim.names for at in range(name.start + 1, name.end)}
        worded = [chunk for chunk in claim.chunks if any(map(is_word, claim.tokens[chunk.start : chunk.end]))]
        cuts = [chunk.start for chunk in worded[1:] if chunk.start not in inside_names]
        return [range(start, end) for start, end in pairwise([0, *cuts, len(claim.tokens)])]

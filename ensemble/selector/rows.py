"""A candidate as a row of bytes, so that cached rows join into a batch's table at no cost."""

from functools import lru_cache
from math import log2
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ensemble.adapters.pymorphy import Entry
from ensemble.members import codes
from ensemble.selector.lexicon import GOVERNED_CASES
from ensemble.tagsets import Feats, Tag, fold, ud
from ensemble.tagsets.analysis import INTRANSITIVE, PLURAL_ONLY, TRANSITIVE

# Within `core`, 0 stands for no value.
POS, CASE, GENDER, NUMBER, PERSON, TENSE, MOOD, VERB_FORM = range(8)
NO_GOVERNMENT = [0] * len(GOVERNED_CASES)
_PLURAL = Feats({"Number": "Plur"})

# What the selector is told of a candidate before context, in the order of the row.
FACTS = (
    *("transitivity", "plural_only"),
    *("score", "origin", "unchanged"),
    *("form_count", "lemma_share", "tag_share", "exact_count"),
    *("gold_count", "raw_count", "headword_kept", "headword_replaced"),
    *("news_count", "inflected_count"),
)
FACT = {name: index for index, name in enumerate(FACTS)}

ROW = np.dtype(
    [
        ("codes", np.uint8, len(codes.VALUES)),
        ("core", np.uint8, 1 + len(ud.CORE)),
        ("facts", np.uint8, len(FACTS)),
        ("government", np.uint8, len(GOVERNED_CASES)),
        ("lemma", "<u4"),
    ]
)

# A row starts with what its tag decides and ends with what its lemma decides.
TAG_BYTES = len(codes.VALUES) + 1 + len(ud.CORE) + FACT["score"]
LEMMA_BYTES = len(FACTS) - FACT["gold_count"] + len(GOVERNED_CASES) + 4


class Proposals(NamedTuple):
    """Analyses of one word, and their rows end to end."""

    entries: tuple[Entry, ...]
    rows: bytes


@lru_cache(50_000)
def core_columns(tag: Tag) -> bytes:
    pos, *values = ud.core(ud.restrict(tag))
    numbers = (("", *ud.FEATURES[name]).index(value) for name, value in zip(ud.CORE, values))
    return bytes([ud.UPOS.index(pos), *numbers])


@lru_cache(50_000)
def tag_columns(tag: Tag) -> bytes:
    transitivity = 2 if TRANSITIVE in tag.marks else int(INTRANSITIVE in tag.marks)
    return codes.encode(tag) + core_columns(tag) + bytes([transitivity, PLURAL_ONLY in tag.marks])


@lru_cache(50_000)
def lemma_class(tag: Tag) -> Tag:
    """All of a tag that the counts of its lemma depend on."""
    return Tag(tag.upos, _PLURAL) if tag.feats.get("Number") == "Plur" else Tag(tag.upos)


@lru_cache(20_000)
def scaled(count: int) -> int:
    """A count on a logarithmic scale that fits a byte."""
    return int(4 * log2(count + 1))


def lemma_hash(lemma: str) -> int:
    """0 for no lemma."""
    return crc32(fold(lemma).encode(errors="replace"))

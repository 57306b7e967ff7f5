"""Build the table of common forms that `selector.form_table` reads."""

import io
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.navec import load_navec
from ensemble.members.network_inputs import word_inputs
from ensemble.members.shapes import Shape
from ensemble.members.vocabulary import load_vocabulary
from ensemble.selector import rows
from ensemble.selector.proposals import Proposer
from ensemble.text.abbreviations import LEADING, TRAILING

_CHUNK = 20_000
# With these, most sentences need nothing but the table.
_NOT_WORDS = [
    *'.,:;!?…-–—()[]«»„“”"%№/+*',
    *"... -- ?! !! !!! )) )))".split(),
    *map(str, range(2100)),
    *(f"{letter}." for letter in "АБВГДЕЖЗИКЛМНОПРСТУФХЭЮЯ"),
    *(f"{stem}." for stem in sorted(LEADING | TRAILING)),
]


def common_forms(count: int) -> list[str]:
    navec = load_navec()
    forms = list(navec.ids)
    return [
        forms[index] for index in np.argsort(-navec.counts.astype(np.int64), kind="stable")[:count]
    ]


def _text(lines: Iterable[object]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(map(str, lines)).encode(), np.uint8)


def _bytes(pieces: Iterable[bytes], width: int) -> NDArray[np.uint8]:
    return np.frombuffer(b"".join(pieces), np.uint8).reshape(-1, width)


def tabulate(proposer: Proposer, forms: Iterable[str]) -> bytes:
    """A Russian word is listed in lower case, and any other token as it is written."""
    described = {form: load_vocabulary().word(form) for form in sorted({*forms, *_NOT_WORDS})}
    words = [
        word
        for form, word in described.items()
        if form == (word.spelling if word.is_plain else word.text) and word.shape != Shape.HASHTAG
    ]
    # Each part of a row is stored once, and named by its number.
    tags: dict[Any, int] = {}
    owns: dict[bytes, int] = {}
    lemmas: dict[tuple[str, bytes], int] = {}
    profiles: dict[bytes, int] = {}
    numbers, sizes, inputs, profile_of = [], [], [], []
    width = rows.ROW.itemsize
    for start in range(0, len(words), _CHUNK):
        for word in words[start : start + _CHUNK]:
            entries, table = proposer.for_word(word.text)
            sizes.append(len(entries))
            for index, entry in enumerate(entries):
                row = table[index * width : (index + 1) * width]
                numbers += [
                    tags.setdefault(entry.tag, len(tags)),
                    owns.setdefault(row[rows.TAG_BYTES : -rows.LEMMA_BYTES], len(owns)),
                    lemmas.setdefault((entry.lemma, row[-rows.LEMMA_BYTES :]), len(lemmas)),
                ]
        inputs.append(word_inputs(words[start : start + _CHUNK]))
        profile_of += [
            profiles.setdefault(each.tobytes(), len(profiles)) for each in inputs[-1].profiles
        ]
    tag_of, own_of, lemma_of = np.array(numbers, np.uint32).reshape(-1, 3).T
    buffer = io.BytesIO()
    np.savez_compressed(
        buffer,
        forms=_text(word.text for word in words),
        sizes=np.array(sizes, np.uint16),
        shapes=np.array([word.shape for word in words], np.uint8),
        tags=_text(tags),
        tag_bytes=_bytes(map(rows.tag_columns, tags), rows.TAG_BYTES),
        tag_of=tag_of.astype(np.uint16),
        own_bytes=_bytes(owns, width - rows.TAG_BYTES - rows.LEMMA_BYTES),
        own_of=own_of,
        lemmas=_text(lemma for lemma, _ in lemmas),
        lemma_bytes=_bytes((facts for _, facts in lemmas), rows.LEMMA_BYTES),
        lemma_of=lemma_of,
        navec_ids=np.concatenate([each.navec_ids for each in inputs]).astype(np.uint32),
        pieces=np.concatenate([each.pieces for each in inputs]).astype(np.uint16),
        profiles=np.frombuffer(b"".join(profiles), np.float16).reshape(len(profiles), -1),
        profile_of=np.array(profile_of, np.uint32),
    )
    return buffer.getvalue()

"""Agreement, government and transitivity, judged against the neighbours' likeliest readings."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.members import codes
from ensemble.members.batch import Batch, Indices
from ensemble.selector import rows
from ensemble.selector.candidates import Candidates
from ensemble.selector.rows import CASE, GENDER, NUMBER, PERSON

Columns = dict[str, NDArray[Any]]

_NOUN = codes.class_table("NOUN", "PROPN", "PRON")
_MODIFIER = codes.class_table("ADJ", "DET", "VERB Part", "NUM")
PREDICATE = codes.class_table("VERB", "AUX", "ADJ Short") & ~codes.class_table("VERB Part")
_BOUNDARY = codes.class_table("PUNCT", "SCONJ")
PREPOSITION = codes.class_table("ADP")
INSIDE_PHRASE = _MODIFIER | codes.class_table("ADV", "PART", "X")
_NOMINATIVE, _ACCUSATIVE = 1, 4
_NOBODY = -1
_NO_GOVERNOR = 255  # beside percentages
_BLANK = bytes(rows.ROW.itemsize)

# All kinds of neighbour are found at once, as a short sentence pays for each array operation.
# A row for each: the classes that count, and whether the search ends with the clause.
_ANY = np.ones_like(_NOUN)
_TO_THE_LEFT = [(_ANY, 0), (~INSIDE_PHRASE, 0), (PREDICATE, 1), (_MODIFIER, 1), (_NOUN, 0)]
_TO_THE_RIGHT = [(_ANY, 0), (PREDICATE, 1), (_NOUN, 1)]
_COUNTS, _IN_CLAUSE = map(np.array, zip(*_TO_THE_LEFT, *_TO_THE_RIGHT))
_IS_RIGHT = (np.arange(len(_COUNTS)) >= len(_TO_THE_LEFT)).astype(np.intp)[:, None]

_FEATURES = np.array([CASE, NUMBER, GENDER, PERSON])
_COMPARED = {
    "clashes_before": (1, 1, 1, 0),
    "clashes_after": (1, 1, 1, 0),
    "clashes_with_modifier": (1, 1, 1, 0),
    "clashes_with_next_noun": (1, 1, 1, 0),
    "clashes_with_last_noun": (1, 0, 0, 0),
    "clashes_with_verb": (0, 1, 1, 1),
}
_IS_COMPARED = np.array(list(_COMPARED.values()), np.uint8).T[..., None]


def context_columns(batch: Batch, leaders: Candidates, rivals: Candidates) -> Columns:
    """Features of `rivals`, given the leading candidate of every token."""
    # A blank last row answers for _NOBODY.
    table = np.frombuffer(leaders.table.take(leaders.items).tobytes() + _BLANK, rows.ROW)
    classes = table["codes"][:, 0].astype(np.intp)
    classes[_NOBODY] = len(codes.WORD_CLASSES)
    core, real = table["core"], classes[:-1]
    at, own = rivals.tokens, rivals.column("core")
    boundaries = _BOUNDARY[real].cumsum()
    found = _neighbours(real, batch.sentence_of + boundaries * _IN_CLAUSE[:, None], at)
    before, phrase_start, left, modifier, last_noun, after, right, next_noun = found
    verb = np.where((left == _NOBODY) | ((right > 0) & (right - at < at - left)), right, left)
    preposition = np.where(PREPOSITION[real[phrase_start]], phrase_start, _NOBODY)
    others = np.array([before, after, modifier, next_noun, last_noun, verb, preposition])
    is_absent = others == _NOBODY

    ours = own.T.take(_FEATURES, 0)[:, None] * _IS_COMPARED
    theirs = core.T.take(_FEATURES, 0).take(others[:-1], 1)
    clashes = ((ours != theirs) & (ours * theirs > 0)).sum(0, np.int8)
    columns: Columns = dict(zip(_COMPARED, clashes - is_absent[:-1]))

    case = own[:, CASE].astype(np.intp)
    governs = table["government"][others[-2:], case - 1]
    governs[is_absent[-2:] | (case == 0)] = _NO_GOVERNOR
    columns["verb_governs"], columns["preposition_governs"] = governs
    # A verb's own government tells плачу налоги from плачу от боли.
    next_case = core[next_noun, CASE].astype(np.intp)
    governs = rivals.table["government"][rivals.items, next_case - 1].astype(np.intp)
    columns["governs_next_noun"] = np.where(next_case == 0, -1, governs)

    clause, cases = batch.sentence_of + boundaries, core[:-1, CASE] * _NOUN[real]
    own_clause = clause[at]
    for name, wanted in (("other_subjects", _NOMINATIVE), ("other_objects", _ACCUSATIVE)):
        holds = cases == wanted
        columns[name] = np.bincount(clause, holds)[own_clause] - holds[at]
    offsets = (others - at) * ~is_absent
    return columns | {
        "class_before": classes[before],
        "class_after": classes[after],
        "class_before_phrase": classes[phrase_start],
        "next_noun_distance": offsets[3],
        "verb_class": classes[verb],
        "verb_offset": offsets[5],
        "verb_transitivity": table["facts"][verb, rows.FACT["transitivity"]],
    }


def _neighbours(classes: Indices, spans: Indices, at: Indices) -> Indices:
    """[kind, rival]: the closest token of each kind in the rival's span, or _NOBODY."""
    size = len(classes)
    # The kinds lie end to end, so that one search serves them all.
    places = np.concatenate([_COUNTS.take(classes, axis=1).ravel().nonzero()[0], [_NOBODY]])
    firsts = np.arange(len(_COUNTS))[:, None] * size
    starts = firsts + at
    found = places[places[:-1].searchsorted(starts + _IS_RIGHT) + _IS_RIGHT - 1]
    tokens = found - firsts
    is_near = (tokens >= 0) & (tokens < size) & (spans.take(found) == spans.take(starts))
    return np.where(is_near, tokens, _NOBODY)
